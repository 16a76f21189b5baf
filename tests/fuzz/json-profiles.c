/* V8's profiles, trace events and speedscope have one reader. Half the runs write speedscope too.
 */
#include "tests/fuzz/command.h"

#include "flamegraph/main.c" /* NOLINT(bugprone-suspicious-include) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const options[] = {
		"--format folded",
		"--format folded --input-format json --by-thread",
		"--format folded --input-format json --metric wall --flamechart",
		"--annotate .",
		"--format speedscope",
		"--format speedscope --input-format json --by-thread",
	};

	return fuzz_command(data, size, options, COUNT_OF(options));
}
