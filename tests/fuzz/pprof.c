/* No pprof file crashes flamegraph or hangs it, and whatever it writes as pprof, it reads. */
#include "tests/fuzz/command.h"

#include "flamegraph/main.c" /* NOLINT(bugprone-suspicious-include) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const options[] = {
		"--input-format pprof --format pprof",
		"--input-format pprof --format folded --by-thread",
		"--input-format pprof --format speedscope",
	};
	size_t choice = size % COUNT_OF(options);
	const struct format *rival;
	enum fit fit;
	int printed, again;
	char path[32];

	format_detect((struct span){ (const char *)data, size }, &fit, &rival);
	if (run_command(options[choice], as_file(data, size), "", &printed) == 0 && choice == 0) {
		snprintf(path, sizeof(path), "/proc/self/fd/%d", printed);
		assert(run_command("--format folded", path, "", &again) != EXIT_FAILURE);
		close(again);
	}
	close(printed);
	return 0;
}
