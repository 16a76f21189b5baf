/* samplers.h - how each event was sampled, and so how to read the records that it left. */
#ifndef FORMATS_PERF_DATA_FILE_SAMPLERS_H
#define FORMATS_PERF_DATA_FILE_SAMPLERS_H

#include "common/io/cursor.h"
#include "common/tables/dict.h"
#include "formats/perf/data/file/stream.h"

struct sampler {
	struct perf_event_attr attr;
	char *name;
	bool shows_ip; /* Where there is no call chain. See samplers_settle(). */
};

/* An event on one CPU or in one thread. */
struct counter {
	uint64_t id;
	size_t sampler;
};

/* Starts zeroed. Adding may move the events. */
struct samplers {
	struct sampler *items;
	size_t count, capacity;
	struct dict counters; /* By id. */
};

/* Who and when, as the kernel lays it out. What was not recorded is -1, or 0 for the time. */
struct origin {
	int32_t pid, tid;
	uint64_t time;
};

/* The spans lie within the record. */
struct raw_sample {
	struct origin origin;
	uint64_t ip, period;
	struct span counter_values; /* Of a leader's group: see samplers_take_value(). */
	struct span chain, fields, registers, stack;
};

/* `attr` is a perf_event_attr of any age; `ids` are 64 bits each. */
void samplers_add(struct samplers *samplers, struct span attr, struct span ids);
void samplers_add_id(struct samplers *samplers, size_t sampler, uint64_t id);
void samplers_settle(struct samplers *samplers); /* After the last. */
void samplers_rename(struct sampler *sampler, struct span name);
void samplers_release(struct samplers *samplers);

/* Both return NULL for an id that the header did not announce. */
struct counter *samplers_counter(const struct samplers *samplers, uint64_t id);
const struct sampler *samplers_owner(const struct samplers *samplers, const struct record *record);

/* Fails if the record is too short for what it claims to hold. */
bool sampler_parse_sample(const struct sampler *sampler, struct span body,
			  struct raw_sample *sample);

/* Takes one value off a sample's counter_values. Returns its counter, or NULL. */
struct counter *samplers_take_value(const struct samplers *samplers, const struct sampler *leader,
				    struct cursor *values, uint64_t *value);

static inline bool sampler_has(const struct sampler *sampler, uint64_t sample_fields)
{
	return (sampler->attr.sample_type & sample_fields) == sample_fields;
}

struct origin sampler_find_origin(const struct sampler *sampler, const struct record *record);

/* For any of the kernel's records. Putting them in order asks this of each, on one thread. */
static inline struct origin sampler_origin(const struct sampler *sampler,
					   const struct record *record)
{
	size_t at = sampler_has(sampler, PERF_SAMPLE_IDENTIFIER) ? 2 * sizeof(uint64_t) :
								   sizeof(uint64_t);
	struct origin origin;

	if (record->type != PERF_RECORD_SAMPLE || record->body.len < at + sizeof(origin) ||
	    !sampler_has(sampler, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME))
		return sampler_find_origin(sampler, record);
	memcpy(&origin, record->body.ptr + at, sizeof(origin));
	return origin;
}

/* The most frames that a sample may have. */
static inline unsigned sampler_depth(const struct sampler *sampler)
{
	unsigned asked = sampler->attr.sample_max_stack;

	return asked > PERF_MAX_STACK_DEPTH ? asked : PERF_MAX_STACK_DEPTH;
}

#endif
