/* No perf.data crashes collapse-perf or hangs it. An empty --symfs keeps it from the files that
 * the input names, and an empty PATH from perf. It unwinds all the same, through the vdso. */
#include "tests/fuzz/command.h"

#include "collapse-perf/main.c" /* NOLINT(bugprone-suspicious-include) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const options[] = {
		"--symfs /dev/null",
		"--symfs /dev/null --compat --all --tid --addrs",
		"--symfs /dev/null --hot-cold --modules",
		"--symfs /dev/null --weight bytes,order,bytes*times",
		"--symfs /dev/null --time-order --inline --context",
	};
	int printed;

	if (!span_starts((struct span){ (const char *)data, size }, "PERFILE2"))
		return 0;
	unsetenv("DEBUGINFOD_URLS");
	setenv("PATH", "/dev/null", 1);

	int status = run_command(options[size % COUNT_OF(options)], as_file(data, size), "",
				 &printed);

	assert(status == EXIT_SUCCESS || status == EXIT_FAILURE);
	close(printed);
	return 0;
}
