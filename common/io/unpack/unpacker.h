/* unpacker.h - the wrappings that say by their first bytes what they are. Each is a library's
 * stream, which takes its input piece by piece. */
#ifndef COMMON_IO_UNPACK_UNPACKER_H
#define COMMON_IO_UNPACK_UNPACKER_H

#include "common/base/buffer.h"

struct unpacker {
	const char *name;
	const char *command; /* That does the same. */

	void *(*open)(void); /* Returns NULL without the library. */
	void (*close)(void *stream);

	/* Unpacks to `room`, after its first *filled bytes, until that is full or *packed is used
	 * up; a few bytes may be left, to be offered again with more. Returns NULL, or else words
	 * that complete "the data ...". */
	const char *(*unpack)(void *stream, struct span *packed, char *room, size_t size,
			      size_t *filled);

	/* At the end of the input: whether the stream may end there. */
	bool (*is_whole)(void *stream);
};

extern const struct unpacker gzip_unpacker, zstd_unpacker, xz_unpacker;
extern const struct unpacker utf16_unpacker; /* Gives UTF-8. */

/* Each returns the one for a file that starts so, or NULL. */
const struct unpacker *unpacker_for_compression(struct span head);
const struct unpacker *unpacker_for_encoding(struct span head);

/* Adds all that `packed` holds. Fails for damage, past LIMIT_TEXT, and without the library. */
bool unpacker_take_all(const struct unpacker *unpacker, struct span packed, struct buffer *bytes);

#endif
