/* fields.h - the fields of a tracepoint's sample. perf.data has them as bytes, and perf's text as
 * `name=value` or `name: value`. */
#ifndef FORMATS_PERF_FIELDS_H
#define FORMATS_PERF_FIELDS_H

#include "common/base/error.h"
#include "common/model/weight.h"
#include "formats/perf/sample.h"

/* Where a tracepoint's numbers lie among its bytes. */
struct field_layout {
	struct field {
		struct span name;
		uint64_t offset, size, is_signed; /* The size is 1, 2, 4 or 8. */
	} * items;
	size_t count, capacity;
};

/* Fails unless the sample has the field, with a number of 0 or more. */
bool fields_number(const struct perf_sample *sample, struct span name, uint64_t *number);

/* What sched:sched_switch says of the thread that leaves; any other event's is taken to sleep. */
enum departure { LEAVES_TO_SLEEP, LEAVES_PREEMPTED, LEAVES_DEAD };

enum departure fields_departure(const struct perf_sample *sample);

/* A formula is `A`, a product `A*B`, or several of those with commas between, of which the first
 * whose fields the sample has is used. A field named `order` stands for 2^order pages, in bytes. */
bool fields_check(const char *formula, struct error *error);

/* Fails if the sample has no such fields, or none whose value is a number of 0 or more. */
bool fields_weigh(const char *formula, const struct perf_sample *sample, weight_t *weight);

#endif
