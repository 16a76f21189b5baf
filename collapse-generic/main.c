#include "formats/collapse.h"

int main(int argc, char **argv)
{
	struct collapse run = { .read.home = &blocks_format };
	const struct cli_option table[] = {
		READ_OPTIONS(&run.read),
		COLLAPSE_OPTIONS(&run),
		COUNT_NAME_OPTION(&run.read),
		CLI_END,
	};
	const struct cli_command command = {
		.usage = "[OPTION]... [FILE]...",
		.summary =
			"Fold the output of any profiler, known by its content, into one line a stack.\n"
			"Lines that are folded already are merged, so this also sums profiles.",
		.options = table,
	};
	struct cli_operands files = cli_parse(argc, argv, &command);

	run.read.stays_home = run.read.compat;
	return collapse_run(&run, files);
}
