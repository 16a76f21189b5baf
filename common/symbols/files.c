#include "common/symbols/files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <zlib.h>

#include "common/system/linux.h"

#define READ_SIZE ((size_t)256 << 10)
#define END_SIZE 4096

/* The length of a leading "/proc/PID/root/", or 0. */
static size_t root_length(struct span path)
{
	struct span rest = path;

	if (!span_strip_prefix(&rest, "/proc/"))
		return 0;
	span_take(&rest, is_digit);
	return span_strip_prefix(&rest, "/root/") ? path.len - rest.len : 0;
}

int path_locate(const char *path, int flags)
{
	size_t length = root_length(span_of(path));

	flags |= O_PATH | O_CLOEXEC;
	if (!length)
		return open(path, flags);

	char *top = alloc_string((struct span){ path, length });
	int root = open(top, O_PATH | O_CLOEXEC), fd;

	free(top);
	if (root < 0)
		return -1;
	fd = linux_open_in_root(root, path + length, flags);
	if (fd < 0 && (errno == ENOSYS || errno == EPERM)) /* Before Linux 5.6, or in a sandbox. */
		fd = open(path, flags);
	close(root);
	return fd;
}

/* Opening by the descriptor leaves no moment in which to swap the file. */
static int reopen_regular(int located, const char *path)
{
	int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, fd = -1;
	struct stat status;
	char link[32];

	if (located < 0)
		return -1;
	snprintf(link, sizeof(link), "/proc/self/fd/%d", located);
	if (fstat(located, &status) != 0 || !S_ISREG(status.st_mode))
		errno = EINVAL;
	else if ((fd = open(link, flags)) < 0 && errno == ENOENT) /* /proc is not mounted. */
		fd = open(path, flags);
	close(located);
	return fd;
}

static bool is_made_by_kernel(int fd)
{
	struct statfs system;

	return fstatfs(fd, &system) == 0 &&
	       (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC ||
		system.f_type == DEBUGFS_MAGIC || system.f_type == TRACEFS_MAGIC);
}

int located_file_open(int located, const char *path)
{
	if (!is_made_by_kernel(located))
		return reopen_regular(located, path);
	close(located);
	errno = EINVAL;
	return -1;
}

int regular_file_open(const char *path)
{
	int located = path_locate(path, 0);

	return located < 0 ? -1 : located_file_open(located, path);
}

bool regular_file_read(const char *path, struct buffer *contents)
{
	int fd = reopen_regular(path_locate(path, 0), path);
	struct stat status;
	ssize_t got;

	if (fd < 0)
		return false;
	if (fstat(fd, &status) == 0) /* A file in /proc claims to be empty. */
		buffer_reserve(contents, (size_t)status.st_size + READ_SIZE);
	while ((got = read(fd, buffer_reserve(contents, READ_SIZE), READ_SIZE)) > 0)
		contents->len += (size_t)got;
	close(fd);
	return got == 0;
}

static uLong add_end(uLong digest, int fd, off_t offset)
{
	Bytef bytes[END_SIZE];
	ssize_t got = pread(fd, bytes, sizeof(bytes), offset);

	return crc32(digest, bytes, got > 0 ? (uInt)got : 0);
}

uint32_t regular_file_stamp(int fd, off_t size)
{
	uLong start = add_end((uint32_t)size, fd, 0);

	return (uint32_t)add_end(start, fd, size > END_SIZE ? size - END_SIZE : 0) | 1;
}
