#include "formats/json/intervals.h"

#include "common/tables/dict.h"

/* The B events of one name that await their E. */
struct waiting {
	struct begun *innermost;
	int64_t stray_at; /* When an E last came with none. */
	size_t strays;
};

struct begun {
	struct interval *interval;
	struct begun *outer, *outer_namesake;
};

struct pairing {
	struct dict by_name;
	struct arena memory;
	struct begun *innermost; /* Of any name. It may have ended since. */
	struct unpaired *unpaired;
};

static struct waiting *waiting_for(struct pairing *pairing, uint32_t name)
{
	return dict_add(&pairing->by_name, DICT_KEY(name), sizeof(struct waiting));
}

static void begin_interval(struct pairing *pairing, struct interval *interval)
{
	struct waiting *waiting = waiting_for(pairing, interval->name);

	/* It took no time, and whoever sorted the events put its E first. */
	if (waiting->strays && waiting->stray_at == interval->start) {
		interval->end = interval->start;
		waiting->strays--;
		pairing->unpaired->ends--;
		return;
	}

	struct begun *begun = arena_alloc(&pairing->memory, sizeof(*begun));

	*begun = (struct begun){ interval, pairing->innermost, waiting->innermost };
	pairing->innermost = waiting->innermost = begun;
}

/* An E ends the innermost B of its name; or, as it need not have one, the innermost of all. */
static void end_interval(struct pairing *pairing, const struct interval *end)
{
	while (pairing->innermost && pairing->innermost->interval->end != INTERVAL_UNFINISHED)
		pairing->innermost = pairing->innermost->outer;

	struct waiting *waiting = waiting_for(pairing, end->name || !pairing->innermost ?
							       end->name :
							       pairing->innermost->interval->name);

	if (waiting->innermost) {
		waiting->innermost->interval->end = end->start;
		waiting->innermost = waiting->innermost->outer_namesake;
		return;
	}
	waiting->strays = waiting->stray_at == end->start ? waiting->strays + 1 : 1;
	waiting->stray_at = end->start;
	pairing->unpaired->ends++;
}

static int by_start(const void *left, const void *right)
{
	const struct interval *a = left, *b = right;

	return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->arrival, b->arrival);
}

static int outer_first(const void *left, const void *right)
{
	const struct interval *a = left, *b = right;

	return a->start == b->start && a->end != b->end ? ORDER(b->end, a->end) : by_start(a, b);
}

/* Leaves only those that take time, outer before inner. Returns the last time of any event. */
static int64_t pair_events(interval_list *intervals, struct unpaired *unpaired)
{
	struct pairing pairing = { .unpaired = unpaired };
	int64_t last = INT64_MIN;
	size_t kept = 0;

	LIST_SORT(*intervals, by_start);
	for (size_t i = 0; i < intervals->count; i++) {
		if (intervals->items[i].phase == 'B')
			begin_interval(&pairing, &intervals->items[i]);
		else if (intervals->items[i].phase == 'E')
			end_interval(&pairing, &intervals->items[i]);
	}
	for (size_t i = 0; i < intervals->count; i++) {
		struct interval interval = intervals->items[i];
		int64_t known = interval.end == INTERVAL_UNFINISHED ? interval.start : interval.end;

		last = MAX(known, last);
		if (interval.phase == 'E' || interval.end <= interval.start)
			continue;
		unpaired->begins += interval.end == INTERVAL_UNFINISHED;
		intervals->items[kept++] = interval;
	}
	intervals->count = kept;
	LIST_SORT(*intervals, outer_first);
	dict_release(&pairing.by_name);
	arena_release(&pairing.memory);
	return last;
}

struct level {
	const struct interval *interval;
	uint32_t call;
	int64_t until; /* When it or a level above it ends. */
};

struct sweep {
	struct reader *reader;
	struct calls calls;
	LIST_OF(struct level) stack;
	int64_t now;
};

static void push_level(struct sweep *sweep, const struct interval *interval)
{
	struct level outer = sweep->stack.count ?
				     sweep->stack.items[sweep->stack.count - 1] :
				     (struct level){ NULL, NO_CALL, INTERVAL_UNFINISHED };

	LIST_ADD(sweep->stack,
		 (struct level){ interval, calls_child(&sweep->calls, outer.call, interval->frame),
				 MIN(interval->end, outer.until) });
}

/* One that outlasts its caller goes on without it. One whose E was lost ends with it. */
static bool pop_ended(struct sweep *sweep)
{
	size_t depth = sweep->stack.count;

	while (sweep->stack.count && sweep->stack.items[sweep->stack.count - 1].until <= sweep->now)
		sweep->stack.count--;

	size_t first = sweep->stack.count;

	for (size_t i = first; i < depth; i++) {
		const struct interval *interval = sweep->stack.items[i].interval;

		if (interval->end > sweep->now && interval->end != INTERVAL_UNFINISHED)
			push_level(sweep, interval);
	}
	return reader_spend(sweep->reader, depth - first);
}

static bool advance(struct sweep *sweep, int64_t to)
{
	while (sweep->stack.count && sweep->now < to) {
		struct level top = sweep->stack.items[sweep->stack.count - 1];
		int64_t start = sweep->now;

		sweep->now = MIN(top.until, to);
		if (!reader_add_between(sweep->reader, top.call, start, sweep->now) ||
		    !pop_ended(sweep))
			return false;
	}
	sweep->now = to;
	return true;
}

bool intervals_add(struct reader *reader, interval_list *intervals, struct span thread, int64_t tid,
		   struct unpaired *unpaired)
{
	struct unpaired found = { 0 };
	struct sweep sweep = { .reader = reader };
	int64_t last = pair_events(intervals, &found);
	bool ok = true;

	if (!intervals->count ||
	    !reader_begin(reader, &sweep.calls, metrics_add(&reader->load->metrics, "wall", "us"),
			  thread, tid))
		return true;
	unpaired->begins += found.begins;
	unpaired->ends += found.ends;
	for (size_t i = 0; ok && i < intervals->count; i++) {
		ok = advance(&sweep, intervals->items[i].start);
		push_level(&sweep, &intervals->items[i]);
	}
	ok = ok && advance(&sweep, last);
	calls_release(&sweep.calls);
	free(sweep.stack.items);
	return ok;
}
