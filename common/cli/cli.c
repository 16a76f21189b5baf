#include "common/cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#include "common/base/buffer.h"
#include "common/cli/help.h"

struct parser {
	const struct cli_command *command;
	char **next; /* The arguments still to be read. */
};

void cli_usage_error(const char *format, ...)
{
	struct error error;
	va_list args;

	va_start(args, format);
	vsnprintf(error.text, sizeof(error.text), format, args);
	va_end(args);
	message("%s\nTry '%s --help'.", error.text, program_invocation_short_name);
	_Exit(EXIT_USAGE);
}

bool cli_set(const char *text, void *target, struct error *error)
{
	*(bool *)target = true;
	return true;
}

bool cli_string(const char *text, void *target, struct error *error)
{
	*(const char **)target = text;
	return true;
}

bool cli_unsigned(const char *text, void *target, struct error *error)
{
	struct span digits = span_trim(span_of(text));
	uint64_t value;

	span_strip_prefix(&digits, "+");
	if (!span_to_decimal(digits, &value))
		return error_set(error, "'%s' is not a whole number of 0 or more", text);
	if (value > INT_MAX)
		return error_set(error, "'%s' is too large", text);
	*(unsigned *)target = (unsigned)value;
	return true;
}

bool cli_double(const char *text, void *target, struct error *error)
{
	char *end;
	double value = strtod(text, &end);

	if (end == text || *end || !isfinite(value))
		return error_set(error, "'%s' is not a number", text);
	*(double *)target = value;
	return true;
}

static bool abbreviates(struct span word, const char *name)
{
	return name && word.len && strncasecmp(word.ptr, name, word.len) == 0;
}

static bool spells(struct span word, const char *name)
{
	return abbreviates(word, name) && strlen(name) == word.len;
}

static const struct cli_option *find_spelled(const struct parser *parser, struct span word)
{
	for (const struct cli_option *option = parser->command->options; option->help; option++)
		if (spells(word, option->name))
			return option;
	return NULL;
}

/* Case is heeded only before a command to run, where perf's letters such as -C are easily typed. */
static const struct cli_option *find_letter(const struct parser *parser, char letter)
{
	if (!parser->command->runs_command)
		letter = (char)tolower((unsigned char)letter);
	for (const struct cli_option *option = parser->command->options; option->help; option++)
		if (option->letter == letter)
			return option;
	return NULL;
}

static const struct cli_option *find_abbreviated(const struct parser *parser, struct span word)
{
	const struct cli_option *found = NULL;

	for (const struct cli_option *option = parser->command->options; option->help; option++) {
		if (!option->perl || !abbreviates(word, option->name))
			continue;
		if (found)
			cli_usage_error("'--%.*s' could mean '--%s' or '--%s'", SPAN_ARG(word),
					found->name, option->name);
		found = option;
	}
	return found;
}

/* `value` is what was attached to the option, if anything. */
static void apply(struct parser *parser, const struct cli_option *option, const char *value)
{
	struct error error = ERROR_INIT;

	if (!option->value && value)
		cli_usage_error("--%s takes no value", option->name);
	if (option->value && !value && !(value = *parser->next++))
		cli_usage_error("--%s needs a value (%s)", option->name, option->value);
	if (!option->parse(value, option->target, &error))
		cli_usage_error("--%s: %s", option->name, error.text);
	if (parser->command->observe)
		parser->command->observe(parser->command->context, option, value);
}

static void parse_letters(struct parser *parser, const char *letters)
{
	for (; *letters; letters++) {
		const struct cli_option *option = find_letter(parser, *letters);

		if (!option)
			cli_usage_error("unknown option '-%c'", *letters);
		if (option->value) {
			apply(parser, option, letters[1] ? letters + 1 : NULL);
			return;
		}
		apply(parser, option, NULL);
	}
}

static void parse_option(struct parser *parser, const char *argument)
{
	bool one_dash = argument[1] != '-';
	const char *text = argument + (one_dash ? 1 : 2);
	struct span word = { text, strcspn(text, "=") };
	const struct cli_option *option = find_spelled(parser, word);

	if (!option && one_dash && find_letter(parser, text[0])) {
		parse_letters(parser, text);
		return;
	}
	if (!option)
		option = find_abbreviated(parser, word);
	if (option)
		apply(parser, option, text[word.len] ? text + word.len + 1 : NULL);
	else if (abbreviates(word, "help") || spells(word, "help-all"))
		help_exit(parser->command, spells(word, "help-all"));
	else if (spells(word, "version"))
		help_exit_with_version();
	else
		cli_usage_error("unknown option '%s'", argument);
}

struct cli_operands cli_parse(int argc, char **argv, const struct cli_command *command)
{
	char **operands = argv + (argc > 0);
	struct parser parser = { command, operands };
	bool options_ended = false;
	size_t count = 0;

	while (*parser.next) {
		char *argument = *parser.next++;

		if (options_ended || argument[0] != '-' || argument[1] == '\0') {
			operands[count++] = argument;
			options_ended |= command->runs_command;
		} else if (strcmp(argument, "--") == 0) {
			options_ended = true;
		} else {
			parse_option(&parser, argument);
		}
	}
	operands[count] = NULL;
	return (struct cli_operands){ (const char **)operands, count };
}

struct cli_operands cli_files(struct cli_operands operands)
{
	static const char *standard_input[] = { "-", NULL };

	return operands.count ? operands : (struct cli_operands){ standard_input, 1 };
}
