#include "formats/collapse.h"

int main(int argc, char **argv)
{
	struct collapse run = { .read = { .home = &stap_format, .stays_home = true } };
	const struct cli_option table[] = {
		COLLAPSE_OPTIONS(&run),
		CLI_END,
	};
	const struct cli_command command = {
		.usage = "[OPTION]... [FILE]...",
		.summary =
			"Fold SystemTap's backtraces, each followed by its count, into one line a stack.",
		.options = table,
	};

	return collapse_run(&run, cli_parse(argc, argv, &command));
}
