#include "formats/collapse.h"

int main(int argc, char **argv)
{
	struct collapse run = { .read = { .home = &perf_format, .stays_home = true } };
	const struct cli_option table[] = {
		CLI_HEADING("Frames"),
		PERF_FRAME_OPTIONS(&run.read.perf, true),
		CLI_HEADING("Samples and weights"),
		PERF_SAMPLE_OPTIONS(&run.read.perf, true),
		TIME_OPTION(&run.read.time),
		COLLAPSE_OPTIONS(&run),
		CLI_END,
	};
	const struct cli_command command = {
		.usage = "[OPTION]... [FILE]...",
		.summary = "Fold perf's samples into one line for each stack. Reads the text of\n"
			   "'perf script', or perf.data itself, from the files or stdin.",
		.options = table,
	};

	return collapse_run(&run, cli_parse(argc, argv, &command));
}
