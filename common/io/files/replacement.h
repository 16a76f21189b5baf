/* replacement.h - writes a file that the user has named, and harms nothing else.
 *
 * The new file has no name until it is whole, so a command that fails or is killed leaves the old
 * one as it was, and nothing beside it. A symlink leads to the file that is replaced, unless
 * another user has put it in a shared folder such as /tmp. Failures are told by errno. */
#ifndef COMMON_IO_FILES_REPLACEMENT_H
#define COMMON_IO_FILES_REPLACEMENT_H

#include <stdbool.h>

struct replacement;

/* Returns the descriptor to write to, or -1. A device, a pipe, or a stream such as /dev/stdout is
 * written in place, and then *replacement is NULL. */
int replacement_open(const char *path, struct replacement **replacement);

/* Puts what was written in the old file's place, with its owner and mode. Leaves `fd` open. */
bool replacement_commit(const struct replacement *replacement, int fd);

void replacement_free(struct replacement *replacement); /* Accepts NULL. */

/* Replaces a file at once by an empty one that only this user may open, and opens that to read and
 * write. Fails with EPERM for another user's file, and with EINVAL for what is no regular file. */
int replacement_open_private(const char *path);

#endif
