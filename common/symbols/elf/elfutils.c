#include "common/symbols/elf/elfutils.h"

#include <pthread.h>

#include "common/symbols/binary.h"

struct libelf libelf;
struct libdw libdw;

static bool loaded;

static void load(void)
{
	loaded = DYNLIB_LOAD("libelf.so.1", LIBELF_FUNCTIONS, libelf) &&
		 DYNLIB_LOAD("libdw.so.1", LIBDW_FUNCTIONS, libdw) &&
		 libelf.elf_version(EV_CURRENT) != EV_NONE;
}

bool binary_supported(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load);
	return loaded;
}
