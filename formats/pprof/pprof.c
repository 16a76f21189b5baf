/* pprof.c - the rows for pprof's profile.proto, and for the formats that came before it. */

#include "formats/pprof/reader.h"
#include "formats/pprof/schema.h"
#include "formats/pprof/wire.h"
#include "formats/pprof/writer.h"

static bool is_message(struct span bytes, uint64_t last_field, bool only_varints)
{
	struct cursor cursor = cursor_over(bytes);

	for (struct wire_field field; wire_next(&cursor, &field);)
		if (field.number > last_field ||
		    (field.type != WIRE_VARINT && (only_varints || field.type != WIRE_BYTES)))
			return false;
	return bytes.len && !cursor.overrun;
}

/* Each of these has a control byte in its tags, or a NUL, so text is never taken for one. */
static bool is_telling(const struct wire_field *field)
{
	switch (field->number) {
	case PPROF_SAMPLE_TYPE:
	case PPROF_PERIOD_TYPE:
		return is_message(field->bytes, TYPE_UNIT, true);
	case PPROF_SAMPLE:
		return is_message(field->bytes, SAMPLE_LABEL, false);
	case PPROF_MAPPING:
	case PPROF_LOCATION:
	case PPROF_FUNCTION:
		return span_starts(field->bytes, "\x08") &&
		       is_message(field->bytes, PPROF_FIELDS, false);
	default:
		return field->number == PPROF_STRING && !field->bytes.len;
	}
}

/* There is no magic number. It takes two fields that look right, or one and no wrong one. */
static enum fit probe(struct span head)
{
	struct cursor cursor = cursor_over(head);
	struct wire_field field = { 0 };
	unsigned telling = 0;

	while (telling < 2 && wire_next(&cursor, &field)) {
		if (field.number > 2 * PPROF_FIELDS ||
		    (field.number <= PPROF_STRING && field.type != WIRE_BYTES))
			return FIT_NONE;
		telling += field.type == WIRE_BYTES && is_telling(&field);
	}
	if (telling == 2)
		return FIT_CERTAIN;
	return telling && field.type != WIRE_INVALID ? FIT_LIKELY : FIT_NONE;
}

const struct format pprof_format = {
	.names = "pprof",
	.description = "a pprof profile",
	.probe = probe,
	.read = pprof_read,
	.wanted = "sample",
	.state_size = sizeof(struct pprof_state),
	.finish = pprof_finish,
	.write = pprof_write,
	.suffixes = ".pb .pprof",
	.wants = WANTS_PLACES | WANTS_ADDRESSES | WANTS_LABELS | WANTS_ALL_METRICS,
};

static enum fit probe_legacy(struct span head)
{
	static const char *const titles[] = {
		"heap_v2/", "--- heapz ", "--- contentionz ", "--- contention:\n", "--- mutex:\n",
	};
	static const uint64_t cpu_header[] = { 0, 3 };
	struct span line = span_before(head, span_find(head, '\n'));

	for (size_t i = 0; i < COUNT_OF(titles); i++)
		if (span_starts(head, titles[i]))
			return FIT_CERTAIN;
	if (span_starts(line, "heap profile: ") && span_contains(line, "] @ "))
		return FIT_CERTAIN;
	return head.len > sizeof(cpu_header) && !memcmp(head.ptr, cpu_header, sizeof(cpu_header)) ?
		       FIT_CERTAIN :
		       FIT_NONE;
}

const struct format legacy_pprof_format = {
	.names = "legacy-pprof",
	.description = "a legacy pprof profile, as gperftools and jemalloc write",
	.advice = "convert it with 'pprof -proto PROGRAM FILE'",
	.probe = probe_legacy,
};
