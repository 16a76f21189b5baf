#include "formats/perf/data/file/event-specs.h"

/* Newer than some <linux/perf_event.h>. */
#define SAMPLE_WEIGHTS (PERF_SAMPLE_WEIGHT | 1U << 24)
#define BRANCH_HW_INDEX (1U << 17)
#define BRANCH_COUNTERS (1U << 19)

#define WORD sizeof(uint64_t)

static size_t bits_in(uint64_t mask)
{
	return (size_t)__builtin_popcountll(mask);
}

/* A cache, an operation and whether it missed, a byte each. */
static bool name_cache_event(struct buffer *name, uint64_t config)
{
	static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
					      "iTLB",	   "branch",	"node" };
	static const char *const results[][2] = { { "loads", "load-misses" },
						  { "stores", "store-misses" },
						  { "prefetches", "prefetch-misses" } };
	uint64_t cache = config & 0xff, operation = config >> 8 & 0xff, result = config >> 16;

	if (cache >= COUNT_OF(caches) || operation >= COUNT_OF(results) || result > 1)
		return false;
	buffer_printf(name, "%s-%s", caches[cache], results[operation][result]);
	return true;
}

static const char *const generic_names[][10] = {
	[PERF_TYPE_HARDWARE] = { "cycles", "instructions", "cache-references", "cache-misses",
				 "branches", "branch-misses", "bus-cycles",
				 "stalled-cycles-frontend", "stalled-cycles-backend",
				 "ref-cycles" },
	[PERF_TYPE_SOFTWARE] = { "cpu-clock", "task-clock", "page-faults", "context-switches",
				 "cpu-migrations", "minor-faults", "major-faults",
				 "alignment-faults", "emulation-faults", "dummy" },
};

static bool name_generic_event(struct buffer *name, uint32_t type, uint64_t config)
{
	if (type >= COUNT_OF(generic_names) || config >= COUNT_OF(generic_names[0]))
		return type == PERF_TYPE_HW_CACHE && name_cache_event(name, config);
	buffer_add_string(name, generic_names[type][config]);
	return true;
}

static bool find_config(struct span name, uint32_t type, __u64 *config)
{
	enum { CONFIGS = 10 * 3 * 2 };
	struct buffer known = { 0 };
	bool found = false;

	for (uint64_t i = 0; i < CONFIGS && !found; i++) {
		known.len = 0;
		*config = i % 10 | (i / 10 % 3) << 8 | (i / 30) << 16;
		found = name_generic_event(&known, type, *config) &&
			span_equal(buffer_span(&known), name);
	}
	buffer_release(&known);
	return found;
}

bool event_specs_find_generic(struct span name, struct perf_event_attr *attr)
{
	static const char *const aliases[][2] = {
		{ "cpu-cycles", "cycles" },	    { "branch-instructions", "branches" },
		{ "faults", "page-faults" },	    { "cs", "context-switches" },
		{ "migrations", "cpu-migrations" },
	};

	for (size_t i = 0; i < COUNT_OF(aliases); i++)
		if (span_is(name, aliases[i][0]))
			name = span_of(aliases[i][1]);
	for (attr->type = 0; attr->type <= PERF_TYPE_HW_CACHE; attr->type++)
		if (find_config(name, attr->type, &attr->config))
			return true;
	return false;
}

/* For a recording without names: one from an old perf, or one that has lost its end. */
static void name_by_number(struct event_spec *spec)
{
	const struct perf_event_attr *attr = &spec->attr;
	struct buffer name = { 0 };

	if (!name_generic_event(&name, attr->type, attr->config))
		buffer_printf(&name, "event-%u-%llu", attr->type, (unsigned long long)attr->config);
	event_specs_rename(spec, buffer_span(&name));
	buffer_release(&name);
}

void event_specs_add_id(struct event_specs *specs, size_t spec, uint64_t id)
{
	if (!event_specs_counter(specs, id))
		*(struct counter *)dict_add(&specs->counters, DICT_KEY(id),
					    sizeof(struct counter)) = (struct counter){ id, spec };
}

void event_specs_add(struct event_specs *specs, struct span attr, struct span ids)
{
	struct event_spec spec = { 0 };

	memcpy(&spec.attr, attr.ptr, attr.len < sizeof(spec.attr) ? attr.len : sizeof(spec.attr));
	name_by_number(&spec);
	for (struct cursor cursor = cursor_over(ids); cursor.rest.len >= WORD;)
		event_specs_add_id(specs, specs->count, take_u64(&cursor));
	ARRAY_RESERVE(specs->items, specs->capacity, specs->count + 1);
	specs->items[specs->count++] = spec;
}

/* perf prints frames for tracepoints only if one of them has call chains. */
void event_specs_settle(struct event_specs *specs)
{
	struct event_spec *items = specs->items;
	bool tracepoint_chains = false;

	for (size_t i = 0; i < specs->count; i++)
		tracepoint_chains |= items[i].attr.type == PERF_TYPE_TRACEPOINT &&
				     event_spec_has(&items[i], PERF_SAMPLE_CALLCHAIN);
	for (size_t i = 0; i < specs->count; i++)
		items[i].shows_ip = items[i].attr.type != PERF_TYPE_TRACEPOINT || tracepoint_chains;
}

void event_specs_rename(struct event_spec *spec, struct span name)
{
	free(spec->name);
	spec->name = alloc_string(name);
}

void event_specs_release(struct event_specs *specs)
{
	for (size_t i = 0; i < specs->count; i++)
		free(specs->items[i].name);
	free(specs->items);
	dict_release(&specs->counters);
}

struct counter *event_specs_counter(const struct event_specs *specs, uint64_t id)
{
	return dict_find(&specs->counters, DICT_KEY(id));
}

/* Finds a field: in a sample by the fields `before` it, and in the trailer that ends any other
 * record by the fields `from_here_on`. */
static struct cursor cursor_at(const struct event_spec *spec, const struct record *record,
			       uint64_t before, uint64_t from_here_on)
{
	struct cursor cursor = cursor_over(record->body);
	uint64_t type = spec->attr.sample_type;

	if (record->type == PERF_RECORD_SAMPLE)
		take_array(&cursor, bits_in(type & before), WORD);
	else if (spec->attr.sample_id_all)
		take_bytes(&cursor, record->body.len - bits_in(type & from_here_on) * WORD);
	else
		cursor.rest.len = 0;
	return cursor;
}

#define TRAILER_FROM_ID \
	(PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
#define TRAILER (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | TRAILER_FROM_ID)

const struct event_spec *event_specs_find_owner(const struct event_specs *specs,
						const struct record *record)
{
	const struct event_spec *first = specs->items;
	struct cursor cursor;

	/* perf sees to it that all the events keep their id in the same place. */
	if (event_spec_has(first, PERF_SAMPLE_IDENTIFIER))
		cursor = cursor_at(first, record, 0, PERF_SAMPLE_IDENTIFIER);
	else if (event_spec_has(first, PERF_SAMPLE_ID))
		cursor = cursor_at(first, record,
				   PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
					   PERF_SAMPLE_ADDR,
				   TRAILER_FROM_ID);
	else
		return first;

	uint64_t id = take_u64(&cursor);
	const struct counter *counter = event_specs_counter(specs, id);

	return counter ? &specs->items[counter->spec] : id == 0 ? first : NULL;
}

static struct origin take_origin(const struct event_spec *spec, struct cursor *cursor)
{
	struct origin origin = { -1, -1, 0 };

	if (event_spec_has(spec, PERF_SAMPLE_TID)) {
		origin.pid = (int32_t)take_u32(cursor);
		origin.tid = (int32_t)take_u32(cursor);
	}
	origin.time = take_u64_if(cursor, event_spec_has(spec, PERF_SAMPLE_TIME));
	return origin;
}

struct origin event_spec_find_origin(const struct event_spec *spec, const struct record *record)
{
	struct cursor cursor = cursor_at(spec, record, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP,
					 TRAILER);

	return take_origin(spec, &cursor);
}

static size_t times_read(uint64_t format)
{
	return bits_in(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
}

/* A group has its times once, ahead of the values; a lone counter has them after its value. */
static struct span take_counter_values(struct cursor *cursor, uint64_t format)
{
	size_t words = 1 + bits_in(format & (PERF_FORMAT_ID | FORMAT_LOST));

	if (!(format & PERF_FORMAT_GROUP))
		return take_array(cursor, words + times_read(format), WORD);

	uint64_t count = take_u64(cursor);

	take_array(cursor, times_read(format), WORD);
	return take_array(cursor, count, words * WORD);
}

struct counter *event_specs_take_value(const struct event_specs *specs,
				       const struct event_spec *leader, struct cursor *values,
				       uint64_t *value)
{
	uint64_t format = leader->attr.read_format;

	*value = take_u64(values);
	if (!(format & PERF_FORMAT_GROUP))
		take_array(values, times_read(format), WORD);

	uint64_t id = take_u64_if(values, format & PERF_FORMAT_ID);

	take_u64_if(values, format & FORMAT_LOST);
	return event_specs_counter(specs, id);
}

static void skip_branches(struct cursor *cursor, uint64_t type)
{
	uint64_t count = take_u64(cursor);

	take_u64_if(cursor, type & BRANCH_HW_INDEX);
	take_array(cursor, count, (type & BRANCH_COUNTERS ? 4 : 3) * WORD);
}

static void take_user_state(const struct event_spec *spec, struct cursor *cursor,
			    struct raw_sample *sample)
{
	uint64_t abi = take_u64_if(cursor, event_spec_has(spec, PERF_SAMPLE_REGS_USER));

	sample->registers = take_array(cursor, abi ? bits_in(spec->attr.sample_regs_user) : 0,
				       WORD);

	struct cursor copy = cursor_over(take_bytes(
		cursor, take_u64_if(cursor, event_spec_has(spec, PERF_SAMPLE_STACK_USER))));

	/* The kernel may have filled less than the room that it was given. */
	sample->stack = take_bytes(&copy, take_u64_if(cursor, copy.rest.len > 0));
	cursor->overrun |= copy.overrun;
}

static uint64_t take_cgroup(const struct perf_event_attr *attr, struct cursor *cursor)
{
	uint64_t type = attr->sample_type;

	take_array(
		cursor,
		bits_in(type & (SAMPLE_WEIGHTS | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_TRANSACTION)),
		WORD);
	if (take_u64_if(cursor, type & PERF_SAMPLE_REGS_INTR))
		take_array(cursor, bits_in(attr->sample_regs_intr), WORD);
	take_u64_if(cursor, type & PERF_SAMPLE_PHYS_ADDR);
	return take_u64(cursor);
}

bool event_spec_parse_sample(const struct event_spec *spec, struct span body,
			     struct raw_sample *sample)
{
	const struct perf_event_attr *attr = &spec->attr;
	uint64_t type = attr->sample_type;
	uint64_t unused = PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID;
	struct cursor cursor = cursor_over(body);

	take_u64_if(&cursor, type & PERF_SAMPLE_IDENTIFIER);
	sample->ip = take_u64_if(&cursor, type & PERF_SAMPLE_IP);
	sample->origin = take_origin(spec, &cursor);
	take_array(&cursor, bits_in(type & unused), WORD);
	sample->cpu = type & PERF_SAMPLE_CPU ?
			      take_u32(&(struct cursor){ take_bytes(&cursor, WORD), false }) :
			      NO_CPU;
	sample->period = type & PERF_SAMPLE_PERIOD ? take_u64(&cursor) : attr->sample_period;
	sample->counter_values = type & PERF_SAMPLE_READ ?
					 take_counter_values(&cursor, attr->read_format) :
					 SPAN("");
	sample->chain = take_array(&cursor, take_u64_if(&cursor, type & PERF_SAMPLE_CALLCHAIN),
				   WORD);
	sample->fields = take_bytes(&cursor, type & PERF_SAMPLE_RAW ? take_u32(&cursor) : 0);
	if (type & PERF_SAMPLE_BRANCH_STACK)
		skip_branches(&cursor, attr->branch_sample_type);
	take_user_state(spec, &cursor, sample);
	sample->cgroup = type & SAMPLE_CGROUP ? take_cgroup(attr, &cursor) : 0;
	return !cursor.overrun;
}
