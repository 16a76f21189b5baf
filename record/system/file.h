/* file.h - small files read whole, and files in memory. */
#ifndef RECORD_SYSTEM_FILE_H
#define RECORD_SYSTEM_FILE_H

#include <limits.h>

#include "common/io/output.h"

/* Formats a path that lives until the end of the enclosing block. */
#define PATH_OF(...) file_path((char[PATH_MAX]){ "" }, __VA_ARGS__)
PRINTF_LIKE(2) const char *file_path(char path[PATH_MAX], const char *format, ...);

/* Both replace the buffer's contents. A file that cannot be read leaves it empty. */
bool file_read(const char *path, struct buffer *text);
long file_read_number(const char *path); /* 0 if it holds none. */
void file_read_back(int fd, struct buffer *text);

/* A rewound file in memory that holds the text. */
int file_in_memory(struct span text);

/* Closes a descriptor unless it is -1, and makes it so. */
void file_close(int *fd);

#endif
