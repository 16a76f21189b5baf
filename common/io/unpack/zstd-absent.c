#include "common/io/unpack/zstd.h"

bool zstd_supported(void)
{
	return false;
}

bool zstd_unpack(struct zstd *stream, struct span *packed, char *room, size_t size, size_t *filled)
{
	return false;
}

void zstd_release(struct zstd *stream)
{
}

static void *open_stream(void)
{
	return NULL;
}

const struct unpacker zstd_unpacker = { .name = "zstd", .command = "zstdcat", .open = open_stream };
