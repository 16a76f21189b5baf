#include "formats/pprof/reader.h"

#include <math.h>

#include "common/base/limits.h"
#include "common/tables/memo.h"
#include "formats/pprof/locations.h"
#include "formats/pprof/negatives.h"
#include "formats/shared/collector.h"

struct sample_type {
	uint32_t metric, negative_metric; /* The second is 0 until it is needed. */
	weight_t step; /* The weight of a value of 1. */
	int64_t value; /* In the sample at hand. */
};

enum key_role { KEY_PLAIN, KEY_TIME, KEY_END_TIME, KEY_LENGTH, KEY_BASE };

/* What the sample at hand has had so far. */
struct counts {
	size_t values, unnamed_frames;
};

struct reader {
	struct load *load;
	struct pprof_state *state;
	struct pprof_file file;
	struct pprof_locations locations;
	struct collector collector;
	struct sample_type types[PPROF_MOST_TYPES];
	size_t type_count, default_type;
	LIST_OF(struct label) labels; /* Of the sample at hand. */
	bool has_own_time; /* Its time is labelled as we would write it. */
	struct buffer label_bytes; /* The same as the file has them. */
	struct memo label_sets; /* By those bytes. */
	unsigned char *key_roles; /* By string. NULL if no label matters. */
};

/* What a type counts, where its unit says only that it does. */
static const char *thing_counted(const char *type)
{
	struct span subject = metrics_subject(span_of(type));

	if (span_ends(span_of(type), "objects"))
		return "objects";
	return !subject.len || span_is(subject, "cpu") || span_is(subject, "wall") ? "samples" :
										     type;
}

/* The period, in nanoseconds, if that is a time and is given for this type. */
static uint64_t interval_of(struct pprof_file *file, const char *type)
{
	char *name = alloc_string(pprof_string(file, file->period_type[TYPE_UNIT]));
	struct unit unit = unit_named(name);
	uint64_t period = file->numbers[PPROF_PERIOD];

	free(name);
	return unit.dimension == UNIT_TIME && period <= INT64_MAX / unit.size &&
			       span_is(pprof_string(file, file->period_type[TYPE_NAME]), type) ?
		       period * unit.size :
		       0;
}

static void describe_type(struct reader *reader, struct sample_type *type, const char *name,
			  struct span stated_unit)
{
	struct span divisor = stated_unit, whole = span_split(&divisor, '/');
	uint64_t parts;
	bool is_divided = span_to_decimal(divisor, &parts) && parts &&
			  PPROF_MOST_PARTS % parts == 0;
	char *unit = alloc_string(is_divided ? whole : stated_unit);
	struct metric metric = { name, unit_named(unit), .stated_unit = is_divided ? NULL : unit };

	if (!*unit || strcmp(unit, "count") == 0)
		metric.unit = unit_named(thing_counted(name));
	else if (strcmp(unit, "sample") == 0)
		metric.unit = unit_named("samples");
	if (unit_is(metric.unit, "samples"))
		metric.interval = interval_of(&reader->file, name);
	type->step = WEIGHT_ONE / (is_divided ? parts : 1);
	type->metric = metrics_describe(&reader->load->metrics, metric);
	metrics_offer(&reader->load->metrics, type->metric, span_of(name), false);
	free(unit);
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
		uint64_t fields[TYPE_FIELDS];

		pprof_numbers(file, pprof_entry(file, PPROF_SAMPLE_TYPE, i), fields, TYPE_FIELDS);

		struct span name = pprof_string(file, fields[TYPE_NAME]);

		unique.len = 0;
		buffer_printf(&unique, "%.*s", SPAN_ARG(name));
		while (intern_add(&names, buffer_span(&unique)) < i)
			buffer_printf(&unique, "#%zu", i);
		if (preferred.len && span_equal(buffer_span(&unique), preferred))
			reader->default_type = i;
		describe_type(reader, &reader->types[i], buffer_string(&unique),
			      pprof_string(file, fields[TYPE_UNIT]));
	}
	if (reader->type_count)
		metrics_prefer(metrics, reader->types[reader->default_type].metric);
	intern_release(&names);
	buffer_release(&unique);
	return !file->failed;
}

/* Above 0 if this period is longer than the one in the facts. Names decide between equal ones. */
static int compare_periods(const struct recording_facts *facts, struct span type, struct span unit,
			   uint64_t period)
{
	char *name = alloc_string(unit);
	double length = (double)period * fmax(1, (double)unit_named(name).size);
	double known = (double)facts->period * fmax(1, (double)unit_named(facts->period_unit).size);
	int order = ORDER(length, known);

	free(name);
	if (order || !facts->period_type)
		return order ? order : 1;
	order = span_compare(type, span_of(facts->period_type));
	return order ? order : span_compare(unit, span_of(facts->period_unit));
}

/* As pprof merges them: the earliest start, the sum of the durations, and the longest period. */
static void read_facts(struct pprof_file *file, struct recording_facts *facts)
{
	uint64_t start = file->numbers[PPROF_TIME], period = file->numbers[PPROF_PERIOD];
	struct span type = pprof_string(file, file->period_type[TYPE_NAME]);
	struct span unit = pprof_string(file, file->period_type[TYPE_UNIT]);

	if (start && (!facts->start || start < facts->start))
		facts->start = start;
	if (start && file->numbers[PPROF_DURATION])
		LIST_ADD(facts->recorded,
			 (struct period){ start, start + file->numbers[PPROF_DURATION] });
	facts->duration += file->numbers[PPROF_DURATION];
	facts->implies_default |= !file->numbers[PPROF_DEFAULT_TYPE];
	if (compare_periods(facts, type, unit, period) <= 0)
		return;
	free(facts->period_type);
	free(facts->period_unit);
	facts->period_type = type.len || unit.len ? alloc_string(type) : NULL;
	facts->period_unit = type.len || unit.len ? alloc_string(unit) : NULL;
	facts->period = period;
}

static void read_frames(struct reader *reader, struct cursor *list, struct counts *counts)
{
	const struct id_map *ids = &reader->file.tables[PPROF_LOCATION].ids;
	const struct pprof_locations *locations = &reader->locations;
	struct path *path = &reader->collector.path;
	uint32_t index;

	while (list->rest.len && path->depth <= LIMIT_DEPTH) {
		if (!id_map_find(ids, wire_take_varint(list), &index)) {
			pprof_lacks(&reader->file, "location");
			return;
		}

		struct pprof_location location = locations->items[index];

		for (size_t i = 0; i < location.depth; i++)
			path_push(path, locations->frames.frames[location.start + i]);
		counts->unnamed_frames += location.unnamed;
	}
}

static void read_values(struct reader *reader, struct cursor *list, struct counts *counts)
{
	for (; list->rest.len; counts->values++)
		reader->types[counts->values % PPROF_MOST_TYPES].value =
			(int64_t)wire_take_varint(list);
}

static void find_key_roles(struct reader *reader)
{
	size_t count = reader->file.tables[PPROF_STRING].count;
	unsigned char *roles = alloc_zeroed(count, 1);

	for (size_t i = 0; i < count; i++) {
		struct span key = pprof_string(&reader->file, i);

		roles[i] = span_is(key, PPROF_TIME_LABEL)   ? KEY_TIME :
			   span_is(key, "end_timestamp_ns") ? KEY_END_TIME :
			   span_is(key, PPROF_LENGTH_LABEL) ? KEY_LENGTH :
			   span_is(key, PPROF_BASE_LABEL)   ? KEY_BASE :
							      KEY_PLAIN;
	}
	if (reader->load->profile->wants & WANTS_SAMPLES || memchr(roles, KEY_BASE, count))
		reader->key_roles = roles;
	else
		free(roles);
}

/* The label is not kept: a copy gets it anew from the sample's time, which --time may move. */
static void take_own_time(struct reader *reader)
{
	struct profile *profile = reader->load->profile;

	reader->has_own_time = profile->facts.has_time_labels = true;
	if (profile->wants & WANTS_ADDRESSES)
		profile->wants |= WANTS_TIMES;
}

static void read_label(struct reader *reader, struct span message)
{
	struct pprof_file *file = &reader->file;
	unsigned wants = reader->load->profile->wants;
	uint64_t fields[LABEL_FIELDS];

	pprof_numbers(file, message, fields, LABEL_FIELDS);

	struct label label = { pprof_string(file, fields[LABEL_KEY]),
			       pprof_string(file, fields[LABEL_TEXT]),
			       (int64_t)fields[LABEL_NUMBER],
			       pprof_string(file, fields[LABEL_UNIT]) };
	enum key_role role = label.key.len ? reader->key_roles[fields[LABEL_KEY]] : KEY_PLAIN;

	if (role == KEY_LENGTH && !reader->has_own_time)
		role = KEY_PLAIN;
	if (role == KEY_TIME || role == KEY_END_TIME)
		reader->collector.time = fields[LABEL_NUMBER];
	if (role == KEY_TIME && !label.unit.len && label.number > 0) {
		take_own_time(reader);
	} else if (role == KEY_LENGTH) {
		reader->collector.length = fields[LABEL_NUMBER];
	} else if (role == KEY_BASE) {
		reader->state->has_base = true;
	} else if (wants & WANTS_LABELS && (role == KEY_PLAIN || wants & WANTS_ADDRESSES) &&
		   (label.text.len || label.number || label.unit.len)) {
		LIST_ADD(reader->labels, label);
		buffer_add(&reader->label_bytes, message);
	}
}

static void settle_labels(struct reader *reader)
{
	struct fingerprint key = fingerprint_of(buffer_span(&reader->label_bytes));
	const struct label *labels = reader->labels.items;

	if (!memo_get(&reader->label_sets, key, &reader->collector.labels)) {
		for (size_t i = 0; i < reader->labels.count; i++)
			if (!pprof_spend(&reader->file, labels[i].key.len + labels[i].text.len +
								labels[i].unit.len))
				return;
		memo_put(&reader->label_sets, key,
			 collector_label(&reader->collector, labels, reader->labels.count));
	}
	reader->labels.count = reader->label_bytes.len = 0;
}

static uint32_t metric_for(struct reader *reader, struct sample_type *type)
{
	struct metric metric = reader->load->profile->metrics.items[type->metric];

	metric.negates = type->metric;
	if (type->value < 0 && !type->negative_metric)
		type->negative_metric = profile_add_metric(reader->load->profile, metric);
	reader->state->has_negatives |= type->value < 0;
	return type->value < 0 ? type->negative_metric : type->metric;
}

/* Where there are several sample types, a 0 only fills its column. */
static bool add_values(struct reader *reader)
{
	struct collector *collector = &reader->collector;
	struct sample_type *end = reader->types + reader->type_count;
	bool ok = true;

	for (struct sample_type *type = reader->types; ok && type < end; type++) {
		uint64_t size = type->value < 0 ? -(uint64_t)type->value : (uint64_t)type->value;

		if ((size || reader->type_count == 1) &&
		    metrics_need(&reader->load->metrics, type->metric))
			ok = pprof_spend(&reader->file, collector->path.depth) &&
			     collector_add(collector, metric_for(reader, type), size * type->step,
					   reader->file.error);
	}
	return ok;
}

static bool read_sample(struct reader *reader, struct span message)
{
	struct pprof_file *file = &reader->file;
	struct path *path = &reader->collector.path;
	struct cursor cursor = cursor_over(message);
	struct counts counts = { 0 };

	path->depth = 0;
	reader->collector.time = SAMPLE_NO_TIME;
	reader->collector.length = 0;
	reader->has_own_time = false;
	for (struct wire_field field; wire_next(&cursor, &field);) {
		struct cursor list = cursor_over(field.bytes);

		if (field.number == SAMPLE_LOCATIONS)
			read_frames(reader, &list, &counts);
		else if (field.number == SAMPLE_VALUES)
			read_values(reader, &list, &counts);
		else if (field.number == SAMPLE_LABEL && reader->key_roles)
			read_label(reader, field.bytes);
		cursor.overrun |= list.overrun;
	}
	if (cursor.overrun)
		return pprof_corrupt(file, "a field runs past the end of its sample");
	if (counts.values != reader->type_count || !counts.values)
		return pprof_corrupt(file, "a sample does not have one value for each sample type");
	if (path->depth > LIMIT_DEPTH)
		return error_set(file->error, LIMIT_DEPTH_MESSAGE);

	double weight = fabs((double)reader->types[reader->default_type].value);

	reader->state->frames += weight * (double)path->depth;
	reader->state->unnamed_frames += weight * (double)counts.unnamed_frames;
	pprof_spend(file, path->depth);
	path_reverse(path, 0);
	pprof_locations_settle(&reader->locations, reader->load->profile, path);
	if (reader->load->profile->wants & WANTS_LABELS)
		settle_labels(reader);
	return !file->failed && add_values(reader);
}

static bool read_samples(struct reader *reader)
{
	struct cursor cursor = cursor_over(buffer_span(&reader->file.bytes));
	bool ok = true;

	find_key_roles(reader);
	collector_open(&reader->collector, reader->load);
	for (struct wire_field field; ok && wire_next(&cursor, &field);)
		ok = field.number != PPROF_SAMPLE || read_sample(reader, field.bytes);
	collector_close(&reader->collector);
	return ok;
}

bool pprof_read(struct load *load, struct input *in, struct error *error)
{
	struct reader reader = { .load = load, .state = load->state };
	bool ok = pprof_file_read(&reader.file, in, error) && read_types(&reader) &&
		  pprof_locations_name(&reader.locations, &reader.file, load->profile,
				       &reader.state->known_frames) &&
		  read_samples(&reader);

	if (ok)
		read_facts(&reader.file, &load->profile->facts);
	ok = ok && !reader.file.failed;
	free(reader.key_roles);
	free(reader.labels.items);
	buffer_release(&reader.label_bytes);
	memo_release(&reader.label_sets);
	pprof_locations_release(&reader.locations);
	pprof_file_release(&reader.file);
	return ok;
}

static int by_start(const void *left, const void *right)
{
	return ORDER(((const struct period *)left)->start, ((const struct period *)right)->start);
}

static void join_periods(struct recording_facts *facts)
{
	struct period *periods = facts->recorded.items;
	size_t count = 0;

	LIST_SORT(facts->recorded, by_start);
	for (size_t i = 0; i < facts->recorded.count; i++) {
		if (!count || periods[i].start > periods[count - 1].end)
			periods[count++] = periods[i];
		else if (periods[i].end > periods[count - 1].end)
			periods[count - 1].end = periods[i].end;
	}
	facts->recorded.count = count;
}

bool pprof_finish(struct load *load, struct error *error)
{
	const struct pprof_state *state = load->state;

	join_periods(&load->profile->facts);
	load->is_differential = state->has_base && load->side == SIDE_ONLY &&
				!load->options->one_count;
	if (load->is_differential)
		negatives_make_before(load);
	else if (state->has_negatives &&
		 (load->view->holds & (WANTS_ADDRESSES | WANTS_SOURCE)) != WANTS_ADDRESSES)
		negatives_subtract(load);
	if (state->unnamed_frames > load->report->unnamed.share * state->frames) {
		load->report->unnamed.share = state->unnamed_frames / state->frames;
		load->report->unnamed.cure = "'pprof -proto PROGRAM FILE' adds their names.";
	}
	return true;
}

void pprof_release(void *state)
{
	memo_release(&((struct pprof_state *)state)->known_frames);
}
