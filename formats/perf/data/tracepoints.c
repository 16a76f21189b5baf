/* libtraceevent would also compile each tracepoint's print format, a C expression that we have no
 * use for and that comes from an untrusted file. All that we need are the lines of this shape:
 *
 *	ID: 512
 *		field:size_t bytes_alloc;	offset:32;	size:8;	signed:0;
 */
#include "formats/perf/data/tracepoints.h"

#include "common/base/alloc.h"

#define FIELDS_MAX 256 /* Of one tracepoint. */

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

struct dict tracepoints_read(struct span descriptions)
{
	struct dict tracepoints = { 0 };
	struct field_layout *layout = NULL;
	struct field field;
	uint64_t id;

	while (descriptions.len > 0) {
		struct span line = span_split(&descriptions, '\n');

		if (span_strip_prefix(&line, "ID: ") && span_to_decimal(line, &id))
			layout = dict_add(&tracepoints, DICT_KEY(id), sizeof(*layout));
		if (layout && layout->count < FIELDS_MAX && span_strip_prefix(&line, "\tfield:") &&
		    parse_field(line, &field)) {
			ARRAY_RESERVE(layout->items, layout->capacity, layout->count + 1);
			layout->items[layout->count++] = field;
		}
	}
	return tracepoints;
}

void tracepoints_release(struct dict *tracepoints)
{
	for (size_t i = 0; i < tracepoints->count; i++)
		free(((struct field_layout *)tracepoints->items[i])->items);
	dict_release(tracepoints);
}

const struct field_layout *tracepoints_layout(const struct dict *tracepoints, uint64_t id)
{
	static const struct field_layout empty;
	const struct field_layout *layout = dict_find(tracepoints, DICT_KEY(id));

	return layout ? layout : &empty;
}
