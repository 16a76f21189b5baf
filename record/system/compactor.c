#include "record/system/compactor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <zlib.h>

#include "common/base/alloc.h"
#include "common/io/files/temporary.h"

/* A smaller capture is not worth the CPU time, unless it takes that share of the free space. */
#define LARGE ((off_t)1 << 30)
enum { LARGE_SHARE = 4, PIECE = 1 << 20, REST_MS = 50 };

struct compactor {
	int raw, packed;
	gzFile gzip;
	off_t large, moved;
	int failure; /* The first errno. */
	pthread_t thread;
	atomic_bool ended;
	char piece[PIECE];
};

static bool punch(int fd, off_t start, off_t size)
{
	return fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start, size) == 0;
}

/* Returns false at the end, and after a failure. */
static bool move_piece(struct compactor *compactor)
{
	ssize_t got = pread(compactor->raw, compactor->piece, PIECE, compactor->moved);

	if (got < 0 || gzwrite(compactor->gzip, compactor->piece, (unsigned)got) != got)
		compactor->failure = errno;
	if (got == 0 || compactor->failure)
		return false;
	punch(compactor->raw, compactor->moved, got);
	compactor->moved += got;
	return true;
}

static bool has_work(const struct compactor *compactor)
{
	struct stat status;

	return !compactor->failure && fstat(compactor->raw, &status) == 0 &&
	       status.st_size >= compactor->large && status.st_size - compactor->moved >= PIECE;
}

static void *follow(void *context)
{
	struct compactor *compactor = context;

	while (!compactor->ended)
		if (!has_work(compactor) || !move_piece(compactor))
			poll(NULL, 0, REST_MS);
	return NULL;
}

struct compactor *compactor_start(int capture)
{
	struct compactor *compactor;
	struct statvfs disk;
	int packed = fstatvfs(capture, &disk) == 0 ? temporary_open(&ERROR_INIT) : -1;
	off_t share;

	if (packed < 0)
		return NULL;
	if (!punch(packed, 0, PIECE)) {
		close(packed);
		return NULL;
	}
	share = (off_t)(disk.f_bavail * disk.f_frsize / LARGE_SHARE);
	compactor = alloc_zeroed(1, sizeof(*compactor));
	compactor->raw = capture;
	compactor->packed = packed;
	compactor->large = share && share < LARGE ? share : LARGE;
	compactor->gzip = gzdopen(fcntl(packed, F_DUPFD_CLOEXEC, 0), "w1");
	if (!compactor->gzip || pthread_create(&compactor->thread, NULL, follow, compactor) != 0)
		die("cannot start a thread to compress the capture");
	return compactor;
}

bool compactor_finish(struct compactor *compactor, int *capture, struct error *error)
{
	int failure;

	if (!compactor)
		return true;
	compactor->ended = true;
	pthread_join(compactor->thread, NULL);
	/* The rest has its room already, so it is only copied. */
	if (compactor->moved &&
	    gzsetparams(compactor->gzip, Z_NO_COMPRESSION, Z_DEFAULT_STRATEGY) == Z_OK)
		while (move_piece(compactor))
			;
	if (gzclose(compactor->gzip) != Z_OK && !compactor->failure)
		compactor->failure = errno;
	failure = compactor->moved ? compactor->failure : 0;
	*capture = compactor->moved ? compactor->packed : compactor->raw;
	close(compactor->moved ? compactor->raw : compactor->packed);
	free(compactor);
	return !failure ||
	       error_set(error,
			 "cannot compress the capture (%s), so stacks are missing: point "
			 "TMPDIR at a larger disk",
			 strerror(failure));
}
