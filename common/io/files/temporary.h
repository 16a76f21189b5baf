/* temporary.h - files without a name, which cannot be left behind. They lie in $TMPDIR. */
#ifndef COMMON_IO_FILES_TEMPORARY_H
#define COMMON_IO_FILES_TEMPORARY_H

#include "common/base/error.h"
#include "common/base/span.h"

/* The descriptor of an empty file, closed on exec; or -1. */
int temporary_open(struct error *error);

bool temporary_add(int fd, struct span bytes, struct error *error);

#endif
