/* files.h - opens the files that a recording names. The target's user chooses those paths, and we
 * may be root: one may lead to a device that acts when opened, to a pipe that never ends, or out of
 * a container. A path that starts with /proc/PID/root/ is resolved as that process would. */
#ifndef COMMON_SYMBOLS_FILES_H
#define COMMON_SYMBOLS_FILES_H

#include <sys/types.h>
#include <time.h>

#include "common/base/buffer.h"

/* Returns an O_PATH descriptor, or -1. `flags` may hold O_DIRECTORY and O_NOFOLLOW. */
int path_locate(const char *path, int flags);

/* Turns such a descriptor, which it closes, into one for reading. Returns -1 unless it is of a
 * regular file that holds stored data: reading one of the kernel's, such as /proc/kmsg, may act. */
int located_file_open(int located, const char *path);

/* Both steps in one. */
int regular_file_open(const char *path);

/* Adds the whole of a regular file, which may be the kernel's, to `contents`. Only for paths that
 * we or our user have chosen. */
bool regular_file_read(const char *path, struct buffer *contents);

/* A digest, never 0, of its size and its two ends, where ELF has the build-id and the sections. It
 * is the same in every run, and after `touch`. */
uint32_t regular_file_stamp(int fd, off_t size);

static inline bool timespec_is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

#endif
