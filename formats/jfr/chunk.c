#include "formats/jfr/chunk.h"

#include <endian.h>

#define MOST_BYTES ((uint64_t)1 << 31)
#define READ_SIZE ((size_t)4 << 20)

bool jfr_fault(struct jfr_chunk *chunk, const char *fault)
{
	if (!chunk->fault)
		chunk->fault = fault;
	return !chunk->fault;
}

bool jfr_spend(struct jfr_chunk *chunk, uint64_t cost)
{
	return jfr_fault(chunk,
			 allowance_spend(&chunk->allowance, cost) ? NULL : ALLOWANCE_MESSAGE);
}

bool jfr_chunk_check(const struct jfr_chunk *chunk, const struct input *in, struct error *error)
{
	return !chunk->fault ||
	       error_set(error, "%s: the JFR recording is corrupt: %s", in->name, chunk->fault);
}

/* The buffer grows with what really comes, whatever the header claims. */
static bool read_stream(struct buffer *bytes, struct input *in, uint64_t size, struct error *error)
{
	for (size_t got = 1; got && bytes->len < size; bytes->len += got) {
		size_t step = lesser(size - bytes->len, READ_SIZE);

		if (!input_read(in, buffer_reserve(bytes, step), step, &got, error) ||
		    !input_check_growth(in, error))
			return false;
	}
	return true;
}

static bool read_file(struct jfr_chunk *chunk, const struct input *in, uint64_t size,
		      struct error *error)
{
	chunk->bytes.len = 0;
	buffer_reserve(&chunk->bytes, size);
	chunk->bytes.len = size;
	return input_read_at(in, chunk->bytes.ptr, size, chunk->offset, error);
}

static bool cut_short(const struct input *in, struct error *error)
{
	return error_set(error, "%s: the JFR recording is cut short", in->name);
}

static void take_header(struct jfr_chunk *chunk, struct jfr_input *input)
{
	struct cursor cursor = jfr_cursor_at(chunk, JFR_MAGIC.len);
	uint32_t version = be32toh(take_u32(&cursor));

	chunk->major = version >> 16;
	chunk->minor = version & 0xffff;
	chunk->size = be64toh(take_u64(&cursor));
	take_u64(&cursor); /* The last checkpoint, which a walk over the events finds too. */
	chunk->metadata_at = be64toh(take_u64(&cursor));
	chunk->start_time = be64toh(take_u64(&cursor));
	take_u64(&cursor); /* The duration. */
	chunk->start_ticks = be64toh(take_u64(&cursor));

	uint64_t ticks_per_second = be64toh(take_u64(&cursor));

	chunk->tick = ticks_per_second ? 1e9 / (double)ticks_per_second : 1;
	input->unfinished |= jfr_take_byte(&cursor) != 0;
	input->offset += chunk->size;
}

static bool refuse_version(const struct jfr_chunk *chunk, const struct input *in,
			   struct error *error)
{
	return error_set(error,
			 "%s is version %u.%u of JFR; we read that of OpenJDK 8 and later, and not "
			 "that of Oracle's JDK 7 to 10",
			 in->name, chunk->major, chunk->minor);
}

static bool check_header(struct jfr_chunk *chunk, const struct input *in, struct error *error)
{
	if (chunk->major < 1 || chunk->major > 2)
		return refuse_version(chunk, in, error);
	if (!chunk->metadata_at)
		return error_set(error,
				 "%s: the JFR recording is cut short: it was never stopped or "
				 "dumped, so the names of its frames were not written",
				 in->name);
	if (chunk->size > MOST_BYTES)
		return error_set(error,
				 "%s: a chunk of the JFR recording is past the limit of 2 GiB",
				 in->name);
	if (chunk->metadata_at < JFR_HEADER_SIZE || chunk->metadata_at >= chunk->size)
		jfr_fault(chunk, "its metadata lies outside its chunk");
	return jfr_chunk_check(chunk, in, error);
}

bool jfr_chunk_claim(struct jfr_chunk *chunk, struct jfr_input *input, struct error *error)
{
	struct input *in = input->in;
	struct buffer *bytes = &chunk->bytes;

	jfr_types_release(&chunk->types);
	bytes->len = 0;
	*chunk = (struct jfr_chunk){ *bytes, .offset = input->offset };
	if (in->seekable ? !read_file(chunk, in, lesser(JFR_HEADER_SIZE, in->size - chunk->offset),
				      error) :
			   !read_stream(bytes, in, JFR_HEADER_SIZE, error))
		return false;
	if (!bytes->len)
		return true;

	bool has_magic = !memcmp(bytes->ptr, JFR_MAGIC.ptr, lesser(bytes->len, JFR_MAGIC.len));

	/* What follows an unfinished chunk is the part of it that its header does not count yet. */
	if (!has_magic && !input->unfinished) {
		jfr_fault(chunk, "a chunk does not start with FLR");
		return jfr_chunk_check(chunk, in, error);
	}
	if (!has_magic || bytes->len < JFR_HEADER_SIZE)
		return cut_short(in, error);
	take_header(chunk, input);
	if (!check_header(chunk, in, error) ||
	    (!in->seekable && !read_stream(bytes, in, chunk->size, error)))
		return false;
	return chunk->size <= (in->seekable ? in->size - chunk->offset : bytes->len) ||
	       cut_short(in, error);
}

bool jfr_chunk_load(struct jfr_chunk *chunk, const struct input *in, struct error *error)
{
	if (in->seekable && !read_file(chunk, in, chunk->size, error))
		return false;

	struct cursor cursor = jfr_cursor_at(chunk, chunk->metadata_at);
	struct jfr_event event;

	chunk->allowance = allowance_for(chunk->size);
	jfr_fault(chunk, jfr_next_event(&cursor, &event) && event.type_id == JFR_METADATA_EVENT ?
				 jfr_types_read(&chunk->types, event.fields.rest) :
				 "its metadata is not where its header says");
	/* JDK 9 and 10 have other names for all of their events and types. */
	if (jfr_type_named(&chunk->types, "com.oracle.jdk.ExecutionSample"))
		return refuse_version(chunk, in, error);
	chunk->strings = jfr_type_named(&chunk->types, "java.lang.String");
	return jfr_chunk_check(chunk, in, error);
}

void jfr_chunk_release(struct jfr_chunk *chunk)
{
	jfr_types_release(&chunk->types);
	buffer_release(&chunk->bytes);
}
