#include "formats/perf/modes/latency.h"

#include "common/tables/durations.h"
#include "formats/perf/fields.h"
#include "formats/perf/modes/call-parts.h"

/* A thread's outermost call. Under recursion, the others are a part of it. */
struct timed_call {
	bool open;
	bool seems_left; /* As by longjmp(). It then counts only if it does return. */
	uint64_t sp, since;
	struct path path;
	struct sample logged;
	struct call_parts parts;
};

struct latency {
	const struct ledger *ledger;
	struct dict calls; /* By thread. */
	struct twins cold;
	uint64_t now; /* In nanoseconds, as are all times here. */
};

struct latency *latency_open(const struct ledger *ledger)
{
	struct latency *latency = alloc_zeroed(1, sizeof(*latency));

	*latency = (struct latency){ ledger, .cold = { ledger->profile, .kind = FRAME_OFF_CPU } };
	return latency;
}

void latency_advance(struct latency *latency, const struct perf_sample *sample)
{
	uint64_t time = sample->time * 1000 + sample->nanoseconds;

	if (time > latency->now)
		latency->now = time;
}

static void drop_call(struct timed_call *call)
{
	call->open = false;
	path_release(&call->path);
	call_parts_release(&call->parts);
}

/* Returns whether it was slow enough to count. */
static bool end_call(struct latency *latency, struct timed_call *call)
{
	uint64_t limit = latency->ledger->options->slower_than;

	call->logged.length = latency->now - call->since;
	/* Rounding both ends, and not the difference, keeps the sum of many brief calls true. */
	call->logged.weight = weight_of(latency->now / 1000 - call->since / 1000);
	if (!limit)
		ledger_add(latency->ledger, call->path, call->logged);
	else if (call->logged.length > limit)
		call_parts_weigh(&call->parts, &call->path, call->logged, &latency->cold,
				 latency->ledger);
	drop_call(call);
	return call->logged.length > limit;
}

static void cut_call(struct latency *latency, struct timed_call *call)
{
	if (call->open && !call->seems_left)
		end_call(latency, call);
	drop_call(call);
}

static bool is_open(const void *call)
{
	return ((const struct timed_call *)call)->open;
}

/* The stack pointer tells what is nested, since a count of the depth would never recover from a
 * lost event or a longjmp(). */
void latency_add(struct latency *latency, const struct perf_sample *sample, const struct path *path,
		 struct sample logged)
{
	dict_sweep(&latency->calls, sizeof(struct timed_call), is_open);

	struct timed_call *call = dict_add(&latency->calls, DICT_KEY(sample->tid), sizeof(*call));
	struct durations *durations = latency->ledger->options->durations;
	uint64_t sp;

	latency_advance(latency, sample);
	if (fields_number(sample, SPAN("entered"), &sp) &&
	    (!call->open || call->seems_left || sp >= call->sp)) {
		drop_call(call);
		*call = (struct timed_call){ true, false, sp, latency->now, .logged = logged };
		path_append(&call->path, path->frames, path->depth);
	} else if (fields_number(sample, SPAN("returned"), &sp) && call->open && sp >= call->sp) {
		bool slow = end_call(latency, call);

		if (durations) {
			durations_add(durations, call->logged.length, 1);
			durations->slow += slow;
		}
	}
}

/* Unwinding stops at the return probe, so within the call it never finds the callers. Frame
 * pointers do find them, but may skip the function, and before Linux 6.11 its caller. */
void latency_observe(struct latency *latency, const struct perf_sample *sample,
		     const struct path *path)
{
	struct timed_call *call = dict_find(&latency->calls, DICT_KEY(sample->tid));
	size_t shared = call ? call_parts_shared(latency->ledger->profile, &call->path, path) : 0;

	if (shared)
		call->seems_left = shared + (sample->is_unwound ? 0 : 2) < call->path.depth;
}

void latency_add_part(struct latency *latency, int64_t tid, struct path *path, struct sample part)
{
	struct timed_call *call = dict_find(&latency->calls, DICT_KEY(tid));

	if (call && call->open && latency->ledger->options->slower_than)
		call_parts_add(&call->parts, path, part);
}

void latency_end_thread(struct latency *latency, int64_t tid)
{
	struct timed_call *call = dict_find(&latency->calls, DICT_KEY(tid));

	if (call)
		cut_call(latency, call);
}

void latency_close(struct latency *latency)
{
	for (size_t i = 0; i < latency->calls.count; i++)
		cut_call(latency, latency->calls.items[i]);
	path_release(&latency->cold.known);
	dict_release(&latency->calls);
	free(latency);
}
