#include "record/system/file.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/symbols/files.h"

enum { READ_SIZE = 16 << 10 };

const char *file_path(char path[PATH_MAX], const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path, PATH_MAX, format, arguments);
	va_end(arguments);
	return path;
}

void file_read_back(int fd, struct buffer *text)
{
	ssize_t got;

	text->len = 0;
	while ((got = pread(fd, buffer_reserve(text, READ_SIZE), READ_SIZE, (off_t)text->len)) > 0)
		text->len += (size_t)got;
}

bool file_read(const char *path, struct buffer *text)
{
	text->len = 0;
	return regular_file_read(path, text);
}

long file_read_number(const char *path)
{
	struct buffer text = { 0 };
	long number = file_read(path, &text) ? strtol(buffer_string(&text), NULL, 10) : 0;

	buffer_release(&text);
	return number;
}

int file_in_memory(struct span text)
{
	int fd = memfd_create("record", MFD_CLOEXEC);

	if (fd < 0 || pwrite(fd, text.ptr, text.len, 0) != (ssize_t)text.len)
		die("cannot make a file in memory: %s",
		    errno == EMFILE ? "raise `ulimit -n`" : strerror(errno));
	return fd;
}

void file_close(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}
