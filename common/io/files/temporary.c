#include "common/io/files/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *folder(void)
{
	const char *setting = getenv("TMPDIR");

	return setting && *setting ? setting : "/tmp";
}

static bool fail(struct error *error)
{
	return error_set(error,
			 "cannot keep a temporary file in '%s' (%s); set TMPDIR to another folder",
			 folder(), strerror(errno));
}

int temporary_open(struct error *error)
{
	char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), "%s/flamekit-XXXXXX", folder());
	fd = mkostemp(path, O_CLOEXEC);
	if (fd < 0)
		fail(error);
	else
		unlink(path);
	return fd;
}

bool temporary_add(int fd, struct span bytes, struct error *error)
{
	for (ssize_t count; bytes.len > 0; bytes = span_from(bytes, (size_t)count))
		if ((count = write(fd, bytes.ptr, bytes.len)) < 0)
			return fail(error);
	return true;
}
