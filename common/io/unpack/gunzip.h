/* gunzip.h - unpacks a gzip stream of any number of members, piece by piece.
 *
 * Not gzread(), which cannot start from bytes already read, and ignores what trails the data. */
#ifndef COMMON_IO_UNPACK_GUNZIP_H
#define COMMON_IO_UNPACK_GUNZIP_H

#include "common/io/unpack/unpacker.h"

enum gunzip_library { GUNZIP_FASTEST, GUNZIP_ZLIB };

/* A stream for gzip_unpacker, which words a fault in the same way for either library. */
void *gunzip_new(enum gunzip_library library);

#endif
