#include "tests/fuzz/some-formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct format *const wanted[] = {
		&jstack_format,	     &jcmd_json_format,	   &gdb_format,
		&eu_stack_format,    &go_format,	   &py_spy_format,
		&py_spy_json_format, &faulthandler_format, NULL
	};
	static const char *const options[] = { "", "--by-thread", "--state runnable,chan,idle",
					       NULL };

	return fuzz_formats(data, size, wanted, options);
}
