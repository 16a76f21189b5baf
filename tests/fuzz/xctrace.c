#include "tests/fuzz/some-formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct format *const wanted[] = { &xctrace_format, NULL };
	static const char *const options[] = { "", "--by-thread", "--metric samples", NULL };

	return fuzz_formats(data, size, wanted, options);
}
