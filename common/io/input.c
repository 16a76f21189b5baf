#include "common/io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "common/base/alloc.h"
#include "common/base/limits.h"

#define PIPE_SIZE (1 << 20) /* The most that Linux gives an ordinary user. */
#define GZIP_ONLY (MAX_WBITS + 16)

struct gunzip {
	z_stream stream;
	bool between_members;
	uint64_t taken, given; /* The bytes of all members. */
	unsigned char packed[INPUT_HEAD_SIZE];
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

static bool refill_packed(struct input *in, struct error *error)
{
	struct gunzip *gunzip = in->gunzip;
	size_t got;

	if (!read_raw(in, gunzip->packed, sizeof(gunzip->packed), &got, error))
		return false;
	gunzip->stream.next_in = gunzip->packed;
	gunzip->stream.avail_in = (uInt)got;
	if (got == 0 && !gunzip->between_members)
		return error_set(error, "%s: the gzip data is cut short", in->name);
	return true;
}

/* Not gzread(), which cannot start from bytes already read, and ignores what trails the data. */
static bool read_gzip(struct input *in, void *bytes, size_t size, size_t *got, struct error *error)
{
	struct gunzip *gunzip = in->gunzip;
	z_stream *stream = &gunzip->stream;

	for (*got = 0; *got < size;) {
		if (stream->avail_in == 0 && !refill_packed(in, error))
			return false;
		if (stream->avail_in == 0)
			break;
		stream->next_out = (Bytef *)bytes + *got;
		stream->avail_out = (uInt)(size - *got < INT32_MAX ? size - *got : INT32_MAX);

		uInt offered = stream->avail_in, room = stream->avail_out;
		int status = inflate(stream, Z_NO_FLUSH);

		gunzip->taken += offered - stream->avail_in;
		gunzip->given += room - stream->avail_out;
		*got = (size_t)(stream->next_out - (Bytef *)bytes);
		gunzip->between_members = status == Z_STREAM_END;
		if (status == Z_MEM_ERROR)
			alloc_failed();
		if (status == Z_STREAM_END)
			inflateReset(stream);
		else if (status != Z_OK)
			return error_set(error, "%s: the gzip data is corrupt (%s)", in->name,
					 stream->msg ? stream->msg : zError(status));
	}
	return true;
}

static void start_gzip(struct input *in, size_t packed_len)
{
	struct gunzip *gunzip = alloc_zeroed(1, sizeof(*gunzip));

	gunzip->stream.next_in = memcpy(gunzip->packed, in->head_bytes, packed_len);
	gunzip->stream.avail_in = (uInt)packed_len;
	if (inflateInit2(&gunzip->stream, GZIP_ONLY) != Z_OK)
		alloc_failed();
	in->gunzip = gunzip;
}

static bool read_head(struct input *in, struct error *error)
{
	in->head.ptr = in->head_bytes = alloc_resize(NULL, INPUT_HEAD_SIZE, 1);
	if (!read_raw(in, in->head_bytes, INPUT_HEAD_SIZE, &in->head.len, error))
		return false;

	bool whole = true;

	if (span_starts(in->head, "\x1f\x8b")) {
		start_gzip(in, in->head.len);
		whole = read_gzip(in, in->head_bytes, INPUT_HEAD_SIZE, &in->head.len, error);
	}
	in->small = whole && in->head.len < INPUT_HEAD_SIZE;
	span_strip_prefix(&in->head, "\xef\xbb\xbf");
	in->ahead = in->head;
	in->ahead_capacity = INPUT_HEAD_SIZE;
	in->ahead_is_all = in->small;
	/* The readers of binary formats keep what is whole, and meet the failure later. */
	return whole || span_has(in->head, '\0');
}

/* Files in /proc claim to be empty, and are left to be read as streams. */
static void measure_file(struct input *in, off_t size)
{
	off_t position = lseek(in->fd, 0, SEEK_CUR);

	if (in->gunzip || position < 0 || position > size)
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

	*in = (struct input){ .name = name, .fd = fd };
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

bool input_peek(struct input *in, size_t size, struct span *start, struct error *error)
{
	size_t skipped = (size_t)(in->head.ptr - in->head_bytes), got = 0;
	bool ok = true;

	if (!in->ahead_is_all && size > in->ahead.len) {
		ARRAY_RESERVE(in->head_bytes, in->ahead_capacity, skipped + size);
		in->head.ptr = in->ahead.ptr = in->head_bytes + skipped;
		ok = (in->gunzip ? read_gzip : read_raw)(in,
							 in->head_bytes + skipped + in->ahead.len,
							 size - in->ahead.len, &got, error);
		in->ahead.len += got;
		in->ahead_is_all = in->ahead.len < size;
	}
	*start = in->ahead;
	return ok;
}

bool input_read(struct input *in, void *bytes, size_t size, size_t *got, struct error *error)
{
	struct span unread = span_from(in->ahead, in->ahead_read);
	size_t from_head = unread.len < size ? unread.len : size;
	bool ok = true;

	memcpy(bytes, unread.ptr, from_head);
	in->ahead_read += from_head;
	*got = 0;
	/* Past the end of a terminal's input, another read would wait for more. */
	if (!in->ahead_is_all)
		ok = (in->gunzip ? read_gzip : read_raw)(in, (char *)bytes + from_head,
							 size - from_head, got, error);
	*got += from_head;
	return ok;
}

bool input_read_at(const struct input *in, void *bytes, size_t size, uint64_t offset,
		   struct error *error)
{
	for (size_t got = 0; got < size;) {
		ssize_t count = pread(in->fd, (char *)bytes + got, size - got,
				      (off_t)(in->origin + offset + got));

		if (count == 0)
			return error_set(error, "%s shrank while it was being read", in->name);
		if (count > 0)
			got += (size_t)count;
		else if (errno != EINTR)
			return read_failed(in, error);
	}
	return true;
}

bool input_advance(struct input *in, uint64_t count, struct error *error)
{
	in->origin += count;
	in->size -= count;
	in->small = in->ahead_is_all = in->size < INPUT_HEAD_SIZE;
	in->head = in->ahead = (struct span){ in->head_bytes,
					      in->small ? in->size : INPUT_HEAD_SIZE };
	in->ahead_read = 0;
	lseek(in->fd, (off_t)(in->origin + in->head.len), SEEK_SET);
	return input_read_at(in, in->head_bytes, in->head.len, 0, error);
}

bool input_check_text(const struct input *in, struct error *error)
{
	struct span inner = span_trim(in->head);

	if (span_has(in->head, '\0'))
		return error_set(
			error,
			"%s is binary, not text. If it is UTF-16, as PowerShell's > writes, "
			"convert it with 'iconv -f UTF-16 -t UTF-8'; if it is compressed "
			"other than by gzip, unpack it with zstdcat, xzcat, bzcat or unzip",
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
	const struct gunzip *gunzip = in->gunzip;

	return !gunzip || gunzip->given <= LIMIT_TEXT + LIMIT_GROWTH * gunzip->taken ||
	       error_set(
		       error,
		       "%s: the gzip data grows past the limit of %d MiB and %d times its size; if it is sound, unpack it with zcat",
		       in->name, LIMIT_TEXT_MIB, LIMIT_GROWTH);
}

void input_close(struct input *in)
{
	if (in->gunzip)
		inflateEnd(&in->gunzip->stream);
	free(in->gunzip);
	free(in->head_bytes);
	close(in->fd);
}
