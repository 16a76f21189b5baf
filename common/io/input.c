#include "common/io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/alloc.h"
#include "common/base/limits.h"
#include "common/io/files/temporary.h"
#include "common/io/unpack/unpacker.h"

#define PIPE_SIZE (1 << 20) /* The most that Linux gives an ordinary user. */

/* One wrapping of an input. */
struct layer {
	const struct unpacker *unpacker;
	void *stream;
	struct layer *outer; /* Where its bytes come from; NULL for the file. */
	struct span packed; /* What is left of `bytes`. */
	uint64_t read, given;
	char bytes[INPUT_HEAD_SIZE];
};

static bool read_failed(const struct input *in, struct error *error)
{
	return error_set(error, "cannot read %s (%s)", in->name, strerror(errno));
}

static bool read_raw(struct input *in, void *bytes, size_t size, size_t *got, struct error *error)
{
	for (*got = 0; *got < size;) {
		ssize_t count = read(in->fd, (char *)bytes + *got, size - *got);

		if (count == 0)
			break;
		if (count > 0)
			*got += (size_t)count;
		else if (errno == EAGAIN) /* Whoever shares our stdin may have made it so. */
			poll(&(struct pollfd){ .fd = in->fd, .events = POLLIN }, 1, -1);
		else if (errno != EINTR)
			return read_failed(in, error);
	}
	return true;
}

static bool read_layer(struct input *in, struct layer *layer, void *bytes, size_t size, size_t *got,
		       struct error *error)
{
	if (!layer)
		return read_raw(in, bytes, size, got, error);

	const struct unpacker *unpacker = layer->unpacker;

	for (*got = 0;;) {
		size_t before = *got, more;
		const char *damage = unpacker->unpack(layer->stream, &layer->packed, bytes, size,
						      got);
		size_t left = layer->packed.len;

		layer->given += *got - before;
		if (damage)
			return error_set(error, "%s: the %s data %s", in->name, unpacker->name,
					 damage);
		if (*got == size)
			return true;
		layer->packed.ptr = memmove(layer->bytes, layer->packed.ptr, left);
		if (!read_layer(in, layer->outer, layer->bytes + left, sizeof(layer->bytes) - left,
				&more, error))
			return false;
		layer->packed.len += more;
		layer->read += more;
		if (!more)
			return (!left && unpacker->is_whole(layer->stream)) ||
			       error_set(error, "%s: the %s data is cut short", in->name,
					 unpacker->name);
	}
}

/* Replaces the head with what it wraps, if there is an unpacker. */
static bool unwrap(struct input *in, const struct unpacker *unpacker, struct error *error)
{
	if (!unpacker)
		return true;

	void *stream = unpacker->open();
	size_t len = in->head.len;

	in->head.len = 0;
	if (!stream)
		return error_set(error,
				 "%s is in %s, whose library is missing here; unpack it with '%s'",
				 in->name, unpacker->name, unpacker->command);

	struct layer *layer = alloc_zeroed(1, sizeof(*layer));

	layer->unpacker = unpacker;
	layer->stream = stream;
	layer->outer = in->layer;
	layer->packed = (struct span){ memcpy(layer->bytes, in->head.ptr, len), len };
	layer->read = len;
	in->layer = layer;
	return read_layer(in, layer, in->head_bytes, INPUT_HEAD_SIZE, &in->head.len, error);
}

static bool read_head(struct input *in, struct error *error)
{
	in->head.ptr = in->head_bytes = alloc_resize(NULL, INPUT_HEAD_SIZE, 1);
	if (!read_raw(in, in->head_bytes, INPUT_HEAD_SIZE, &in->head.len, error))
		return false;

	bool whole = unwrap(in, unpacker_for_compression(in->head), error);

	/* pprof's files are compressed already when they are archived. */
	whole = unwrap(in, unpacker_for_compression(in->head), error) && whole;
	whole = unwrap(in, unpacker_for_encoding(in->head), error) && whole;
	in->small = whole && in->head.len < INPUT_HEAD_SIZE;
	span_strip_prefix(&in->head, "\xef\xbb\xbf");
	in->drained = in->small;
	/* The readers of binary formats keep what is whole, and meet the failure later. */
	return whole || span_has(in->head, '\0');
}

/* Files in /proc claim to be empty, and are left to be read as streams. */
static void measure_file(struct input *in, off_t size)
{
	off_t position = lseek(in->fd, 0, SEEK_CUR);

	if (in->layer || position < 0 || position > size)
		return;
	in->seekable = true;
	in->origin = (uint64_t)position - in->head.len;
	in->size = (uint64_t)size - in->origin;
}

bool input_open(struct input *in, const char *path, struct error *error)
{
	if (strcmp(path, "-") == 0)
		return input_adopt(in, fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "stdin", error);
	return input_adopt(in, open(path, O_RDONLY | O_CLOEXEC), path, error);
}

bool input_adopt(struct input *in, int fd, const char *name, struct error *error)
{
	struct stat status;

	*in = (struct input){ .name = name, .fd = fd, .spool = -1 };
	if (in->fd < 0 || fstat(in->fd, &status) != 0)
		return error_set(error, "cannot open %s (%s)", in->name, strerror(errno));
	if (S_ISFIFO(status.st_mode))
		fcntl(in->fd, F_SETPIPE_SZ, PIPE_SIZE); /* A refusal costs only speed. */
	if (!read_head(in, error)) {
		input_close(in);
		return false;
	}
	if (S_ISREG(status.st_mode))
		measure_file(in, status.st_size);
	return true;
}

static bool read_stream(struct input *in, void *bytes, size_t size, size_t *got,
			struct error *error)
{
	*got = 0;
	/* Past the end of a terminal's input, another read would wait for more. */
	if (in->drained)
		return true;
	if (!read_layer(in, in->layer, bytes, size, got, error))
		return false;
	in->drained = *got < size;
	return true;
}

static bool read_exactly(const struct input *in, int fd, void *bytes, size_t size, uint64_t offset,
			 struct error *error)
{
	for (size_t got = 0; got < size;) {
		ssize_t count = pread(fd, (char *)bytes + got, size - got, (off_t)(offset + got));

		if (count == 0)
			return error_set(error, "%s shrank while it was being read", in->name);
		if (count > 0)
			got += (size_t)count;
		else if (errno != EINTR)
			return read_failed(in, error);
	}
	return true;
}

/* Copies what the head and the spool hold from that offset on. */
static bool read_kept(const struct input *in, char *bytes, size_t size, uint64_t offset,
		      size_t *got, struct error *error)
{
	struct span head = span_from(in->head, MIN(offset, in->head.len));
	size_t from_head = MIN(head.len, size);
	uint64_t start = MIN(MAX(offset, in->head.len) - in->head.len, in->spooled);
	size_t from_spool = MIN(in->spooled - start, size - from_head);

	memcpy(bytes, head.ptr, from_head);
	*got = from_head + from_spool;
	return read_exactly(in, in->spool, bytes + from_head, from_spool, start, error);
}

/* Memory has to serve where there is no folder to write in. */
static bool open_spool(struct input *in, struct error *error)
{
	struct error refusal;

	if (in->spool < 0 && (in->spool = temporary_open(&refusal)) < 0 &&
	    (in->spool = memfd_create("spool", MFD_CLOEXEC)) < 0)
		*error = refusal;
	return in->spool >= 0;
}

bool input_peek(struct input *in, void *bytes, size_t size, uint64_t offset, size_t *got,
		struct error *error)
{
	if (in->seekable) {
		*got = offset < in->size ? MIN(size, in->size - offset) : 0;
		return input_read_at(in, bytes, *got, offset, error);
	}
	for (uint64_t kept; !in->drained && (kept = in->head.len + in->spooled) < offset + size;
	     in->spooled += *got)
		if (!read_stream(in, bytes, MIN(size, offset + size - kept), got, error) ||
		    !open_spool(in, error) ||
		    !temporary_add(in->spool, (struct span){ bytes, *got }, error))
			return false;
	return read_kept(in, bytes, size, offset, got, error);
}

bool input_read(struct input *in, void *bytes, size_t size, size_t *got, struct error *error)
{
	size_t kept;

	*got = 0;
	if (!read_kept(in, bytes, size, in->kept_read, &kept, error))
		return false;
	in->kept_read += kept;

	bool ok = read_stream(in, (char *)bytes + kept, size - kept, got, error);

	*got += kept;
	return ok;
}

bool input_read_at(const struct input *in, void *bytes, size_t size, uint64_t offset,
		   struct error *error)
{
	return read_exactly(in, in->fd, bytes, size, in->origin + offset, error);
}

bool input_advance(struct input *in, uint64_t count, struct error *error)
{
	in->origin += count;
	in->size -= count;
	in->small = in->drained = in->size < INPUT_HEAD_SIZE;
	in->head = (struct span){ in->head_bytes, in->small ? in->size : INPUT_HEAD_SIZE };
	in->kept_read = 0;
	lseek(in->fd, (off_t)(in->origin + in->head.len), SEEK_SET);
	return input_read_at(in, in->head_bytes, in->head.len, 0, error);
}

static bool starts_with_hole(struct span head)
{
	static const char hole[16];

	return head.len >= sizeof(hole) && memcmp(head.ptr, hole, sizeof(hole)) == 0;
}

bool input_check_text(const struct input *in, struct error *error)
{
	struct span inner = span_trim(in->head);

	if (starts_with_hole(in->head))
		return error_set(
			error,
			"%s starts with NUL bytes, as a log does that was truncated while in "
			"use; remove them with tr -d '\\0'",
			in->name);
	if (span_has(in->head, '\0'))
		return error_set(
			error,
			"%s is binary, not text. If it is UTF-16 without a byte order mark, "
			"convert it with 'iconv -f UTF-16LE -t UTF-8'; if it is compressed "
			"other than by gzip, zstd or xz, unpack it with bzcat, lz4cat or unzip",
			in->name);
	if (span_has(inner, '\r') && !span_has(span_before(inner, inner.len - 1), '\n') &&
	    span_find(inner, '\r') + 2 < inner.len)
		return error_set(error,
				 "%s ends its lines with CR alone; convert it with tr '\\r' '\\n'",
				 in->name);
	return true;
}

bool input_check_growth(const struct input *in, struct error *error)
{
	const struct layer *file = in->layer;

	while (file && file->outer)
		file = file->outer;
	for (const struct layer *layer = in->layer; layer; layer = layer->outer)
		if (layer->given > LIMIT_TEXT + LIMIT_GROWTH * (file->read - file->packed.len))
			return error_set(
				error,
				"%s: the %s data grows past the limit of %d MiB and %d times its size; if it is sound, unpack it with %s",
				in->name, layer->unpacker->name, LIMIT_TEXT_MIB, LIMIT_GROWTH,
				layer->unpacker->command);
	return true;
}

void input_close(struct input *in)
{
	for (struct layer *layer; (layer = in->layer); free(layer)) {
		in->layer = layer->outer;
		layer->unpacker->close(layer->stream);
	}
	if (in->spool >= 0)
		close(in->spool);
	free(in->head_bytes);
	close(in->fd);
}
