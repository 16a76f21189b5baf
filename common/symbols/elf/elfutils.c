#include "common/symbols/elf/elfutils.h"

#include <pthread.h>

#include "common/symbols/binary.h"

struct libelf libelf;
struct libdw libdw;

static bool loaded;

static void load(void)
{
	static const char *const elf_names[] = { LIBELF_FUNCTIONS(DYNLIB_NAME) NULL };
	static const char *const dw_names[] = { LIBDW_FUNCTIONS(DYNLIB_NAME) NULL };

	loaded = dynlib_load("libelf.so.1", elf_names, &libelf) &&
		 dynlib_load("libdw.so.1", dw_names, &libdw) &&
		 libelf.elf_version(EV_CURRENT) != EV_NONE;
}

bool binary_supported(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load);
	return loaded;
}
