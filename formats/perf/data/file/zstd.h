/* zstd.h - unpacks a zstd stream. zstd-absent.c stands in for a build without libzstd. */
#ifndef FORMATS_PERF_DATA_FILE_ZSTD_H
#define FORMATS_PERF_DATA_FILE_ZSTD_H

#include "common/base/span.h"

/* Loads the library. The rest may be called only if it is there. */
bool zstd_supported(void);

/* Takes from *packed, and fills `room` from *filled on. *state starts as NULL. Fails for damage. */
bool zstd_unpack(void **state, struct span *packed, char *room, size_t size, size_t *filled);

void zstd_free(void *state); /* Accepts NULL. */

#endif
