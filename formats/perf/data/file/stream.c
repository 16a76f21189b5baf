#include "formats/perf/data/file/stream.h"

#include "common/io/cursor.h"
#include "formats/perf/data/file/live.h"
#include "formats/perf/text/other-lines.h"

#define BUFFER_SIZE (RECORD_SIZE_MAX + PART_SIZE)
#define FULL_RECORD_SIZE 65400 /* Nearly the largest. */
#define MESSAGE_MAX 1024
#define DAMAGED_PACKING "the compressed data is damaged"

static struct span waiting(const struct feed *feed)
{
	return feed->buffer ?
		       (struct span){ feed->buffer->bytes + feed->start, feed->end - feed->start } :
		       SPAN("");
}

/* Others may hold records in a full buffer, so a part of a record moves on to a new one. */
static void move_on(struct stream *stream, struct feed *feed, struct record_buffer *buffer,
		    size_t filled)
{
	struct span rest = waiting(feed);
	size_t start = RECORD_SIZE_MAX - rest.len;

	buffer->holders = 1;
	stream->held += PART_SIZE;
	memcpy(buffer->bytes + start, rest.ptr, rest.len);
	stream_drop(stream, feed->buffer);
	*feed = (struct feed){ buffer, start, RECORD_SIZE_MAX + filled };
}

static void make_room(struct stream *stream, struct feed *feed)
{
	if (!feed->buffer || feed->end == BUFFER_SIZE)
		move_on(stream, feed, buffers_take_empty(&stream->buffers), 0);
}

struct span stream_rest(const struct stream *stream)
{
	return waiting(&stream->plain);
}

static bool has_failed(const struct stream *stream)
{
	return stream->failure.text[0] != '\0';
}

bool stream_corrupt(struct stream *stream, const char *fault)
{
	if (has_failed(stream))
		return false;
	return error_set(&stream->failure, "%s: corrupt after %llu bytes: %s", stream->in->name,
			 (unsigned long long)(stream->position - waiting(&stream->plain).len),
			 fault);
}

static bool cut_short(struct stream *stream)
{
	if (has_failed(stream))
		return false;
	return error_set(&stream->failure, "%s: truncated after %llu bytes", stream->in->name,
			 (unsigned long long)stream->position);
}

static size_t read_from_file(struct stream *stream)
{
	struct record_buffer *part;
	size_t size;

	if (stream->position >= stream->in->size || has_failed(stream) ||
	    !(part = buffers_take_part(&stream->buffers, &size, &stream->failure)))
		return 0;
	move_on(stream, &stream->plain, part, size);
	return size;
}

static size_t read_from_pipe(struct stream *stream)
{
	struct feed *feed = &stream->plain;
	struct error failure;

	make_room(stream, feed);

	char *room = feed->buffer->bytes + feed->end;
	size_t size = lesser(BUFFER_SIZE - feed->end, stream->end - stream->position);

	/* What came before a failure is used first; the next read then fails again. */
	if (!input_read(stream->in, room, size, &size, &failure) && size == 0)
		stream->failure = failure;
	if (stream->tape)
		buffer_add(stream->tape, (struct span){ room, size });
	feed->end += size;
	return size;
}

static size_t read_live(struct stream *stream)
{
	struct feed *feed = &stream->plain;

	make_room(stream, feed);

	size_t size = stream->live->read(stream->live->context, feed->buffer->bytes + feed->end,
					 BUFFER_SIZE - feed->end);

	feed->end += size;
	return size;
}

static bool read_more(struct stream *stream)
{
	if (stream->position >= stream->end)
		return false;

	size_t size = stream->live	   ? read_live(stream) :
		      stream->in->seekable ? read_from_file(stream) :
					     read_from_pipe(stream);

	stream->position += size;
	return size > 0;
}

static bool is_plausible(struct perf_event_header header)
{
	return header.size >= sizeof(header) && header.type &&
	       (header.type < RECORD_IMPLAUSIBLE || (header.type >= RECORD_FIRST_OF_SIMPLEPERF &&
						     header.type <= RECORD_LAST_OF_SIMPLEPERF));
}

enum taking { TOOK_RECORD, NEED_MORE, NO_RECORD };

static inline enum taking take_record(struct feed *feed, struct record *record)
{
	struct cursor cursor = cursor_over(waiting(feed));
	struct perf_event_header header;

	take_into(&cursor, &header, sizeof(header));
	if (cursor.overrun)
		return NEED_MORE;
	if (!is_plausible(header))
		return NO_RECORD;
	*record = (struct record){ header.type, header.misc,
				   take_bytes(&cursor, header.size - sizeof(header)),
				   feed->buffer };
	if (cursor.overrun)
		return NEED_MORE;
	feed->start += header.size;
	return TOOK_RECORD;
}

/* `perf record -o - &> FILE` leaves perf's messages between the records. One that we know may go
 * on for more lines. */
static bool skip_message(struct stream *stream)
{
	struct feed *feed = &stream->plain;

	while (!span_has(waiting(feed), '\n') && waiting(feed).len < MESSAGE_MAX &&
	       read_more(stream))
		;

	struct span rest = waiting(feed), line = span_before(rest, span_find(rest, '\n'));

	stream->in_message = line.len < rest.len && !span_has(line, '\0') &&
			     (stream->in_message || !line.len || other_line_is_message(line));
	feed->start += stream->in_message ? line.len + 1 : 0;
	return stream->in_message;
}

static void start_unpacking(struct stream *stream, const struct record *record)
{
	struct cursor cursor = cursor_over(record->body);

	stream->packed = record->type == RECORD_COMPRESSED ? record->body :
							     take_bytes(&cursor, take_u64(&cursor));
	stream->unpacking = true;
	stream->round_ended = false;
	stream->packed_was_full = record->body.len >= FULL_RECORD_SIZE;
	if (cursor.overrun || !zstd_supported())
		stream_corrupt(stream, "a compressed record cannot be read");
}

/* All the compressed records form one zstd stream. */
static void unpack_more(struct stream *stream)
{
	struct feed *feed = &stream->unpacked;

	make_room(stream, feed);
	if (!zstd_unpack(&stream->zstd, &stream->packed, feed->buffer->bytes, BUFFER_SIZE,
			 &feed->end))
		stream_corrupt(stream, DAMAGED_PACKING);
	stream->unpacking = stream->packed.len > 0 || feed->end == BUFFER_SIZE;
}

static bool reach_end(struct stream *stream)
{
	bool promised_more = stream->end != STREAM_TO_THE_END && stream->position < stream->end;
	bool half_unpacked = waiting(&stream->unpacked).len > 0 || stream->zstd.in_block;

	if (promised_more || (waiting(&stream->plain).len > 0 && !stream->meets_another) ||
	    (half_unpacked && !stream->round_ended))
		return cut_short(stream);
	/* Where its last compressed record is full, perf drops what did not fit. */
	stream->unflushed = half_unpacked && stream->packed_was_full;
	return half_unpacked && !stream->unflushed && stream_corrupt(stream, DAMAGED_PACKING);
}

static bool find_next(struct stream *stream, struct record *record)
{
	while (!has_failed(stream)) {
		enum taking taking = take_record(&stream->unpacked, record);

		if (taking == TOOK_RECORD)
			return true;
		if (taking == NO_RECORD)
			return stream_corrupt(stream, DAMAGED_PACKING);
		if (stream->unpacking) {
			unpack_more(stream);
		} else if ((taking = take_record(&stream->plain, record)) == NO_RECORD) {
			stream->meets_another = span_starts(stream_rest(stream), RECORDING_MAGIC) &&
						stream->end == STREAM_TO_THE_END;
			if (stream->meets_another)
				return reach_end(stream);
			if (!skip_message(stream))
				return stream_corrupt(stream, "what follows is no record");
		} else if (taking == NEED_MORE) {
			if (!read_more(stream) && !(stream->in_message && skip_message(stream)))
				return reach_end(stream);
		} else if (record->type == RECORD_COMPRESSED ||
			   record->type == RECORD_COMPRESSED2) {
			start_unpacking(stream, record);
		} else {
			stream->round_ended = record->type == RECORD_FINISHED_ROUND;
			stream->in_message = false;
			return true;
		}
	}
	return false;
}

bool stream_next(struct stream *stream, struct record *record)
{
	if (!stream->unread.buffer)
		return find_next(stream, record);
	*record = stream->unread;
	stream->unread.buffer = NULL;
	return true;
}

void stream_unread(struct stream *stream, const struct record *record)
{
	stream->unread = *record;
}

bool stream_take(struct stream *stream, uint64_t size, struct buffer *bytes)
{
	if (stream->unpacking)
		return stream_corrupt(stream, "a record that is never compressed is");
	while (size > 0) {
		if (waiting(&stream->plain).len == 0 && !read_more(stream))
			return cut_short(stream);

		struct span part = waiting(&stream->plain);

		if (part.len > size)
			part.len = (size_t)size;
		if (bytes)
			buffer_add(bytes, part);
		stream->plain.start += part.len;
		size -= part.len;
	}
	return true;
}

struct stream stream_open(struct input *in, uint64_t start, uint64_t end)
{
	return (struct stream){
		.in = in, .position = start, .end = end, .buffers = buffers_open(in, start, end)
	};
}

void stream_close(struct stream *stream)
{
	stream_drop(stream, stream->plain.buffer);
	stream_drop(stream, stream->unpacked.buffer);
	buffers_close(&stream->buffers);
	zstd_release(&stream->zstd);
}
