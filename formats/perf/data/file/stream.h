/* stream.h - the records of a perf.data file in the file's order, with `perf record -z` undone.
 * It belongs to one thread at a time, and so do the counts that keep its records in memory. Any
 * thread may read ahead into its buffers. */
#ifndef FORMATS_PERF_DATA_FILE_STREAM_H
#define FORMATS_PERF_DATA_FILE_STREAM_H

#include <linux/perf_event.h>

#include "common/base/buffer.h"
#include "common/io/unpack/zstd.h"
#include "formats/perf/data/file/buffers.h"

#define RECORDING_MAGIC "PERFILE2"
#define STREAMED_HEADER_SIZE 16

#define RECORD_CGROUP 19 /* The kernel's, but newer than some <linux/perf_event.h>. */

/* perf's own records. The kernel's are in <linux/perf_event.h>. */
enum {
	RECORD_FIRST_OF_PERF = 64,
	RECORD_ATTR = 64,
	RECORD_EVENT_TYPE = 65,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE_INFO = 70,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
	RECORD_IMPLAUSIBLE = 256, /* From here on, but for simpleperf's. */
	RECORD_FIRST_OF_SIMPLEPERF = 32769,
	RECORD_SIMPLEPERF_IDS = 32774,
	RECORD_LAST_OF_SIMPLEPERF = 32831,
};

#define UPDATE_OF_NAME 2 /* A kind of RECORD_EVENT_UPDATE. */

enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_CMDLINE = 11,
	FEATURE_EVENT_DESC = 12,
	FEATURE_AUXTRACE = 18,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_COMPRESSED = 27,
};

struct record {
	uint32_t type;
	uint16_t misc;
	struct span body;
	struct record_buffer *buffer; /* Where the body lies. */
};

static inline const char *record_start(const struct record *record)
{
	return record->body.ptr - sizeof(struct perf_event_header);
}

static inline const char *record_end(const struct record *record)
{
	return record->body.ptr + record->body.len;
}

static inline struct span record_bytes(const struct record *record)
{
	return (struct span){ record_start(record),
			      record->body.len + sizeof(struct perf_event_header) };
}

/* Only for bytes that are known to start with a whole record. */
static inline struct record record_at(const char *start, struct record_buffer *buffer)
{
	struct perf_event_header header;

	memcpy(&header, start, sizeof(header));
	return (struct record){ header.type,
				header.misc,
				{ start + sizeof(header), header.size - sizeof(header) },
				buffer };
}

struct feed {
	struct record_buffer *buffer;
	size_t start, end; /* What is still to be taken. */
};

struct stream {
	struct input *in;
	uint64_t position, end; /* In the input. */
	struct error failure; /* Empty unless the records ended before their time. */
	bool unflushed; /* The file is whole, but perf's compressor kept back its last records. */
	bool meets_another; /* They end as another recording starts: see stream_rest(). */
	size_t held; /* The bytes of the buffers in use. */
	struct buffers buffers;
	struct buffer *tape; /* If set, gets a copy of what is read. */
	const struct live_recording *live; /* If set, the records come from there. */

	/* Private. */
	struct feed plain, unpacked;
	struct span packed;
	bool unpacking, packed_was_full, round_ended, in_message;
	struct zstd zstd;
	struct record unread; /* There is none while its buffer is NULL. */
};

#define STREAM_TO_THE_END UINT64_MAX

/* Reads the input from `start` to `end`. One that is not seekable must stand at `start`. */
struct stream stream_open(struct input *in, uint64_t start, uint64_t end);
void stream_close(struct stream *stream);

/* The record lasts until the next call, unless it is held. Returns false at the end. */
bool stream_next(struct stream *stream, struct record *record);

/* Makes the next call return the latest record again. */
void stream_unread(struct stream *stream, const struct record *record);

/* Takes the bytes that follow some records without being part of them. `bytes` may be NULL. */
bool stream_take(struct stream *stream, uint64_t size, struct buffer *bytes);

/* What has been read from the input, up to stream->position, and not yet taken. */
struct span stream_rest(const struct stream *stream);

/* Ends the records here, because of a `fault` in the last one. Returns false. */
bool stream_corrupt(struct stream *stream, const char *fault);

static inline struct record_buffer *stream_hold(struct record_buffer *buffer)
{
	buffer->holders++;
	return buffer;
}

/* Accepts NULL. */
static inline void stream_drop(struct stream *stream, struct record_buffer *buffer)
{
	if (buffer && --buffer->holders == 0) {
		stream->held -= PART_SIZE;
		buffers_give_back(&stream->buffers, buffer);
	}
}

#endif
