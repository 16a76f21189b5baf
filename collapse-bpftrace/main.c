#include "formats/bpftrace/bpftrace.h"

int main(int argc, char **argv)
{
	struct collapse run = { 0 };
	struct bpftrace bpftrace = { 0 };
	const struct cli_option table[] = {
		CLI_STRING("map", "NAME", &bpftrace.map,
			   "fold this map (default: @, or else the first with stacks)"),
		CLI_FLAG("strip-offsets", &bpftrace.strip_offsets,
			 "write main+52 as main, so that a function is one frame"),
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

	return bpftrace_collapse(&bpftrace, &run, files);
}
