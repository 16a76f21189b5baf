#include "tests/fuzz/some-formats.h"

/* The paths in an input then lead to no file. */
#define NO_BINARIES "--symfs tests/fuzz/seeds "

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct format *const wanted[] = { &firefox_format, NULL };
	static const char *const options[] = { NO_BINARIES, NO_BINARIES "--by-thread",
					       NO_BINARIES "--metric cpu", NULL };

	return fuzz_formats(data, size, wanted, options);
}
