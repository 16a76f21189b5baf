#include "formats/pprof/reader.h"

#include <math.h>

#include "common/base/limits.h"
#include "formats/collector.h"
#include "formats/pprof/locations.h"
#include "formats/pprof/units.h"

struct sample_type {
	uint32_t metric;
	weight_t step;
	int64_t value; /* In the sample at hand. */
};

/* What is known of the sample at hand, besides its frames and values. */
struct facts {
	size_t values, unnamed_frames;
	uint64_t thread_name; /* The index of a string. */
	int64_t tid;
};

struct reader {
	struct load *load;
	struct pprof_state *state;
	struct pprof_file file;
	struct pprof_locations locations;
	struct collector collector;
	struct sample_type types[PPROF_MOST_TYPES];
	size_t type_count, default_type;
	struct facts previous;
};

/* Labels have no standard. These are the keys that profilers are known to use. */
static const char *const thread_name_keys[] = {
	"thread", "thread name", "thread_name", "thread.name", "threadName", "thread_comm", NULL,
};
static const char *const tid_keys[] = { "tid", "thread id", "thread_id", "thread.id", NULL };
static const char *const time_keys[] = { "timestamp_ns", "end_timestamp_ns", NULL };

static bool is_among(struct span key, const char *const *keys)
{
	while (*keys && !span_is(key, *keys))
		keys++;
	return *keys;
}

/* The default is the one that the file names, or else the last. */
static bool read_types(struct reader *reader)
{
	struct pprof_file *file = &reader->file;
	struct metrics *metrics = &reader->load->metrics;
	struct span preferred = pprof_string(file, file->numbers[PPROF_DEFAULT_TYPE]);
	struct intern names = { 0 };
	struct buffer unique = { 0 };

	reader->type_count = file->tables[PPROF_SAMPLE_TYPE].count;
	reader->default_type = reader->type_count - 1;
	for (size_t i = 0; i < reader->type_count; i++) {
		struct sample_type *type = &reader->types[i];
		uint64_t fields[TYPE_FIELDS];

		pprof_numbers(file, pprof_entry(file, PPROF_SAMPLE_TYPE, i), fields, TYPE_FIELDS);

		struct span name = pprof_string(file, fields[TYPE_NAME]);
		struct span unit = pprof_unit_of(name, pprof_string(file, fields[TYPE_UNIT]),
						 &type->step);

		unique.len = 0;
		buffer_printf(&unique, "%.*s", SPAN_ARG(name));
		while (intern_add(&names, buffer_span(&unique)) < i)
			buffer_printf(&unique, "#%zu", i);
		if (preferred.len && span_equal(buffer_span(&unique), preferred))
			reader->default_type = i;
		type->metric = metrics_add(metrics, buffer_span(&unique), unit);
	}
	if (reader->type_count)
		metrics_prefer(metrics, reader->types[reader->default_type].metric);
	intern_release(&names);
	buffer_release(&unique);
	return !file->failed;
}

static void read_frames(struct reader *reader, struct cursor *list, struct facts *facts)
{
	const struct id_map *ids = &reader->file.tables[PPROF_LOCATION].ids;
	const struct pprof_locations *locations = &reader->locations;
	struct path *path = &reader->collector.path;
	uint32_t index;

	while (list->rest.len && path->depth <= LIMIT_DEPTH) {
		if (!id_map_find(ids, take_varint(list), &index)) {
			pprof_lacks(&reader->file, "location");
			return;
		}

		struct pprof_location location = locations->items[index];

		for (size_t i = 0; i < location.depth; i++)
			path_push(path, locations->frames.frames[location.start + i]);
		facts->unnamed_frames += location.unnamed;
	}
}

static void read_values(struct reader *reader, struct cursor *list, struct facts *facts)
{
	for (; list->rest.len; facts->values++)
		reader->types[facts->values % PPROF_MOST_TYPES].value = (int64_t)take_varint(list);
}

static void read_label(struct reader *reader, struct span message, struct facts *facts)
{
	uint64_t fields[LABEL_FIELDS];

	pprof_numbers(&reader->file, message, fields, LABEL_FIELDS);

	struct span key = pprof_string(&reader->file, fields[LABEL_KEY]);
	struct span text = pprof_string(&reader->file, fields[LABEL_TEXT]);
	uint64_t number = fields[LABEL_NUMBER];

	if (span_is(key, PPROF_BASE_LABEL))
		reader->state->has_base = true;
	else if (is_among(key, time_keys))
		reader->collector.time = number;
	else if (is_among(key, thread_name_keys) && text.len)
		facts->thread_name = fields[LABEL_TEXT];
	else if (is_among(key, tid_keys) && (!text.len || (pprof_spend(&reader->file, text.len) &&
							   span_to_decimal(text, &number))))
		facts->tid = (int64_t)number;
}

static void enter_thread(struct reader *reader, struct facts facts)
{
	struct span name = pprof_string(&reader->file, facts.thread_name);

	if (facts.thread_name == reader->previous.thread_name && facts.tid == reader->previous.tid)
		return;
	pprof_spend(&reader->file, name.len);
	collector_name_thread(&reader->collector, name, facts.tid);
	reader->previous = facts;
}

/* Where there are several sample types, a 0 only fills its column. */
static bool add_values(struct reader *reader)
{
	struct collector *collector = &reader->collector;
	const struct sample_type *end = reader->types + reader->type_count;
	bool ok = true;

	for (const struct sample_type *type = reader->types; ok && type < end; type++) {
		uint64_t size = type->value < 0 ? -(uint64_t)type->value : (uint64_t)type->value;

		if ((size || reader->type_count == 1) &&
		    metrics_need(&reader->load->metrics, type->metric))
			ok = pprof_spend(&reader->file, collector->path.depth) &&
			     (type->value < 0 ? collector_add_before : collector_add)(
				     collector, type->metric, size * type->step,
				     reader->file.error);
	}
	return ok;
}

static bool read_sample(struct reader *reader, struct span message)
{
	struct pprof_file *file = &reader->file;
	struct path *path = &reader->collector.path;
	struct cursor cursor = cursor_over(message);
	struct facts facts = { .tid = -1 };

	path->depth = 0;
	reader->collector.time = SAMPLE_NO_TIME;
	for (struct wire_field field; wire_next(&cursor, &field);) {
		struct cursor list = cursor_over(field.bytes);

		if (field.number == SAMPLE_LOCATIONS)
			read_frames(reader, &list, &facts);
		else if (field.number == SAMPLE_VALUES)
			read_values(reader, &list, &facts);
		else if (field.number == SAMPLE_LABEL)
			read_label(reader, field.bytes, &facts);
		cursor.overrun |= list.overrun;
	}
	if (cursor.overrun)
		return pprof_corrupt(file, "a field runs past the end of its sample");
	if (facts.values != reader->type_count || !facts.values)
		return pprof_corrupt(file, "a sample does not have one value for each sample type");
	if (path->depth > LIMIT_DEPTH)
		return error_set(file->error, LIMIT_DEPTH_MESSAGE);

	double weight = fabs((double)reader->types[reader->default_type].value);

	reader->state->frames += weight * (double)path->depth;
	reader->state->unnamed_frames += weight * (double)facts.unnamed_frames;
	pprof_spend(file, path->depth);
	path_reverse(path, 0);
	pprof_locations_prune(&reader->locations, path);
	enter_thread(reader, facts);
	return !file->failed && add_values(reader);
}

static bool read_samples(struct reader *reader)
{
	struct cursor cursor = cursor_over(buffer_span(&reader->file.bytes));
	bool ok = true;

	collector_open(&reader->collector, reader->load);
	for (struct wire_field field; ok && wire_next(&cursor, &field);)
		ok = field.number != PPROF_SAMPLE || read_sample(reader, field.bytes);
	collector_close(&reader->collector);
	return ok;
}

bool pprof_read(struct load *load, struct input *in, struct error *error)
{
	struct reader reader = { .load = load, .state = load->state, .previous.tid = -1 };
	bool ok = pprof_file_read(&reader.file, in, error) && read_types(&reader) &&
		  pprof_locations_name(&reader.locations, &reader.file, load->profile) &&
		  read_samples(&reader);

	pprof_locations_release(&reader.locations);
	pprof_file_release(&reader.file);
	return ok;
}

static bool subtract_negative(void *left_out, struct stack *stack)
{
	weight_t negative = stack->before;

	stack->before = 0;
	if (negative > stack->weight) {
		++*(size_t *)left_out;
		return false;
	}
	stack->weight -= negative;
	return stack->weight || !negative;
}

/* Negative values were added as weights before, which is what they are in a marked difference. */
static void settle_negative(struct load *load)
{
	size_t left_out = 0;

	load->profile->samples.count = 0; /* The log has only the positive ones. */
	profile_filter(load->profile, subtract_negative, &left_out);
	if (left_out)
		report_remark(load->report,
			      "left out %zu %s a negative value, which has no width; to see what "
			      "shrank, give difffolded the two profiles",
			      left_out, left_out == 1 ? "stack with" : "stacks with");
}

bool pprof_finish(struct load *load, struct error *error)
{
	const struct pprof_state *state = load->state;

	load->profile->differential = state->has_base && load->side == SIDE_ONLY &&
				      !load->options->one_count;
	if (load->profile->total_before && !load->profile->differential)
		settle_negative(load);
	if (state->unnamed_frames > load->report->unnamed.share * state->frames) {
		load->report->unnamed.share = state->unnamed_frames / state->frames;
		load->report->unnamed.cure = "'pprof -proto PROGRAM FILE' adds their names.";
	}
	return true;
}
