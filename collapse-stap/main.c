#include "formats/blocks/stap.h"

int main(int argc, char **argv)
{
	struct collapse run = { 0 };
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

	return collapse_run(&run, &stap_collapser, NULL, cli_parse(argc, argv, &command));
}
