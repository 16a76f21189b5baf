/* pprof.c - the row for pprof's profile.proto. */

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
	.release = pprof_release,
	.write = pprof_write,
	.suffixes = ".pb .pprof",
	.wants = WANTS_PLACES | WANTS_ADDRESSES | WANTS_LABELS | WANTS_ALL_METRICS,
};
