/* collector.h - how a reader of whole profiles adds its samples. It heeds --metric and
 * --by-thread, so that no reader has to. A collector belongs to one thread, for one input. */
#ifndef FORMATS_COLLECTOR_H
#define FORMATS_COLLECTOR_H

#include "common/model/tally.h"
#include "formats/load.h"

struct collector {
	struct path path; /* The reader's to fill, root first. Adding leaves it as it is. */
	uint64_t time; /* Of the samples to come; SAMPLE_NO_TIME at first. */
	uint64_t length; /* Of the same, if they are stretches of time rather than moments. */

	/* Private. */
	struct load *load;
	struct tally *tally;
	struct collected_thread {
		uint32_t logged_as, root;
		bool rooted;
	} thread;
	struct path rooted;
};

void collector_open(struct collector *collector, struct load *load);
void collector_close(struct collector *collector);

/* Pushes a frame on the path. It locks and hashes: where frames repeat, keep their ids. */
void collector_push(struct collector *collector, struct frame frame);

/* Makes a thread that of the samples to come. `tid` is negative if unknown. The result may be kept,
 * to come back to the thread at no cost. */
struct collected_thread collector_name_thread(struct collector *collector, struct span name,
					      int64_t tid);

static inline void collector_resume_thread(struct collector *collector,
					   struct collected_thread thread)
{
	collector->thread = thread;
}

/* collector_add() for the weight before, which a differential profile has. It is not logged. */
bool collector_add_before(struct collector *collector, uint32_t metric, weight_t weight,
			  struct error *error);

/* Adds the path under a metric from metrics_add(). Fails for a stack past LIMIT_DEPTH, or a weight
 * past WEIGHT_MAX. */
bool collector_add(struct collector *collector, uint32_t metric, weight_t weight,
		   struct error *error);

/* For a reader that knows when a stack comes again, in the same thread and metric: the stack that
 * was last added to, and a way to add to it as tally_repeat() does. */
static inline struct stack *collector_latest(const struct collector *collector)
{
	return tally_latest(collector->tally);
}

static inline void collector_repeat(struct collector *collector, struct stack *stack,
				    weight_t weight)
{
	tally_repeat(collector->tally,
		     &(struct sample){ weight, collector->time, stack, collector->thread.logged_as,
				       collector->length });
}

#endif
