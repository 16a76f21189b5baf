/* gunzip.h - unpacks a gzip stream of any number of members, piece by piece.
 *
 * Not gzread(), which cannot start from bytes already read, and ignores what trails the data. */
#ifndef COMMON_IO_GZIP_GUNZIP_H
#define COMMON_IO_GZIP_GUNZIP_H

#include "common/base/span.h"

enum gunzip_library { GUNZIP_FASTEST, GUNZIP_ZLIB };

struct gunzip *gunzip_new(enum gunzip_library library);
void gunzip_free(struct gunzip *gunzip); /* Accepts NULL. */

/* Unpacks to `room`, after its first *filled bytes, until that is full or *packed is used up.
 * Returns NULL, or else what is wrong, in the same words for either library. */
const char *gunzip_unpack(struct gunzip *gunzip, struct span *packed, char *room, size_t size,
			  size_t *filled);

/* Whether the stream may end here. */
bool gunzip_is_whole(const struct gunzip *gunzip);

#endif
