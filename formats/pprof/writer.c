#include "formats/pprof/writer.h"

#include <unistd.h>

#include "common/tables/id-map.h"
#include "formats/pprof/columns.h"
#include "formats/pprof/schema.h"
#include "formats/pprof/wire.h"

struct writer {
	struct output *out;
	const struct profile *profile;
	struct pprof_columns columns;
	uint32_t *location_ids; /* By frame; 0 until it is written. */
	uint32_t location_count;
	struct intern strings;
	struct id_map mappings, functions; /* By the strings that tell them apart. */
	struct buffer message, inner, locations;
	weight_t *weights; /* Of the stack at hand, by column. */
};

static uint64_t string_id(struct writer *writer, struct span text)
{
	return text.len ? intern_add(&writer->strings, text) : 0;
}

static void emit(struct writer *writer, unsigned field)
{
	wire_move(&writer->out->pending, field, &writer->message);
	output_added(writer->out);
}

/* It says that it has its functions, or pprof would look for the file to name them. */
static uint64_t mapping_id(struct writer *writer, struct span module)
{
	size_t known = writer->mappings.count;
	uint64_t file = string_id(writer, module), id = 1 + id_map_add(&writer->mappings, file);

	if (id > known) {
		wire_add_number(&writer->message, PPROF_ID, id);
		wire_add_number(&writer->message, MAPPING_FILE, file);
		wire_add_number(&writer->message, MAPPING_HAS_FUNCTIONS, true);
		emit(writer, PPROF_MAPPING);
	}
	return id;
}

/* It has no system name, since pprof would cut the templates and arguments out of that. */
static uint64_t function_id(struct writer *writer, struct span name_text, struct span file_text)
{
	size_t known = writer->functions.count;
	uint64_t name = string_id(writer, name_text), file = string_id(writer, file_text);
	uint64_t id = 1 + id_map_add(&writer->functions, name << 32 | file);

	if (id > known) {
		wire_add_number(&writer->message, PPROF_ID, id);
		wire_add_number(&writer->message, FUNCTION_NAME, name);
		wire_add_number(&writer->message, FUNCTION_FILE, file);
		emit(writer, PPROF_FUNCTION);
	}
	return id;
}

/* pprof has no kinds of frames, so a mark such as _[k] stays in the name. */
static uint64_t location_id(struct writer *writer, uint32_t frame_id)
{
	uint32_t *id = &writer->location_ids[frame_id];

	if (*id)
		return *id;

	struct span spelling = profile_text(writer->profile, frame_id);
	struct frame frame = frame_of(spelling);
	uint64_t mapping = frame.module.len ? mapping_id(writer, frame.module) : 0;
	uint64_t function = function_id(writer, frame_without_place(spelling), frame.file);

	*id = ++writer->location_count;
	wire_add_number(&writer->message, PPROF_ID, *id);
	wire_add_number(&writer->message, LOCATION_MAPPING, mapping);
	wire_add_number(&writer->inner, LINE_FUNCTION, function);
	wire_add_number(&writer->inner, LINE_NUMBER, frame.line);
	wire_move(&writer->message, LOCATION_LINE, &writer->inner);
	emit(writer, PPROF_LOCATION);
	return *id;
}

static void add_base_label(struct writer *writer)
{
	wire_add_number(&writer->inner, LABEL_KEY, string_id(writer, SPAN(PPROF_BASE_LABEL)));
	wire_add_number(&writer->inner, LABEL_TEXT, string_id(writer, SPAN("true")));
	wire_move(&writer->message, SAMPLE_LABEL, &writer->inner);
}

/* Takes what one sample can hold off the weights, and says whether any is left: pprof's values are
 * signed, so the largest counts need several samples. */
static bool write_sample(struct writer *writer, bool is_base)
{
	bool is_more = false;

	for (size_t i = 0; i < writer->columns.count; i++) {
		const struct pprof_column *column = &writer->columns.items[i];
		uint64_t whole = pprof_column_value(column, writer->weights[i]);
		uint64_t value = whole < INT64_MAX ? whole : INT64_MAX;

		wire_add_varint(&writer->inner, is_base ? -value : value);
		writer->weights[i] = (whole - value) * column->step;
		is_more |= whole > value;
	}
	wire_add_bytes(&writer->message, SAMPLE_LOCATIONS, buffer_span(&writer->locations));
	wire_move(&writer->message, SAMPLE_VALUES, &writer->inner);
	if (is_base)
		add_base_label(writer);
	emit(writer, PPROF_SAMPLE);
	return is_more;
}

/* They have the same frames. A difference is written as `pprof -diff_base` would. */
static void write_stacks(struct writer *writer, struct stack *const *stacks, size_t count)
{
	writer->locations.len = 0;
	for (size_t i = stacks[0]->depth; i-- > 0;)
		wire_add_varint(&writer->locations, location_id(writer, stacks[0]->frames[i]));
	for (int is_base = 0; is_base <= writer->profile->differential; is_base++) {
		for (size_t i = 0; i < count; i++)
			writer->weights[pprof_column_of(&writer->columns, stacks[i])] +=
				is_base ? stacks[i]->before : stacks[i]->weight;
		while (write_sample(writer, is_base))
			continue;
	}
}

/* Not profile_sort(), which would merge the metrics, and leave out those that are set aside. */
static int by_frames(const void *left, const void *right, void *profile)
{
	const struct stack *a = *(struct stack *const *)left, *b = *(struct stack *const *)right;

	for (size_t i = 0; i < a->depth && i < b->depth; i++)
		if (a->frames[i] != b->frames[i])
			return span_compare(profile_text(profile, a->frames[i]),
					    profile_text(profile, b->frames[i]));
	return ORDER(a->depth, b->depth);
}

static void write_samples(struct writer *writer, struct profile *profile)
{
	size_t count = profile->count + profile->aside_count;
	struct stack **stacks = alloc_resize(NULL, count, sizeof(*stacks));

	for (size_t i = 0; i < count; i++)
		stacks[i] = i < profile->count ? profile->stacks[i] :
						 profile->aside[i - profile->count];
	qsort_r(stacks, count, sizeof(*stacks), by_frames, profile);
	for (size_t start = 0, end = 0; start < count && !writer->out->failure; start = end) {
		while (end < count && by_frames(&stacks[start], &stacks[end], profile) == 0)
			end++;
		write_stacks(writer, stacks + start, end - start);
	}
	free(stacks);
}

static void write_types(struct writer *writer)
{
	uint64_t name = 0;

	for (size_t i = 0; i < writer->columns.count; i++) {
		const struct pprof_column *column = &writer->columns.items[i];

		name = string_id(writer, span_of(column->type));
		wire_add_number(&writer->message, TYPE_NAME, name);
		wire_add_number(&writer->message, TYPE_UNIT,
				string_id(writer, span_of(column->unit)));
		emit(writer, PPROF_SAMPLE_TYPE);
	}
	wire_add_number(&writer->out->pending, PPROF_DEFAULT_TYPE, name);
}

static void write_profile(struct writer *writer, struct profile *profile)
{
	writer->location_ids = alloc_zeroed(profile->names.count, sizeof(*writer->location_ids));
	writer->weights = alloc_zeroed(writer->columns.count, sizeof(*writer->weights));
	intern_add(&writer->strings, SPAN(""));
	if (!span_ends(span_of(writer->out->name), ".pb"))
		output_compress(writer->out);
	write_types(writer);
	write_samples(writer, profile);
	if (!writer->mappings.count)
		mapping_id(writer, SPAN(""));
	for (size_t i = 0; i < writer->strings.count; i++) {
		buffer_add(&writer->message, writer->strings.texts[i]);
		emit(writer, PPROF_STRING);
	}
}

bool pprof_write(struct output *out, struct profile *profile, unsigned threads, struct error *error)
{
	struct writer writer = { .out = out, .profile = profile };

	if (isatty(out->fd))
		return error_set(error, "a pprof profile is binary; write it with -o FILE.pb.gz");

	bool ok = pprof_columns_plan(&writer.columns, profile, error);

	if (ok)
		write_profile(&writer, profile);
	pprof_columns_release(&writer.columns);
	intern_release(&writer.strings);
	id_map_release(&writer.mappings);
	id_map_release(&writer.functions);
	buffer_release(&writer.message);
	buffer_release(&writer.inner);
	buffer_release(&writer.locations);
	free(writer.location_ids);
	free(writer.weights);
	return ok;
}
