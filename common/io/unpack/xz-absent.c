#include "common/io/unpack/unpacker.h"

static void *open_stream(void)
{
	return NULL;
}

const struct unpacker xz_unpacker = { .name = "xz", .command = "xzcat", .open = open_stream };
