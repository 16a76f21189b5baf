#include "common/cli/help.h"

#include <errno.h>

#include "common/base/version.h"
#include "common/io/output.h"

enum { NAME_COLUMN = 2, HELP_COLUMN = 26, PAGE_WIDTH = 80 };

static _Noreturn void finish(struct output *out)
{
	struct error error = ERROR_INIT;

	if (!output_close(out, &error))
		die("%s", error.text);
	_Exit(EXIT_SUCCESS);
}

static size_t last_line_width(const struct buffer *page)
{
	size_t width = 0;

	while (width < page->len && page->ptr[page->len - width - 1] != '\n')
		width++;
	return width;
}

/* Adds a word to the last line or to a new one, at the column `indent` or after it. */
static void add_word(struct buffer *page, size_t indent, struct span word)
{
	size_t column = last_line_width(page);

	if (column + 1 + word.len > PAGE_WIDTH) {
		buffer_add_byte(page, '\n');
		column = 0;
	}
	buffer_printf(page, "%*s%.*s", column < indent ? (int)(indent - column) : 1, "",
		      SPAN_ARG(word));
}

static void add_option(struct buffer *page, const struct cli_option *option, bool brief)
{
	struct span help = span_of(option->help);
	struct buffer name = { 0 };

	if (option->letter)
		buffer_printf(&name, "-%c, ", option->letter);
	buffer_printf(&name, "--%s", option->name);
	if (option->value)
		buffer_printf(&name, " %s", option->value);
	if (!brief)
		buffer_add_byte(page, '\n');
	add_word(page, NAME_COLUMN, buffer_span(&name));
	buffer_release(&name);
	if (brief)
		return;
	if (last_line_width(page) + 2 > HELP_COLUMN)
		buffer_add_byte(page, '\n');
	for (struct span word; (word = span_take_word(&help)).len;)
		add_word(page, HELP_COLUMN, word);
}

void help_exit(const struct cli_command *command, bool explains_all)
{
	const char *program = program_invocation_short_name;
	struct output out = OUTPUT_STDOUT;
	struct buffer *page = &out.pending;
	bool brief = false, has_more = false;

	buffer_printf(page, "Usage: %s %s\n%s", program, command->usage, command->summary);
	if (command->options->name)
		buffer_add_string(page, "\n\nOptions:");
	for (const struct cli_option *option = command->options; option->help; option++) {
		if (option->name) {
			add_option(page, option, brief);
		} else {
			brief = option->brief && !explains_all;
			has_more |= brief;
			buffer_printf(page, "\n\n%s:%s", option->help, brief ? "\n" : "");
		}
	}
	buffer_add_byte(page, '\n');
	add_option(page, &(struct cli_option){ "help", .help = "show this text" }, false);
	if (has_more)
		add_option(page, &(struct cli_option){ "help-all", .help = "explain every option" },
			   false);
	add_option(page, &(struct cli_option){ "version", .help = "show the version" }, false);
	buffer_printf(page, "\n\nSee 'man %s' for details and examples.\n", program);
	finish(&out);
}

void help_exit_with_version(void)
{
	struct output out = OUTPUT_STDOUT;

	output_printf(&out, "%s (flamekit) " FLAMEKIT_VERSION "\n", program_invocation_short_name);
	finish(&out);
}
