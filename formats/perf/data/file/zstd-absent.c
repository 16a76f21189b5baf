#include "formats/perf/data/file/zstd.h"

bool zstd_supported(void)
{
	return false;
}

bool zstd_unpack(void **state, struct span *packed, char *room, size_t size, size_t *filled)
{
	return false;
}

void zstd_free(void *state)
{
}
