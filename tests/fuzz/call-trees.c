#include "tests/fuzz/some-formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct format *const wanted[] = { &sample_format, &vtune_format,
						       &visual_studio_format, &ghc_format, NULL };
	static const char *const options[] = { "", "--by-thread", "--metric calls", NULL };

	return fuzz_formats(data, size, wanted, options);
}
