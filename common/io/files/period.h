/* period.h - the name of a file that holds one period of a longer recording:
 * `20261231T031000.000Z-60000ms.pb.gz`. So a folder tells what it covers without being opened. */
#ifndef COMMON_IO_FILES_PERIOD_H
#define COMMON_IO_FILES_PERIOD_H

#include "common/base/buffer.h"

/* In nanoseconds since 1970. The end is not a part of it. */
struct period {
	uint64_t start, end;
};

/* Widens the period to whole milliseconds. */
void period_add_name(struct buffer *path, struct period period);

/* Whether the last part of the path is exactly such a name. */
bool period_of_file(const char *path, struct period *period);

#endif
