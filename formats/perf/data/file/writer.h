/* writer.h - adds records of perf.data to a buffer. */
#ifndef FORMATS_PERF_DATA_FILE_WRITER_H
#define FORMATS_PERF_DATA_FILE_WRITER_H

#include "common/tables/dict.h"
#include "formats/perf/data/file/stream.h"

/* Returns where the record starts. */
static inline size_t record_begin(struct buffer *out, uint32_t type, uint16_t misc)
{
	const struct perf_event_header header = { type, misc, 0 };

	buffer_add(out, DICT_KEY(header));
	return out->len - sizeof(header);
}

static inline void record_add_u32(struct buffer *out, uint32_t number)
{
	buffer_add(out, DICT_KEY(number));
}

static inline void record_add_u64(struct buffer *out, uint64_t number)
{
	buffer_add(out, DICT_KEY(number));
}

/* With one to eight NULs, to make whole words. */
static inline void record_add_text(struct buffer *out, struct span text)
{
	buffer_add(out, text);
	buffer_add(out, (struct span){ "\0\0\0\0\0\0\0", 8 - text.len % 8 });
}

/* The same after its length, as take_string() reads it. */
static inline void record_add_string(struct buffer *out, struct span text)
{
	record_add_u32(out, (uint32_t)(text.len + 8 - text.len % 8));
	record_add_text(out, text);
}

/* Pads it to whole words, and sets its size, which must be under RECORD_SIZE_MAX. */
static inline void record_finish(struct buffer *out, size_t start)
{
	while ((out->len - start) % 8)
		buffer_add_byte(out, '\0');

	uint16_t size = (uint16_t)(out->len - start);

	memcpy(out->ptr + start + offsetof(struct perf_event_header, size), &size, sizeof(size));
}

#endif
