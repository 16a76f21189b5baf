/* xz.h - unpacks the xz format. xz-absent.c stands in for a build without liblzma. */
#ifndef COMMON_SYMBOLS_STRIPPED_XZ_H
#define COMMON_SYMBOLS_STRIPPED_XZ_H

#include "common/base/buffer.h"

/* Fails for damaged data, for more than LIMIT_TEXT of it, and where liblzma is not installed. */
bool xz_unpack(struct span packed, struct buffer *bytes);

#endif
