#include "common/cli/help.h"

#include <errno.h>

#include "common/base/version.h"
#include "common/io/output.h"

enum { HELP_COLUMN = 28, PAGE_WIDTH = 80 };

static _Noreturn void finish(struct output *out)
{
	struct error error = ERROR_INIT;

	if (!output_close(out, &error))
		die("%s", error.text);
	_Exit(EXIT_SUCCESS);
}

/* `column` is how much of the current line is already used. */
static void add_wrapped(struct buffer *page, size_t column, struct span text)
{
	bool line_full = column + 2 > HELP_COLUMN;

	for (struct span word; (word = span_take_word(&text)).len; line_full = false) {
		if (line_full || column + 1 + word.len >= PAGE_WIDTH) {
			buffer_add_byte(page, '\n');
			column = 0;
		}
		do
			buffer_add_byte(page, ' ');
		while (++column < HELP_COLUMN);
		buffer_add(page, word);
		column += word.len;
	}
	buffer_add_byte(page, '\n');
}

static void add_option(struct buffer *page, const struct cli_option *option)
{
	size_t start = page->len;

	if (!option->name) {
		buffer_printf(page, "\n%s:\n", option->help);
		return;
	}
	buffer_add_string(page, "  ");
	if (option->letter)
		buffer_printf(page, "-%c, ", option->letter);
	buffer_printf(page, "--%s", option->name);
	if (option->value)
		buffer_printf(page, " %s", option->value);
	add_wrapped(page, page->len - start, span_of(option->help));
}

void help_exit(const struct cli_command *command)
{
	const char *program = program_invocation_short_name;
	struct output out = OUTPUT_STDOUT;

	output_printf(&out, "Usage: %s %s\n%s\n", program, command->usage, command->summary);
	if (command->options->name)
		output_add_string(&out, "\nOptions:\n");
	for (const struct cli_option *option = command->options; option->help; option++)
		add_option(&out.pending, option);
	output_add_string(&out, "\n");
	add_option(&out.pending, &(struct cli_option){ "help", .help = "show this text" });
	add_option(&out.pending, &(struct cli_option){ "version", .help = "show the version" });
	output_printf(&out, "\nSee 'man %s' for details and examples.\n", program);
	finish(&out);
}

void help_exit_with_version(void)
{
	struct output out = OUTPUT_STDOUT;

	output_printf(&out, "%s (flamekit) " FLAMEKIT_VERSION "\n", program_invocation_short_name);
	finish(&out);
}
