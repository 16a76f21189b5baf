/* zstd.h - unpacks a zstd stream that need not end, as those within perf.data do not.
 * zstd-absent.c stands in for a build without libzstd. */
#ifndef COMMON_IO_UNPACK_ZSTD_H
#define COMMON_IO_UNPACK_ZSTD_H

#include "common/io/unpack/unpacker.h"

/* Starts zeroed. */
struct zstd {
	void *decoder;
	bool in_block; /* It holds bytes that it cannot unpack until more come. */
	bool in_frame;
	const char *damage;
};

/* Loads the library. The rest may be called only if it is there. */
bool zstd_supported(void);

/* Takes from *packed, and fills `room` from *filled on. Fails for damage. */
bool zstd_unpack(struct zstd *stream, struct span *packed, char *room, size_t size, size_t *filled);

void zstd_release(struct zstd *stream);

#endif
