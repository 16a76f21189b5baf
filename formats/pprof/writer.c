#include "formats/pprof/writer.h"

#include <unistd.h>

#include "common/model/view/samples.h"
#include "common/model/view/sort.h"
#include "common/tables/dict.h"
#include "formats/pprof/columns.h"
#include "formats/pprof/schema.h"
#include "formats/pprof/wire.h"

/* What a stack weighs under one set of labels, in one metric and on one side. */
struct share {
	uint32_t labels, metric;
	bool is_before;
	weight_t weight;
	uint64_t time, length; /* Both 0 unless times are written. */
};

struct writer {
	struct output *out;
	const struct view *view;
	const struct profile *profile;
	struct pprof_columns columns;
	uint32_t *location_ids; /* By location; 0 until it is written. */
	struct intern strings, mappings, functions, locations; /* The last three by their bytes. */
	struct buffer message, inner, stack;
	LIST_OF(struct share) shares; /* Of the stacks in hand. */
	struct value {
		weight_t plus, minus;
	} * values; /* Of the sample in hand, by column. */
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

/* Writes the fields as an entry of the table, unless it has an equal one. Uses them up. */
static uint64_t entry_id(struct writer *writer, struct intern *table, unsigned field,
			 struct buffer fields)
{
	size_t known = table->count;
	uint64_t id = 1 + intern_add(table, buffer_span(&fields));

	if (id > known) {
		wire_add_number(&writer->message, PPROF_ID, id);
		buffer_add(&writer->message, buffer_span(&fields));
		emit(writer, field);
	}
	buffer_release(&fields);
	return id;
}

/* A mapping that the input did not describe says that it has its functions, or pprof would look for
 * the file to name them. */
static uint64_t mapping_id(struct writer *writer, struct frame frame)
{
	struct segment mapping = frame.mapping ?
					 *frame.mapping :
					 (struct segment){ .resolved = SEGMENT_HAS_FUNCTIONS };
	struct buffer fields = { 0 };

	wire_add_number(&fields, MAPPING_START, mapping.start);
	wire_add_number(&fields, MAPPING_LIMIT, mapping.limit);
	wire_add_number(&fields, MAPPING_OFFSET, mapping.offset);
	wire_add_number(&fields, MAPPING_FILE,
			string_id(writer, mapping.path.len ? mapping.path : frame.module));
	wire_add_number(&fields, MAPPING_BUILD_ID, string_id(writer, mapping.build_id));
	for (unsigned field = MAPPING_HAS_FUNCTIONS; field < MAPPING_FIELDS; field++)
		wire_add_number(&fields, field,
				mapping.resolved >> (field - MAPPING_HAS_FUNCTIONS) & 1);
	return entry_id(writer, &writer->mappings, PPROF_MAPPING, fields);
}

/* pprof has no kinds of frames, so a mark such as _[k] stays in the name. Only the input's own
 * system name is given, since pprof would cut the templates and arguments out of any. */
static uint64_t function_id(struct writer *writer, uint32_t location)
{
	struct frame frame = profile_frame(writer->profile, location);
	struct buffer fields = { 0 };

	if (!(frame.flags & FRAME_IS_NAMELESS))
		wire_add_number(&fields, FUNCTION_NAME,
				string_id(writer, profile_title(writer->profile, location)));
	wire_add_number(&fields, FUNCTION_SYSTEM_NAME, string_id(writer, frame.symbol));
	wire_add_number(&fields, FUNCTION_FILE, string_id(writer, frame.file));
	wire_add_number(&fields, FUNCTION_FIRST_LINE, frame.first_line);
	return entry_id(writer, &writer->functions, PPROF_FUNCTION, fields);
}

/* `calls` are the frames at one address, the outermost first. */
static uint64_t location_id(struct writer *writer, const uint32_t *calls, size_t count)
{
	struct frame frame = profile_frame(writer->profile, calls[0]);
	struct buffer fields = { 0 };

	if (frame.module.len || frame.mapping)
		wire_add_number(&fields, LOCATION_MAPPING, mapping_id(writer, frame));
	wire_add_number(&fields, LOCATION_ADDRESS, frame.address);
	while (count--) {
		frame = profile_frame(writer->profile, calls[count]);
		if (frame.flags & FRAME_HAS_NO_FUNCTION)
			continue;

		uint64_t function = function_id(writer, calls[count]);

		wire_add_number(&writer->inner, LINE_FUNCTION, function);
		wire_add_number(&writer->inner, LINE_NUMBER, frame.line);
		wire_add_number(&writer->inner, LINE_COLUMN, frame.column);
		wire_move(&fields, LOCATION_LINE, &writer->inner);
	}
	wire_add_number(&fields, LOCATION_IS_FOLDED, !!(frame.flags & FRAME_IS_SHARED));
	return entry_id(writer, &writer->locations, PPROF_LOCATION, fields);
}

/* Shaping may have renamed the caller, or put another in its place. */
static bool is_inlined_into(const struct profile *profile, uint32_t callee, uint32_t caller)
{
	return profile_location(profile, callee)->depth ==
		       profile_location(profile, caller)->depth + 1 &&
	       profile_frame(profile, callee).address == profile_frame(profile, caller).address;
}

static void list_locations(struct writer *writer, const struct stack *stack)
{
	const struct profile *profile = writer->profile;
	const uint32_t *frames = stack->frames;

	writer->stack.len = 0;
	for (size_t end = stack->depth, start; end > 0; end = start) {
		uint32_t *known = &writer->location_ids[frames[end - 1]];
		bool is_whole = true;

		for (start = end - 1;
		     start > 0 && is_inlined_into(profile, frames[start], frames[start - 1]);
		     start--)
			is_whole &= profile_location(profile, frames[start])->inlined_into ==
				    frames[start - 1];
		is_whole &= profile_location(profile, frames[start])->depth == 1;

		uint64_t id = is_whole && *known ? *known :
						   location_id(writer, frames + start, end - start);

		*known = is_whole ? (uint32_t)id : *known;
		wire_add_varint(&writer->stack, id);
	}
}

static void add_label(struct writer *writer, struct label label)
{
	/* pprof takes a label of nothing but zeroes for none. */
	if (!label.text.len && !label.number && !label.unit.len)
		label.text = SPAN("0");
	wire_add_number(&writer->inner, LABEL_KEY, string_id(writer, label.key));
	wire_add_number(&writer->inner, LABEL_TEXT, string_id(writer, label.text));
	wire_add_number(&writer->inner, LABEL_NUMBER, (uint64_t)label.number);
	wire_add_number(&writer->inner, LABEL_UNIT, string_id(writer, label.unit));
	wire_move(&writer->message, SAMPLE_LABEL, &writer->inner);
}

/* Takes what one sample can hold off the values, and says whether any is left: pprof's are signed,
 * so the largest counts need several samples. */
static bool write_sample(struct writer *writer, struct share share)
{
	struct label_set labels = profile_labels(writer->profile, share.labels);
	bool is_more = false;

	for (size_t i = 0; i < writer->columns.count; i++) {
		const struct pprof_column *column = &writer->columns.items[i];
		struct value *value = &writer->values[i];
		bool is_negative = value->minus > value->plus;
		uint64_t whole = pprof_column_value(column, is_negative ?
								    value->minus - value->plus :
								    value->plus - value->minus);
		uint64_t part = lesser(whole, INT64_MAX);

		wire_add_varint(&writer->inner, is_negative ? -part : part);
		*value = (struct value){ 0 };
		*(is_negative ? &value->minus : &value->plus) = (whole - part) * column->step;
		is_more |= whole > part;
	}
	wire_add_bytes(&writer->message, SAMPLE_LOCATIONS, buffer_span(&writer->stack));
	wire_move(&writer->message, SAMPLE_VALUES, &writer->inner);
	for (size_t i = 0; i < labels.count; i++)
		add_label(writer, *labels.items[i]);
	if (share.time)
		add_label(writer, label_id(PPROF_TIME_LABEL, (int64_t)share.time));
	if (share.length)
		add_label(writer, label_id(PPROF_LENGTH_LABEL, (int64_t)share.length));
	if (share.is_before)
		add_label(writer, label_text(PPROF_BASE_LABEL, SPAN("true")));
	emit(writer, PPROF_SAMPLE);
	return is_more;
}

static int by_side_labels_and_time(const void *left, const void *right, void *profile)
{
	const struct share *a = left, *b = right;

	if (a->is_before != b->is_before)
		return ORDER(a->is_before, b->is_before);
	if (a->labels != b->labels)
		return labels_compare(profile_labels(profile, a->labels),
				      profile_labels(profile, b->labels));
	return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->length, b->length);
}

/* A difference is written as `pprof -diff_base` would. */
static void write_shares(struct writer *writer)
{
	struct share *shares = writer->shares.items;
	size_t count = writer->shares.count;

	qsort_r(shares, count, sizeof(*shares), by_side_labels_and_time, writer->view->profile);
	for (size_t i = 0; i < count; i++) {
		struct value *value = &writer->values[writer->columns.of_metric[shares[i].metric]];
		bool negates = writer->view->metrics.items[shares[i].metric].negates;

		*(shares[i].is_before != negates ? &value->minus :
						   &value->plus) += shares[i].weight;
		if (i + 1 == count ||
		    by_side_labels_and_time(&shares[i], &shares[i + 1], writer->view->profile))
			while (write_sample(writer, shares[i]))
				continue;
	}
	writer->shares.count = 0;
}

/* Whatever of a stack's weight came with no sample has no labels. */
static void list_shares(struct writer *writer, const struct stack *stack,
			const struct sample_lists *lists)
{
	weight_t rest[] = { stack->weight, stack->before };
	size_t first = lists->first[stack->number];

	for (size_t i = first; i != NO_SAMPLE; i = lists->next[i]) {
		const struct sample *sample = &writer->view->samples.items[i];
		bool is_timed = writer->profile->facts.has_time_labels &&
				sample->time != SAMPLE_NO_TIME;

		LIST_ADD(writer->shares,
			 (struct share){ sample->labels, stack->metric, sample->is_before,
					 sample->weight, is_timed ? sample->time : 0,
					 is_timed ? sample->length : 0 });
		rest[sample->is_before] -= sample->weight;
	}
	for (int is_before = false; is_before <= true; is_before++)
		if (rest[is_before] || (first == NO_SAMPLE && !is_before && !stack->before))
			LIST_ADD(writer->shares,
				 (struct share){ NO_LABELS, stack->metric, is_before,
						 rest[is_before], 0, 0 });
}

static void write_samples(struct writer *writer)
{
	const struct view *view = writer->view;
	struct sample_lists lists = samples_list_by_stack(view);

	for (size_t i = 0; i < view->count && !writer->out->failure; i++) {
		list_shares(writer, view->stacks[i], &lists);
		if (i + 1 < view->count && view_repeats(view, i + 1))
			continue;
		list_locations(writer, view->stacks[i]);
		write_shares(writer);
	}
	sample_lists_release(&lists);
}

static int by_mapping(const void *left, const void *right, void *table)
{
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	int order = ORDER(locations_frame(table, a).mapping->rank,
			  locations_frame(table, b).mapping->rank);

	return order ? order : locations_compare(table, a, b);
}

/* They keep their order, as pprof takes the first for the main program. */
static void write_mappings(struct writer *writer)
{
	struct path used = view_rank_locations(writer->view), firsts = { 0 };
	struct intern seen = { 0 };

	for (size_t i = 0; i < used.depth; i++) {
		const struct segment *mapping =
			profile_frame(writer->profile, used.frames[i]).mapping;

		if (mapping && intern_add(&seen, DICT_KEY(mapping)) == firsts.depth)
			path_push(&firsts, used.frames[i]);
	}
	if (firsts.depth)
		qsort_r(firsts.frames, firsts.depth, sizeof(*firsts.frames), by_mapping,
			&writer->view->profile->locations);
	for (size_t i = 0; i < firsts.depth; i++)
		mapping_id(writer, profile_frame(writer->profile, firsts.frames[i]));
	intern_release(&seen);
	path_release(&firsts);
	path_release(&used);
}

static void write_type(struct writer *writer, unsigned field, const char *name, const char *unit)
{
	wire_add_number(&writer->message, TYPE_NAME, string_id(writer, span_of(name)));
	wire_add_number(&writer->message, TYPE_UNIT, string_id(writer, span_of(unit)));
	emit(writer, field);
}

/* That of the chosen samples, if they all have the same; else 0. */
static uint64_t common_interval(const struct view *view)
{
	uint64_t common = 0;

	for (size_t i = 0; i < view->count; i++) {
		const struct metric *metric = view_metric(view, view->stacks[i]);

		if (metric->chosen && (!metric->interval || (common && common != metric->interval)))
			return 0;
		common = metric->chosen ? metric->interval : common;
	}
	return common;
}

/* Whether a reader would take the inputs' period for what each of the chosen samples lasts. */
static bool is_period_of(const struct writer *writer, const char *chosen_type)
{
	const struct recording_facts *facts = &writer->profile->facts;

	return (!writer->view->unit.name || unit_is(writer->view->unit, "samples")) &&
	       facts->period && strcmp(facts->period_type, chosen_type) == 0 &&
	       unit_named(facts->period_unit).dimension == UNIT_TIME;
}

static void write_period(struct writer *writer, const char *chosen_type)
{
	const struct recording_facts *facts = &writer->profile->facts;
	uint64_t interval = common_interval(writer->view);

	if (facts->period_type && (interval || !is_period_of(writer, chosen_type))) {
		write_type(writer, PPROF_PERIOD_TYPE, facts->period_type, facts->period_unit);
		wire_add_number(&writer->out->pending, PPROF_PERIOD, facts->period);
	} else if (interval) {
		write_type(writer, PPROF_PERIOD_TYPE, chosen_type, "nanoseconds");
		wire_add_number(&writer->out->pending, PPROF_PERIOD, interval);
	} else if (!facts->period_type) {
		wire_add_number(&writer->out->pending, PPROF_PERIOD, facts->period);
	}
}

static void write_header(struct writer *writer)
{
	const struct pprof_columns *columns = &writer->columns;
	const struct recording_facts *facts = &writer->profile->facts;
	struct buffer *out = &writer->out->pending;

	for (size_t i = 0; i < columns->count; i++)
		write_type(writer, PPROF_SAMPLE_TYPE, columns->items[i].type,
			   columns->items[i].unit);
	if (!facts->implies_default || columns->chosen + 1 < columns->count)
		wire_add_number(out, PPROF_DEFAULT_TYPE,
				string_id(writer, span_of(columns->items[columns->chosen].type)));
	write_period(writer, columns->items[columns->chosen].type);
	wire_add_number(out, PPROF_TIME, facts->start);
	wire_add_number(out, PPROF_DURATION, facts->duration);
}

static void write_profile(struct writer *writer)
{
	writer->location_ids = alloc_zeroed(view_locations(writer->view), sizeof(uint32_t));
	writer->values = alloc_zeroed(writer->columns.count, sizeof(*writer->values));
	intern_add(&writer->strings, SPAN(""));
	if (!span_ends(span_of(writer->out->name), ".pb"))
		output_compress(writer->out);
	write_header(writer);
	write_mappings(writer);
	write_samples(writer);
	if (!writer->mappings.count)
		mapping_id(writer, (struct frame){ 0 });
	for (size_t i = 0; i < writer->strings.count; i++) {
		buffer_add(&writer->message, writer->strings.texts[i]);
		emit(writer, PPROF_STRING);
	}
}

bool pprof_write(struct output *out, struct view *view, unsigned threads, struct error *error)
{
	struct writer writer = { .out = out, .view = view, .profile = view->profile };

	if (isatty(out->fd))
		return error_set(error, "a pprof profile is binary; write it with -o FILE.pb.gz");

	bool ok = pprof_columns_plan(&writer.columns, view, error);

	if (ok) {
		view_sort(view, ORDER_BY_LOCATIONS, threads);
		write_profile(&writer);
	}
	pprof_columns_release(&writer.columns);
	intern_release(&writer.strings);
	intern_release(&writer.mappings);
	intern_release(&writer.functions);
	intern_release(&writer.locations);
	buffer_release(&writer.message);
	buffer_release(&writer.inner);
	buffer_release(&writer.stack);
	free(writer.location_ids);
	free(writer.shares.items);
	free(writer.values);
	return ok;
}
