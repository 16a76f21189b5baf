/* v8-add.c - joins the nodes of a gathered profile into a tree, and weighs its samples. */
#include "common/tables/dict.h"
#include "formats/json/v8.h"

#define SPARSEST 4 /* Ids for each node, up to which an array maps them to the calls. */

struct linker {
	struct reader *reader;
	struct v8_profile *profile;
	uint32_t *by_id; /* The call plus one, for the ids below `dense`. */
	size_t dense;
	struct dict sparse; /* The same for the others. */
	bool has_unknown;
};

static inline uint32_t *slot_of(struct linker *linker, uint32_t id)
{
	return id < linker->dense ? &linker->by_id[id] :
				    dict_add(&linker->sparse, DICT_KEY(id), sizeof(uint32_t));
}

static bool index_nodes(struct linker *linker)
{
	const struct v8_profile *profile = linker->profile;

	for (uint32_t call = 0; call < profile->nodes.count; call++) {
		uint32_t id = profile->nodes.items[call].id;

		if (id == V8_NO_ID)
			continue;

		uint32_t *slot = slot_of(linker, id);

		if (*slot)
			return tokens_refuse(&linker->reader->tokens,
					     "the id %u belongs to two nodes", id);
		*slot = call + 1;
	}
	return true;
}

static uint32_t stand_in_for(struct linker *linker, uint32_t id)
{
	struct reader *reader = linker->reader;
	struct frame unknown = { .name = SPAN("[unknown]") };

	if (!linker->profile->may_lack_nodes)
		tokens_refuse(&reader->tokens, "the id %u is used, but no node has it", id);
	linker->has_unknown = true;
	return calls_add(&linker->profile->calls, NO_CALL,
			 profile_add_frame(reader->load->profile, unknown));
}

static inline uint32_t call_of(struct linker *linker, uint32_t id)
{
	uint32_t *slot = slot_of(linker, id);

	if (!*slot)
		*slot = stand_in_for(linker, id) + 1;
	return *slot - 1;
}

/* Afterwards the samples name calls. */
static bool resolve_ids(struct linker *linker)
{
	struct v8_profile *profile = linker->profile;
	struct tokens *tokens = &linker->reader->tokens;

	for (size_t i = 0; i < profile->links.count && !tokens->fault; i++) {
		struct v8_link link = profile->links.items[i];
		uint32_t parent = call_of(linker, link.parent), child = call_of(linker, link.child);
		struct call *call = &profile->calls.items[child];

		if (call->parent != NO_CALL && call->parent != parent)
			return tokens_refuse(
				tokens,
				"node %u has two parents, so the nodes form a cycle or no tree",
				link.child);
		call->parent = parent;
	}
	for (size_t i = 0; i < profile->samples.count && !tokens->fault; i++)
		profile->samples.items[i] = call_of(linker, profile->samples.items[i]);
	return !tokens->fault && (!calls_have_cycle(&profile->calls) ||
				  tokens_refuse(tokens, "its nodes form a cycle"));
}

static bool link_nodes(struct reader *reader, struct v8_profile *profile)
{
	struct linker linker = { reader, profile, .dense = SPARSEST * profile->nodes.count };

	linker.by_id = alloc_zeroed(linker.dense, sizeof(*linker.by_id));

	bool ok = index_nodes(&linker) && resolve_ids(&linker);

	if (ok && linker.has_unknown)
		report_remark(
			reader->load->report,
			"the trace has lost part of a CPU profile, so some calls are [unknown]");
	dict_release(&linker.sparse);
	free(linker.by_id);
	return ok;
}

static int64_t nanoseconds_of(const struct v8_profile *profile, decimal_t time)
{
	bool is_seconds = profile->is_nested && !profile->times_are_deltas;

	return tokens_clamp_time(time / (decimal_t)(WEIGHT_ONE / (is_seconds ? 1000000000 : 1000)));
}

enum activity { IN_SCRIPT, IDLE, COLLECTING, IN_PROGRAM, IN_REGEXP };

struct moment {
	enum activity activity;
	uint32_t frame; /* The outermost. */
};

static struct moment moment_of(struct reader *reader, const struct calls *calls, uint32_t call)
{
	uint32_t frame = NO_FRAME;
	size_t depth = 0, climbed = 0;

	for (; call != NO_CALL; call = calls->items[call].parent, climbed++) {
		if (calls->items[call].frame != NO_FRAME) {
			frame = calls->items[call].frame;
			depth++;
		}
	}
	reader_spend(reader, climbed);

	struct span name = depth == 1 ? profile_title(reader->load->profile, frame) : SPAN("");

	return (struct moment){ span_is(name, "(garbage collector)") ? COLLECTING :
				span_is(name, "(program)")	     ? IN_PROGRAM :
				span_starts(name, "RegExp: ")	     ? IN_REGEXP :
				span_is(name, "(idle)")		     ? IDLE :
								       IN_SCRIPT,
				frame };
}

/* V8 takes no stack while its collector or some of its own code runs. In a chart such a sample goes
 * on top of the calls that it interrupts, by the same rule as in the page's interruptions.js. */
static void place_interruptions(struct reader *reader, struct v8_profile *profile)
{
	uint32_t *samples = profile->samples.items;
	size_t count = profile->samples.count;
	struct moment *moments = alloc_zeroed(count, sizeof(*moments));

	for (size_t i = 0; i < count && !reader->tokens.fault; i++)
		moments[i] = moment_of(reader, &profile->calls, samples[i]);
	for (size_t first = 1, end = 1; first < count; first = ++end) {
		bool waits = false;

		for (; end < count && moments[end].activity >= COLLECTING; end++)
			waits |= moments[end].activity == IN_PROGRAM &&
				 moments[end - 1].activity == IN_PROGRAM;
		if (moments[first - 1].activity != IN_SCRIPT)
			continue;

		/* Only the collector is known to interrupt calls that are not seen to go on. */
		bool resumes = !waits && end < count &&
			       moments[end].frame == moments[first - 1].frame;

		for (size_t i = first; i < end && (resumes || moments[i].activity == COLLECTING);
		     i++)
			samples[i] = calls_child(&profile->calls, samples[first - 1],
						 moments[i].frame);
	}
	free(moments);
}

/* A sample lasts until the next one, so the start-up before the first counts for nothing. A time
 * may lie before the previous one; the clock then stands still until it has caught up. */
static bool add_timed_samples(struct reader *reader, const struct v8_profile *profile)
{
	const int64_t *times = profile->times.items;
	size_t count = profile->samples.count;
	bool deltas = profile->times_are_deltas;
	int64_t stated = tokens_clamp_time(times[0] +
					   (deltas ? nanoseconds_of(profile, profile->start) : 0));
	int64_t *until = profile->sampled_until;
	int64_t now = until && *until ? MAX(*until, stated) : stated;

	for (size_t i = 0; i < count; i++) {
		reader_prefetch(reader, profile->samples.items, i, count);
		if (i + 1 < profile->times.count)
			stated = tokens_clamp_time(times[i + 1] + (deltas ? stated : 0));
		else if (deltas && profile->end) /* The old form rounds its end to a second. */
			stated = nanoseconds_of(profile, profile->end);
		if (stated <= now)
			continue;
		if (!reader_add_between(reader, profile->samples.items[i], now, stated))
			return false;
		now = stated;
	}
	if (until)
		*until = now;
	return true;
}

static weight_t multiply(weight_t amount, weight_t each)
{
	weight_t product;

	if (each == WEIGHT_ONE)
		return amount;
	return __builtin_mul_overflow(amount / WEIGHT_ONE, each, &product) ? WEIGHT_MAX + 1 :
									     product;
}

/* The samples, or else the nodes' own amounts. */
static bool add_untimed(struct reader *reader, const struct v8_profile *profile, weight_t each)
{
	bool ok = true;

	for (size_t i = 0; ok && i < profile->samples.count; i++)
		ok = reader_add(reader, profile->samples.items[i], READER_NO_TIME, each);
	for (uint32_t call = 0; ok && !profile->samples.count && call < profile->nodes.count;
	     call++)
		if (profile->nodes.items[call].amount)
			ok = reader_add(reader, call, READER_NO_TIME,
					multiply(profile->nodes.items[call].amount, each));
	return ok;
}

/* An even share of the duration, for samples without times; or 0. */
static weight_t mean_interval(const struct v8_profile *profile)
{
	int64_t start = nanoseconds_of(profile, profile->start);
	int64_t end = nanoseconds_of(profile, profile->end);
	weight_t hits = weight_of(profile->samples.count);

	for (size_t i = 0; !profile->samples.count && i < profile->nodes.count; i++)
		hits = weight_add(hits, profile->nodes.items[i].amount);
	if (hits < WEIGHT_ONE || end <= start)
		return 0;
	return reader_weight_between(0, (int64_t)((uint64_t)(end - start) / (hits / WEIGHT_ONE)));
}

bool v8_add(struct reader *reader, struct v8_profile *profile, struct span thread, int64_t tid)
{
	struct metrics *metrics = &reader->load->metrics;
	size_t samples = profile->samples.count, times = profile->times.count;

	if (!profile->nodes.count && !samples)
		return true;
	/* One more timestamp is the end of the last sample. */
	if (times && times != samples && (profile->times_are_deltas || times != samples + 1))
		return tokens_refuse(&reader->tokens, "it has %zu samples, but %zu times", samples,
				     times);
	if ((samples || profile->links.count) && !link_nodes(reader, profile))
		return false;
	if (profile->lines.count && !profile->may_lack_nodes)
		v8_deal_to_lines(reader, profile);
	if (reader->load->profile->in_sequence && !profile->is_heap)
		place_interruptions(reader, profile);

	weight_t interval = times || profile->is_heap ? 0 : mean_interval(profile);
	uint32_t metric = profile->is_heap  ? metrics_add(metrics, "heap", "bytes") :
			  times || interval ? metrics_add(metrics, "cpu", "us") :
					      metrics_add(metrics, "samples", "samples");

	metrics_prefer(metrics, metric);
	if (!reader_begin(reader, &profile->calls, metric, thread, tid))
		return true;
	return times ? add_timed_samples(reader, profile) :
		       add_untimed(reader, profile, interval ? interval : WEIGHT_ONE);
}
