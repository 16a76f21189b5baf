#include "formats/perf/data/spool.h"

#include <unistd.h>

#include "common/base/alloc.h"
#include "common/io/files/temporary.h"

#define PIECE ((size_t)1 << 20)

static bool copy_rest(struct input *in, int fd, struct error *damage, struct error *error)
{
	char *piece = alloc_resize(NULL, PIECE, 1);
	bool more = true, ok = true;

	for (size_t got; more && ok;) {
		more = input_read(in, piece, PIECE, &got, damage) && got == PIECE;
		ok = temporary_add(fd, (struct span){ piece, got }, error);
	}
	free(piece);
	return ok;
}

bool spool_input(struct input *in, struct span taken, struct input *copy, struct error *damage,
		 struct error *error)
{
	int fd = temporary_open(error);

	if (fd < 0)
		return false;
	if (!temporary_add(fd, taken, error) || !copy_rest(in, fd, damage, error)) {
		close(fd);
		return false;
	}
	lseek(fd, 0, SEEK_SET);
	return input_adopt(copy, fd, in->name, error);
}
