/* event-specs.h - how each event was sampled, and so how to read the records that it left. */
#ifndef FORMATS_PERF_DATA_FILE_EVENT_SPECS_H
#define FORMATS_PERF_DATA_FILE_EVENT_SPECS_H

#include "common/io/cursor.h"
#include "common/tables/dict.h"
#include "formats/perf/data/file/stream.h"

/* Newer than some <linux/perf_event.h>. The last two are among the attr's bit fields. */
#define FORMAT_LOST (1U << 4)
#define SAMPLE_CGROUP (1U << 21)
#define ATTR_CGROUP (UINT64_C(1) << 32)
#define ATTR_DEFER_CALLCHAIN (UINT64_C(1) << 38)

/* A copy of so much, beside a chain of frame pointers, is for the leaf's caller alone. */
#define STACK_TOP_BYTES 256

#define ATTR_FLAGS_AT (offsetof(struct perf_event_attr, read_format) + sizeof(uint64_t))

static inline uint64_t attr_flags(const struct perf_event_attr *attr)
{
	uint64_t flags;

	memcpy(&flags, (const char *)attr + ATTR_FLAGS_AT, sizeof(flags));
	return flags;
}

static inline void attr_set_flag(struct perf_event_attr *attr, uint64_t flag)
{
	flag |= attr_flags(attr);
	memcpy((char *)attr + ATTR_FLAGS_AT, &flag, sizeof(flag));
}

struct event_spec {
	struct perf_event_attr attr;
	char *name;
	bool shows_ip; /* Where there is no call chain. See event_specs_settle(). */
};

/* An event on one CPU or in one thread. */
struct counter {
	uint64_t id;
	size_t spec;
};

/* Starts zeroed. Adding may move the events. */
struct event_specs {
	struct event_spec *items;
	size_t count, capacity;
	struct dict counters; /* By id. */
};

/* Who and when, as the kernel lays it out. What was not recorded is -1, or 0 for the time. */
struct origin {
	int32_t pid, tid;
	uint64_t time;
};

#define NO_CPU UINT32_MAX

/* The spans lie within the record. */
struct raw_sample {
	struct origin origin;
	uint64_t ip, period;
	uint64_t cgroup; /* Its id, or 0. */
	uint32_t cpu;
	struct span counter_values; /* Of a leader's group: see event_specs_take_value(). */
	struct span chain, fields, registers, stack;
};

/* `attr` is a perf_event_attr of any age; `ids` are 64 bits each. */
void event_specs_add(struct event_specs *specs, struct span attr, struct span ids);
void event_specs_add_id(struct event_specs *specs, size_t spec, uint64_t id);
void event_specs_settle(struct event_specs *specs); /* After the last. */
void event_specs_rename(struct event_spec *spec, struct span name);
void event_specs_release(struct event_specs *specs);

/* Sets the type and the config of an event that every machine has the same name for. */
bool event_specs_find_generic(struct span name, struct perf_event_attr *attr);

/* Both return NULL for an id that the header did not announce. */
struct counter *event_specs_counter(const struct event_specs *specs, uint64_t id);
const struct event_spec *event_specs_find_owner(const struct event_specs *specs,
						const struct record *record);

static inline const struct event_spec *event_specs_owner(const struct event_specs *specs,
							 const struct record *record)
{
	return specs->count <= 1 ? specs->items : event_specs_find_owner(specs, record);
}

/* Fails if the record is too short for what it claims to hold. */
bool event_spec_parse_sample(const struct event_spec *spec, struct span body,
			     struct raw_sample *sample);

/* Takes one value off a sample's counter_values. Returns its counter, or NULL. */
struct counter *event_specs_take_value(const struct event_specs *specs,
				       const struct event_spec *leader, struct cursor *values,
				       uint64_t *value);

static inline bool event_spec_has(const struct event_spec *spec, uint64_t sample_fields)
{
	return (spec->attr.sample_type & sample_fields) == sample_fields;
}

struct origin event_spec_find_origin(const struct event_spec *spec, const struct record *record);

/* For any of the kernel's records. Putting them in order asks this of each, on one thread. */
static inline struct origin event_spec_origin(const struct event_spec *spec,
					      const struct record *record)
{
	size_t at = event_spec_has(spec, PERF_SAMPLE_IDENTIFIER) ? 2 * sizeof(uint64_t) :
								   sizeof(uint64_t);
	struct origin origin;

	if (record->type != PERF_RECORD_SAMPLE || record->body.len < at + sizeof(origin) ||
	    !event_spec_has(spec, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME))
		return event_spec_find_origin(spec, record);
	memcpy(&origin, record->body.ptr + at, sizeof(origin));
	return origin;
}

/* The most frames that a sample may have. */
static inline unsigned event_spec_depth(const struct event_spec *spec)
{
	unsigned asked = spec->attr.sample_max_stack;

	return asked > PERF_MAX_STACK_DEPTH ? asked : PERF_MAX_STACK_DEPTH;
}

#endif
