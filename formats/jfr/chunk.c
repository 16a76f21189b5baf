#include "formats/jfr/chunk.h"

#include <endian.h>

#define MOST_BYTES ((uint64_t)1 << 31)
#define READ_SIZE ((size_t)4 << 20)

struct header {
	unsigned major, minor;
	uint64_t size, metadata_at, ticks_per_second;
};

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
static bool fill(struct buffer *bytes, struct input *in, uint64_t size, struct error *error)
{
	for (size_t got = 1; got && bytes->len < size; bytes->len += got) {
		size_t step = size - bytes->len < READ_SIZE ? size - bytes->len : READ_SIZE;

		if (!input_read(in, buffer_reserve(bytes, step), step, &got, error) ||
		    !input_check_growth(in, error))
			return false;
	}
	return true;
}

static bool cut_short(const struct input *in, struct error *error)
{
	return error_set(error, "%s: the JFR recording is cut short", in->name);
}

static struct header take_header(struct jfr_chunk *chunk)
{
	struct cursor cursor = jfr_cursor_at(chunk, sizeof(JFR_MAGIC) - 1);
	uint32_t version = be32toh(take_u32(&cursor));
	struct header header = { .major = version >> 16, .minor = version & 0xffff };

	header.size = be64toh(take_u64(&cursor));
	take_u64(&cursor); /* The last checkpoint, which a walk over the events finds too. */
	header.metadata_at = be64toh(take_u64(&cursor));
	chunk->start_time = be64toh(take_u64(&cursor));
	take_u64(&cursor); /* The duration. */
	chunk->start_ticks = be64toh(take_u64(&cursor));
	header.ticks_per_second = be64toh(take_u64(&cursor));
	chunk->tick = header.ticks_per_second ? 1e9 / (double)header.ticks_per_second : 1;
	chunk->unfinished = jfr_take_byte(&cursor);
	return header;
}

static bool refuse_version(const struct header *header, const struct input *in, struct error *error)
{
	return error_set(error,
			 "%s is version %u.%u of JFR; we read that of OpenJDK 8 and later, and not "
			 "that of Oracle's JDK 7 to 10",
			 in->name, header->major, header->minor);
}

static bool check_header(const struct header *header, const struct input *in, struct error *error)
{
	if (header->major < 1 || header->major > 2)
		return refuse_version(header, in, error);
	if (!header->metadata_at)
		return error_set(error,
				 "%s: the JFR recording is cut short: it was never stopped or "
				 "dumped, so the names of its frames were not written",
				 in->name);
	return header->size <= MOST_BYTES ||
	       error_set(error, "%s: a chunk of the JFR recording is past the limit of 2 GiB",
			 in->name);
}

static const char *read_metadata(struct jfr_chunk *chunk, const struct header *header)
{
	struct jfr_event event;

	if (header->metadata_at < JFR_HEADER_SIZE || header->metadata_at >= header->size)
		return "its metadata lies outside its chunk";

	struct cursor cursor = jfr_cursor_at(chunk, header->metadata_at);

	if (!jfr_next_event(&cursor, &event) || event.type_id != JFR_METADATA_EVENT)
		return "its metadata is not where its header says";
	return jfr_types_read(&chunk->types, event.fields.rest);
}

static bool starts_like_chunk(struct span bytes)
{
	return !memcmp(bytes.ptr, JFR_MAGIC, bytes.len < 4 ? bytes.len : 4);
}

bool jfr_chunk_read(struct jfr_chunk *chunk, struct input *in, struct error *error)
{
	jfr_types_release(&chunk->types);
	chunk->bytes.len = 0;
	if (!fill(&chunk->bytes, in, JFR_HEADER_SIZE, error))
		return false;
	if (!chunk->bytes.len)
		return true;
	/* What follows an unfinished chunk is the part of it that its header does not count yet. */
	if (!starts_like_chunk(buffer_span(&chunk->bytes)) && !chunk->unfinished)
		jfr_fault(chunk, "a chunk does not start with FLR");
	if (!jfr_chunk_check(chunk, in, error))
		return false;
	if (chunk->bytes.len < JFR_HEADER_SIZE || !starts_like_chunk(buffer_span(&chunk->bytes)))
		return cut_short(in, error);

	struct header header = take_header(chunk);

	if (!check_header(&header, in, error) || !fill(&chunk->bytes, in, header.size, error))
		return false;
	if (chunk->bytes.len < header.size)
		return cut_short(in, error);
	chunk->allowance = allowance_for(chunk->bytes.len);
	jfr_fault(chunk, read_metadata(chunk, &header));
	/* JDK 9 and 10 have other names for all of their events and types. */
	if (jfr_type_named(&chunk->types, "com.oracle.jdk.ExecutionSample"))
		return refuse_version(&header, in, error);
	chunk->strings = jfr_type_named(&chunk->types, "java.lang.String");
	return jfr_chunk_check(chunk, in, error);
}

void jfr_chunk_release(struct jfr_chunk *chunk)
{
	jfr_types_release(&chunk->types);
	buffer_release(&chunk->bytes);
}
