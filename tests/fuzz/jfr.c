/* No JFR file crashes flamegraph or hangs it. */
#include "tests/fuzz/command.h"

#include "flamegraph/main.c" /* NOLINT(bugprone-suspicious-include) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const options[] = {
		"--input-format jfr --format folded --by-thread",
		"--input-format jfr --format folded --flamechart --metric alloc",
		"--input-format jfr --format speedscope",
		"--input-format jfr --format pprof",
	};
	int printed;

	run_command(options[size % COUNT_OF(options)], as_file(data, size), "", &printed);
	close(printed);
	return 0;
}
