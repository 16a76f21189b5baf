/* collector.h - how a reader of whole profiles adds its samples.
 * A collector belongs to one thread, for one input. */
#ifndef FORMATS_SHARED_COLLECTOR_H
#define FORMATS_SHARED_COLLECTOR_H

#include "common/model/tally.h"
#include "formats/shared/reading.h"

struct collector {
	struct path path; /* Filled by the reader, root first. Adding leaves it as it is. */

	/* Of the samples to come, as in a struct sample. At first they have none of these. */
	uint64_t time, length;
	uint32_t labels;
	struct tally *tally;

	/* Private. */
	struct load *load;
};

void collector_open(struct collector *collector, struct load *load);
void collector_close(struct collector *collector);

/* Pushes a frame on the path. It locks and hashes: where frames repeat, keep their ids. */
void collector_push(struct collector *collector, struct frame frame);

/* Both set `labels`, if the profile wants any, and return that, so it can be set again at no cost.
 * `tid` is negative if unknown. */
uint32_t collector_label(struct collector *collector, const struct label *labels, size_t count);
uint32_t collector_name_thread(struct collector *collector, struct span name, int64_t tid);

/* Adds the path under a metric from metrics_add(). Fails for a stack past LIMIT_DEPTH, or a weight
 * past WEIGHT_MAX. */
bool collector_add(struct collector *collector, uint32_t metric, weight_t weight,
		   struct error *error);

/* For a reader that knows when a stack comes again in the same metric: the stack that was last
 * added to, and the first half of adding to it again (tally.h). */
static inline struct stack *collector_latest(const struct collector *collector)
{
	return tally_latest(collector->tally);
}

static inline void collector_log_repeat(struct collector *collector, struct stack *stack,
					weight_t weight)
{
	tally_log_repeat(collector->tally,
			 (struct sample){ weight, collector->time, collector->length, stack,
					  collector->labels, false });
}

#endif
