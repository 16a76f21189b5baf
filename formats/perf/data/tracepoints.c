/* libtraceevent would also compile each tracepoint's print format, a C expression that we have no
 * use for and that comes from an untrusted file. All that we need are the lines of this shape:
 *
 *	ID: 512
 *		field:size_t bytes_alloc;	offset:32;	size:8;	signed:0;
 */
#include "formats/perf/data/tracepoints.h"

#include <inttypes.h>

#include "common/base/arena.h"

#define IDS 65536 /* The kernel gives them 16 bits. */
#define WANTED_MAX 16 /* Of one tracepoint's fields. */

/* The bits of sched:sched_switch's prev_state. */
#define STATE_NOT_RUNNABLE 0xff
#define STATE_DEAD 0x30

struct field {
	struct span name;
	uint64_t offset, size, is_signed;
};

struct tracepoint {
	struct field fields[WANTED_MAX];
	size_t count;
};

struct tracepoints {
	struct tracepoint *by_id[IDS]; /* NULL where no field is wanted. */
	struct arena memory;
};

static bool is_wanted(const struct perf_options *options, struct span name)
{
	if (options->off_cpu)
		return span_is(name, "prev_state") || span_is(name, "next_pid");
	for (struct span formula = span_of(options->weight); formula.len > 0;)
		for (struct span product = span_split(&formula, ','); product.len > 0;)
			if (span_equal(span_split(&product, '*'), name))
				return true;
	return false;
}

static bool take_number(struct span *line, const char *label, uint64_t *value)
{
	struct span part = span_trim(span_split(line, ';'));

	return span_strip_prefix(&part, label) && span_to_decimal(part, value);
}

/* Fails for what is not a number, such as a string. */
static bool parse_field(struct span line, struct field *field)
{
	struct span declaration = span_split(&line, ';');

	field->name = span_last_word(declaration);
	return !span_has(declaration, '[') && take_number(&line, "offset:", &field->offset) &&
	       take_number(&line, "size:", &field->size) &&
	       take_number(&line, "signed:", &field->is_signed) &&
	       (field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8);
}

static void add_field(struct tracepoints *tracepoints, uint64_t id, struct field field)
{
	struct tracepoint *tracepoint = tracepoints->by_id[id];

	if (!tracepoint) {
		tracepoint = tracepoints->by_id[id] = arena_alloc(&tracepoints->memory,
								  sizeof(*tracepoint));
		tracepoint->count = 0;
	}
	if (tracepoint->count < WANTED_MAX)
		tracepoint->fields[tracepoint->count++] = field;
}

struct tracepoints *tracepoints_new(struct span formats, const struct perf_options *options)
{
	if (!options->weight && !options->off_cpu)
		return NULL;

	struct tracepoints *tracepoints = alloc_zeroed(1, sizeof(*tracepoints));
	uint64_t id = IDS;
	struct field field;

	while (formats.len > 0) {
		struct span line = span_split(&formats, '\n');

		if (span_strip_prefix(&line, "ID: ") && !span_to_decimal(line, &id))
			id = IDS;
		if (id < IDS && span_strip_prefix(&line, "\tfield:") && parse_field(line, &field) &&
		    is_wanted(options, field.name))
			add_field(tracepoints, id, field);
	}
	return tracepoints;
}

void tracepoints_free(struct tracepoints *tracepoints)
{
	if (tracepoints)
		arena_release(&tracepoints->memory);
	free(tracepoints);
}

static uint64_t read_unsigned(const char *bytes, size_t size)
{
	union {
		uint8_t u8;
		uint16_t u16;
		uint32_t u32;
		uint64_t u64;
	} value;

	memcpy(&value, bytes, size);
	return size == 1 ? value.u8 : size == 2 ? value.u16 : size == 4 ? value.u32 : value.u64;
}

static void describe(const struct field *field, const char *bytes, struct buffer *text)
{
	uint64_t value = read_unsigned(bytes, field->size),
		 sign = (uint64_t)1 << (8 * field->size - 1);

	buffer_add_byte(text, ' ');
	buffer_add(text, field->name);
	if (span_is(field->name, "prev_state"))
		buffer_add_string(text, value & STATE_DEAD	   ? "=X" :
					value & STATE_NOT_RUNNABLE ? "=S" :
								     "=R");
	else if (field->is_signed && value & sign)
		buffer_printf(text, "=-%" PRIu64, 2 * sign - value);
	else
		buffer_printf(text, "=%" PRIu64, value);
}

void tracepoints_describe(const struct tracepoints *tracepoints, uint64_t id, struct span fields,
			  struct buffer *text)
{
	const struct tracepoint *tracepoint = tracepoints && id < IDS ? tracepoints->by_id[id] :
									NULL;

	for (size_t i = 0; tracepoint && i < tracepoint->count; i++) {
		const struct field *field = &tracepoint->fields[i];

		if (field->offset <= fields.len && field->size <= fields.len - field->offset)
			describe(field, fields.ptr + field->offset, text);
	}
}
