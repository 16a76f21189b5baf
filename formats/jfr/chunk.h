/* chunk.h - one chunk of a JFR file, in memory. A chunk stands alone: it has a header, metadata,
 * pools of constants and events, in any order. A zeroed chunk is empty, and can be read into again
 * and again. */
#ifndef FORMATS_JFR_CHUNK_H
#define FORMATS_JFR_CHUNK_H

#include "common/io/input.h"
#include "formats/jfr/bytes.h"
#include "formats/jfr/types.h"
#include "formats/shared/allowance.h"

#define JFR_MAGIC SPAN("FLR\0")
#define JFR_HEADER_SIZE 68

enum { JFR_METADATA_EVENT, JFR_CHECKPOINT_EVENT };

struct jfr_chunk {
	struct buffer bytes; /* Empty once the input has ended. */
	struct jfr_types types;
	const struct jfr_type *strings; /* May be NULL. */
	uint64_t start_time, start_ticks;
	double tick; /* In nanoseconds. */
	struct allowance allowance;
	const char *fault; /* The first thing that was found wrong with it. */

	/* Private. */
	uint64_t offset, size, metadata_at;
	unsigned major, minor;
};

/* An input that is being cut into chunks. Set `in` and zero the rest. */
struct jfr_input {
	struct input *in;
	uint64_t offset; /* Of the next chunk. */
	bool unfinished; /* The JVM was still writing some chunk. */
};

/* Reading has two steps. The first claims the input's next chunk, for one thread at a time. The
 * second brings in all of it, with its metadata, and threads may do that at the same time. */
bool jfr_chunk_claim(struct jfr_chunk *chunk, struct jfr_input *input, struct error *error);
bool jfr_chunk_load(struct jfr_chunk *chunk, const struct input *in, struct error *error);
void jfr_chunk_release(struct jfr_chunk *chunk);

/* Both return false if the chunk has a fault by now. */
bool jfr_fault(struct jfr_chunk *chunk, const char *fault);
bool jfr_spend(struct jfr_chunk *chunk, uint64_t cost);

/* Fails with a message about the fault, if there is one. */
bool jfr_chunk_check(const struct jfr_chunk *chunk, const struct input *in, struct error *error);

static inline struct cursor jfr_cursor_at(const struct jfr_chunk *chunk, size_t start)
{
	return cursor_over((struct span){ chunk->bytes.ptr + start, chunk->bytes.len - start });
}

static inline uint32_t jfr_position(const struct jfr_chunk *chunk, const struct cursor *cursor)
{
	return cursor->overrun ? 0 : (uint32_t)(cursor->rest.ptr - chunk->bytes.ptr);
}

/* It saturates, where the cast would be undefined. */
static inline uint64_t jfr_nanoseconds(const struct jfr_chunk *chunk, uint64_t ticks)
{
	double nanoseconds = (double)ticks * chunk->tick + 0.5;

	return nanoseconds < 0x1p63 ? (uint64_t)nanoseconds : INT64_MAX;
}

struct jfr_event {
	uint64_t type_id;
	struct cursor fields;
};

/* Takes an event off a cursor that started at JFR_HEADER_SIZE. False if no whole one is left. */
static inline bool jfr_next_event(struct cursor *events, struct jfr_event *event)
{
	struct cursor ahead = *events;
	uint64_t size = jfr_take_number(&ahead);
	size_t taken = events->rest.len - ahead.rest.len;

	if (ahead.overrun || size <= taken || size > events->rest.len)
		return false;
	event->fields = cursor_over(span_slice(events->rest, taken, size));
	event->type_id = jfr_take_number(&event->fields);
	events->rest = span_from(events->rest, size);
	return true;
}

#endif
