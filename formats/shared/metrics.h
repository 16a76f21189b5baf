/* metrics.h - the metrics that each input offers. choice.h chooses among them.
 * It starts zeroed, but for the members that are set first. It belongs to one thread at a time. */
#ifndef FORMATS_SHARED_METRICS_H
#define FORMATS_SHARED_METRICS_H

#include "common/model/path.h"
#include "common/model/profile.h"

/* A metric that an input has. */
struct offer {
	uint32_t metric;
	uint32_t subject; /* What it measures, among `subjects`. Synonyms have one id. */
	bool is_default; /* The defaults of one input are summed. */
};

/* All that one input has. */
struct offering {
	char *name; /* Of the input. */
	LIST_OF(struct offer) offers;
	struct path ruled_out; /* The metrics that it has, but that its options forbid to choose. */
	bool is_before;
	bool has_own_choice; /* See metrics_take_charge(). */
};

struct metrics {
	/* Set these first. */
	struct profile *profile;
	const char *asked; /* From --metric, or NULL. */
	bool has_one_input;

	unsigned source, run; /* For the metrics to come: see struct metric. */
	LIST_OF(struct offering) inputs;
	struct intern subjects;
	_Atomic uint32_t preferred; /* By the input in hand, or PLAIN_METRIC. */
	/* Set by any collector. From then on, the other metrics need not be added. */
	_Atomic bool preferred_has_weight;

	/* Private. */
	struct intern offered; /* By the input in hand. */
	LIST_OF(bool) is_asked; /* By metric. */
};

/* These two enclose the reading of an input. With no preference, its first metric is its default.
 * If it has offered none, it offers `fallback`, unless that is PLAIN_METRIC. */
void metrics_begin_input(struct metrics *metrics, const char *name);
void metrics_end_input(struct metrics *metrics, uint32_t fallback);

/* Offers a metric, and returns its id, the same in every file. Add only those that the input has.
 * The unit is as unit_named() takes it. */
uint32_t metrics_add(struct metrics *metrics, const char *name, const char *unit);

/* Makes it the input's default, unless an earlier call has named one. */
void metrics_prefer(struct metrics *metrics, uint32_t metric);

/* False once it is certain that the metric's samples would be dropped. */
bool metrics_need(const struct metrics *metrics, uint32_t metric);

/* The two halves of metrics_add(), for a reader that knows only at the end of an input what it has
 * to offer. Any thread may call the first. */
uint32_t metrics_describe(const struct metrics *metrics, struct metric metric);
void metrics_offer(struct metrics *metrics, uint32_t metric, struct span name, bool is_default);

/* For one that is not to be chosen, though a page may still switch to it. */
void metrics_rule_out(struct metrics *metrics, uint32_t metric);

/* Says that the reader of the input applies --metric itself, and itself remarks on its choice. */
void metrics_take_charge(struct metrics *metrics);

/* `cycles` from perf's `cpu_core/cycles:u/`, `cycles/period=9/u` and `cycles:ppp`. */
struct span metrics_bare_event(struct span name);

/* The name that stands for all of a name's synonyms: `cpu` for `cpu-clock`. It is empty for one
 * that tells no more than its unit does, such as `time`. */
struct span metrics_subject(struct span name);

void metrics_release(struct metrics *metrics);

#endif
