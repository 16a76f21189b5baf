#include "formats/collapse.h"

int main(int argc, char **argv)
{
	struct collapse run = { .read = { .home = &bpftrace_format, .stays_home = true } };

	const struct cli_option table[] = {
		BPFTRACE_OPTIONS(&run.read),
		COLLAPSE_OPTIONS(&run),
		CLI_END,
	};
	const struct cli_command command = {
		.usage = "[OPTION]... [FILE]...",
		.summary =
			"Fold a bpftrace map with stacks in its key, printed as text or as JSON, into one\n"
			"line a stack.",
		.options = table,
	};
	struct cli_operands files = cli_parse(argc, argv, &command);

	run.keeps_lines = run.read.compat;
	return collapse_run(&run, files);
}
