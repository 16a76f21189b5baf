#include "record/sources/capture.h"

#include <errno.h>
#include <unistd.h>

#include "common/io/files/replacement.h"
#include "formats/perf/data/file/notes.h"
#include "formats/perf/data/file/stream.h"
#include "record/sources/backend.h"
#include "record/system/machine.h"

int capture_create(const char *path, struct error *error)
{
	int fd = replacement_open_private(path);

	if (fd < 0 && errno == EINVAL)
		error_set(error, "--keep needs a regular file, which '%s' is not", path);
	else if (fd < 0)
		error_set(error, "cannot write '%s': %s", path,
			  errno == EPERM ? "it is another user's file" : strerror(errno));
	return fd;
}

void capture_add_start(struct buffer *out, const struct plan *plan, uint64_t end)
{
	struct notes notes = {
		.is_builtin = plan->backend->tracer == TRACER_BUILTIN,
		.reading = plan->reading.perf,
	};

	if (notes.reading.off_cpu || notes.reading.leaks)
		notes.reading.until = end / NANOSECONDS_PER_MICROSECOND;
	notes_add_start(out, &notes);
}

bool capture_note(int capture, const struct plan *plan, uint64_t end, struct error *error)
{
	struct buffer start = { 0 };

	capture_add_start(&start, plan, end);
	start.len -= STREAMED_HEADER_SIZE;

	bool ok = lseek(capture, 0, SEEK_SET) == 0 &&
		  write(capture, start.ptr, start.len) == (ssize_t)start.len;

	buffer_release(&start);
	return ok ||
	       error_set(error, "cannot write '%s': %s", plan->options->keep, strerror(errno));
}
