/* cli.h - one table of options gives both the parser and --help.
 *
 * Options parse as Perl's Getopt::Long parses them, which getopt_long() cannot do: `--opt v`,
 * `--opt=v` or `-opt`, in any letter case, before or after the operands. */
#ifndef COMMON_CLI_CLI_H
#define COMMON_CLI_CLI_H

#include "common/base/error.h"
#include "common/base/span.h"

/* Stores the value of `text`, which lives as long as the program, or explains what is wrong. */
typedef bool cli_parser(const char *text, void *target, struct error *error);

struct cli_option {
	const char *name; /* NULL for a heading. */
	const char *value; /* What --help calls the value; NULL for a flag. */
	cli_parser *parse; /* Called for each use, with NULL for a flag. */
	void *target;
	const char *help;
	char letter; /* Also spelled -x, in this letter case, and bundled as getopt() does. */
	bool perl; /* Only Perl's options may be abbreviated, so a new one breaks no script. */
	bool brief; /* Of a heading: the options under it are explained by --help-all alone. */
};

cli_parser cli_set, cli_string, cli_unsigned, cli_double;

/* The help text may be followed by more members: `.perl = true`, `.letter = 'n'`. */
#define CLI_CUSTOM(name_, value_, parse_, target_, ...)                                     \
	{                                                                                   \
		.name = (name_), .value = (value_), .parse = (parse_), .target = (target_), \
		.help = __VA_ARGS__                                                         \
	}
#define CLI_FLAG(name, target, ...) CLI_CUSTOM(name, NULL, cli_set, (bool *){ target }, __VA_ARGS__)
#define CLI_STRING(name, value, target, ...) \
	CLI_CUSTOM(name, value, cli_string, (const char **){ target }, __VA_ARGS__)
#define CLI_UNSIGNED(name, value, target, ...) \
	CLI_CUSTOM(name, value, cli_unsigned, (unsigned *){ target }, __VA_ARGS__)
#define CLI_DOUBLE(name, value, target, ...) \
	CLI_CUSTOM(name, value, cli_double, (double *){ target }, __VA_ARGS__)
#define CLI_HEADING(...) CLI_CUSTOM(NULL, NULL, NULL, NULL, __VA_ARGS__)
#define CLI_END CLI_HEADING(NULL)

struct cli_command {
	const char *usage; /* What follows the program's name. */
	const char *summary;
	const struct cli_option *options; /* --help and --version come by themselves. */
	bool runs_command; /* The first operand ends the options. */
	/* Optional: hears of each option that was parsed. A flag's value is NULL. */
	void (*observe)(void *context, const struct cli_option *option, const char *value);
	void *context;
};

struct cli_operands {
	const char **items; /* Within argv, and followed by NULL. */
	size_t count;
};

/* Exits by itself on --help and --version (status 0), and on a bad option (status 2). */
struct cli_operands cli_parse(int argc, char **argv, const struct cli_command *command);

/* The operands as files to read: "-" if there are none. */
struct cli_operands cli_files(struct cli_operands operands);

/* A message, a pointer to --help, and exit 2. */
PRINTF_LIKE(1) _Noreturn void cli_usage_error(const char *format, ...);

#endif
