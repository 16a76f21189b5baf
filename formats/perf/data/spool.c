#include "formats/perf/data/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "common/base/buffer.h"

#define PIECE ((size_t)1 << 20)

static int open_nameless(const char *folder)
{
	struct buffer path = { 0 };

	buffer_printf(&path, "%s/collapse-perf.XXXXXX", folder);
	buffer_string(&path);

	int fd = mkostemp(path.ptr, O_CLOEXEC);

	if (fd >= 0)
		unlink(path.ptr);
	buffer_release(&path);
	return fd;
}

static bool write_all(int fd, struct span bytes)
{
	for (ssize_t count; bytes.len > 0; bytes = span_from(bytes, (size_t)count))
		if ((count = write(fd, bytes.ptr, bytes.len)) < 0)
			return false;
	return true;
}

static bool copy_rest(struct input *in, int fd, struct error *damage)
{
	char *piece = alloc_resize(NULL, PIECE, 1);
	bool more = true, ok = true;

	for (size_t got; more && ok;) {
		more = input_read(in, piece, PIECE, &got, damage) && got == PIECE;
		ok = write_all(fd, (struct span){ piece, got });
	}
	free(piece);
	return ok;
}

bool spool_input(struct input *in, struct span taken, struct input *copy, struct error *damage,
		 struct error *error)
{
	const char *setting = getenv("TMPDIR"), *folder = setting && *setting ? setting : "/tmp";
	int fd = open_nameless(folder);

	if (fd >= 0 && write_all(fd, taken) && copy_rest(in, fd, damage) &&
	    lseek(fd, 0, SEEK_SET) == 0)
		return input_adopt(copy, fd, in->name, error);
	error_set(error, "cannot keep a copy of %s in '%s' (%s); set TMPDIR to another folder",
		  in->name, folder, strerror(errno));
	if (fd >= 0)
		close(fd);
	return false;
}
