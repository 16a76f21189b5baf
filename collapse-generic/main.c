#include "formats/blocks/generic.h"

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
			"Fold blocks of frames, each closed by a count, as DTrace and bcc's tools print\n"
			"them. Lines that are folded already are merged, so this also sums profiles.",
		.options = table,
	};

	return collapse_run(&run, &generic_collapser, NULL, cli_parse(argc, argv, &command));
}
