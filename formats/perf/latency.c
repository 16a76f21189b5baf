#include "formats/perf/latency.h"

#include <assert.h>

#include "common/tables/durations.h"
#include "formats/perf/fields.h"

/* A thread's outermost call. Under recursion, the others are a part of it. */
struct timed_call {
	bool open;
	uint64_t sp, since;
	struct path path;
	struct sample logged;
};

struct latency {
	const struct perf_options *options;
	struct tally *tally;
	uint32_t metric;
	struct dict calls; /* By thread. */
	uint64_t now; /* In nanoseconds, as are all times here. */
};

struct latency *latency_open(const struct perf_options *options, struct tally *tally,
			     uint32_t metric)
{
	struct latency *latency = alloc_zeroed(1, sizeof(*latency));

	*latency = (struct latency){ options, tally, .metric = metric };
	return latency;
}

void latency_advance(struct latency *latency, const struct perf_sample *sample)
{
	uint64_t time = sample->time * 1000 + sample->nanoseconds;

	if (time > latency->now)
		latency->now = time;
}

/* Returns whether it was slow enough to count. */
static bool end_call(struct latency *latency, struct timed_call *call)
{
	call->open = false;
	call->logged.length = latency->now - call->since;
	if (call->logged.length <= latency->options->slower_than)
		return false;
	/* Rounding both ends, and not the difference, keeps the sum of many brief calls true. */
	call->logged.weight = weight_of(latency->now / 1000 - call->since / 1000);

	bool added = !call->logged.weight ||
		     tally_add_sample(latency->tally, &call->path, latency->metric, call->logged);

	assert(added);
	return added;
}

/* The stack pointer tells what is nested, since a count of the depth would never recover from a
 * lost event or a longjmp(). */
void latency_add(struct latency *latency, const struct perf_sample *sample, const struct path *path,
		 struct sample logged)
{
	struct timed_call *call = dict_add(&latency->calls, DICT_KEY(sample->tid), sizeof(*call));
	struct durations *durations = latency->options->durations;
	uint64_t sp;

	latency_advance(latency, sample);
	if (fields_number(sample, SPAN("entered"), &sp) && (!call->open || sp >= call->sp)) {
		*call = (struct timed_call){ true, sp, latency->now, call->path, logged };
		call->path.depth = 0;
		for (size_t i = 0; i < path->depth; i++)
			path_push(&call->path, path->frames[i]);
	} else if (fields_number(sample, SPAN("returned"), &sp) && call->open && sp >= call->sp) {
		bool slow = end_call(latency, call);

		if (durations) {
			durations_add(durations, call->logged.length, 1);
			durations->slow += slow;
		}
	}
}

void latency_close(struct latency *latency)
{
	for (size_t i = 0; i < latency->calls.count; i++) {
		struct timed_call *call = latency->calls.items[i];

		if (call->open)
			end_call(latency, call);
		path_release(&call->path);
	}
	dict_release(&latency->calls);
	free(latency);
}
