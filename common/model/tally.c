#include "common/model/tally.h"

#include "common/base/limits.h"
#include "common/model/stack-set.h"
#include "common/tables/hash.h"

#define RECENT_PAIRS 8192
#define RECENT_SIZE (RECENT_PAIRS * sizeof(struct recent[2])) /* A cache line to a pair. */
#define RECENT_WORTH_AFTER 4096 /* Stacks added; fewer would not pay for the page faults. */

/* Weight for a stack that came again lately. Without it, threads would queue at a hot one.
 * As in a memo, a fingerprint stands for the frames: its low part picks the pair of entries. */
struct recent {
	struct stack *stack;
	uint64_t hash;
	weight_t unshared;
};

/* A stack that waits for the next one, while its places in the tables are fetched. */
struct waiting {
	struct path path; /* Empty if there is none. */
	uint32_t metric;
	struct fingerprint print;
	weight_t before, weight;
	bool has_sample; /* It is logged once its stack is known. */
	struct sample sample;
};

struct tally {
	struct profile *profile;
	struct stack_set *set; /* The profile keeps it beside a lock that other threads write to. */
	bool adds_before;
	struct arena memory;
	LIST_OF(struct stack *) created; /* In order of arrival. */
	weight_t total, total_before;
	struct recent (*recent)[2]; /* The newer of a pair comes first. */
	uint64_t additions;
	struct waiting waiting;
	struct stack *latest;
	struct samples samples;
	struct table merged_samples;
};

struct tally *tally_open(struct profile *profile)
{
	struct tally *tally = alloc_zeroed(1, sizeof(*tally));

	tally->profile = profile;
	tally->set = profile->set;
	tally->adds_before = profile->adds_before;
	return tally;
}

static void share(struct tally *tally, const struct recent *recent)
{
	if (recent->unshared)
		stack_set_add_to(tally->set, recent->stack, recent->hash,
				 tally->adds_before ? recent->unshared : 0,
				 tally->adds_before ? 0 : recent->unshared);
}

static struct stack *append(struct tally *tally, const struct stack_key *key, weight_t before,
			    weight_t weight)
{
	struct stack *stack = stack_from_key(&tally->memory, key);

	stack->before = before;
	stack->weight = weight;
	LIST_ADD(tally->created, stack);
	return stack;
}

static struct stack *add_to_recent(struct recent pair[2], uint64_t hash, weight_t weight)
{
	struct recent *recent = &pair[pair[1].hash == hash];

	if (recent->hash != hash || !recent->stack)
		return NULL;
	recent->unshared = weight_add(recent->unshared, weight);
	return recent->stack;
}

static struct recent *pair_of(const struct tally *tally, struct fingerprint print)
{
	return tally->recent ? tally->recent[print.low % RECENT_PAIRS] : NULL;
}

static struct stack *merge(struct tally *tally, const struct stack_key *key, struct recent *pair,
			   weight_t before, weight_t weight)
{
	struct stack *stack = pair ? add_to_recent(pair, key->hash, before + weight) : NULL;
	bool created;

	if (stack)
		return stack;
	stack = stack_set_add(tally->set, key, before, weight, &tally->memory, &created);

	if (created) {
		LIST_ADD(tally->created, stack);
	} else if (pair) {
		share(tally, &pair[1]);
		pair[1] = pair[0];
		pair[0] = (struct recent){ stack, key->hash, 0 };
	}
	return stack;
}

/* Without their times, the samples that have one stack and one set of labels become one. */
static inline void log_sample(struct samples *log, struct table *merged, unsigned wants,
			      struct sample sample)
{
	if (!(wants & WANTS_TIMES)) {
		const uint64_t key[] = { (uintptr_t)sample.stack, sample.labels };
		struct table_probe probe = table_probe(merged, hash_bytes(key, sizeof(key)));

		for (uint32_t index; table_next(&probe, &index);) {
			struct sample *known = &log->items[index];

			if (known->stack == sample.stack && known->labels == sample.labels &&
			    known->is_before == sample.is_before) {
				known->weight = weight_add(known->weight, sample.weight);
				return;
			}
		}
		table_insert(merged, &probe, log->count);
		sample.time = SAMPLE_NO_TIME;
		sample.length = 0;
	}
	LIST_ADD(*log, sample);
}

static void settle(struct tally *tally)
{
	struct waiting *waiting = &tally->waiting;
	struct stack_key key = { waiting->path.frames, (uint32_t)waiting->path.depth,
				 waiting->metric, waiting->print.high };
	bool is_pair = waiting->before &&
		       !tally->adds_before; /* A recent one has a single weight. */

	if (key.depth)
		tally->latest = merge(tally, &key, is_pair ? NULL : pair_of(tally, waiting->print),
				      waiting->before, waiting->weight);
	if (waiting->has_sample) {
		waiting->sample.stack = tally->latest;
		log_sample(&tally->samples, &tally->merged_samples, tally->profile->wants,
			   waiting->sample);
	}
	waiting->path.depth = 0;
	waiting->has_sample = false;
}

static void add_waiting(struct tally *tally, const struct stack_key *key, weight_t before,
			weight_t weight)
{
	struct span bytes = { (const char *)key->frames, key->depth * sizeof(*key->frames) };
	struct fingerprint print = fingerprint_with(fingerprint_of(bytes), key->metric);
	struct path *path = &tally->waiting.path;

	if (!tally->recent && tally->additions >= RECENT_WORTH_AFTER)
		tally->recent = memset(alloc_aligned(RECENT_SIZE), 0, RECENT_SIZE);
	__builtin_prefetch(pair_of(tally, print));
	stack_set_prefetch(tally->set, print.high);
	settle(tally);
	ARRAY_RESERVE(path->frames, path->capacity, key->depth);
	memcpy(path->frames, bytes.ptr, bytes.len);
	path->depth = key->depth;
	tally->waiting.metric = key->metric;
	tally->waiting.print = print;
	tally->waiting.before = before;
	tally->waiting.weight = weight;
}

static void count_addition(struct tally *tally, weight_t before, weight_t weight)
{
	tally->additions++;
	tally->total = weight_add(tally->total, weight);
	tally->total_before = weight_add(tally->total_before, before);
}

bool tally_add_pair(struct tally *tally, const struct path *path, uint32_t metric, weight_t before,
		    weight_t weight)
{
	struct stack_key key = { path->frames, (uint32_t)path->depth, metric, 0 };
	uint32_t no_stack;

	if (path->depth > LIMIT_DEPTH)
		return false;
	if (path->depth == 0) {
		no_stack = profile_name(tally->profile, SPAN(PROFILE_NO_STACK));
		key.frames = &no_stack;
		key.depth = 1;
	}
	count_addition(tally, before, weight);
	if (tally->profile->in_sequence) {
		settle(tally);
		tally->latest = append(tally, &key, before, weight);
	} else {
		add_waiting(tally, &key, before, weight);
	}
	return true;
}

bool tally_add(struct tally *tally, const struct path *path, uint32_t metric, weight_t weight)
{
	return tally->adds_before ? tally_add_pair(tally, path, metric, weight, 0) :
				    tally_add_pair(tally, path, metric, 0, weight);
}

bool tally_add_sample(struct tally *tally, const struct path *path, uint32_t metric,
		      struct sample sample)
{
	if (!tally_add(tally, path, metric, sample.weight))
		return false;
	if (tally->profile->wants & WANTS_SAMPLES) {
		tally->waiting.sample = sample;
		tally->waiting.sample.is_before = tally->adds_before;
		tally->waiting.has_sample = true;
	}
	return true;
}

struct stack *tally_latest(struct tally *tally)
{
	settle(tally);
	return tally->latest;
}

void tally_weigh_repeats(struct tally *tally, struct stack *stack, weight_t weight)
{
	weight_t *side = tally->adds_before ? &stack->before : &stack->weight;

	*side = weight_add(*side, weight);
}

void tally_log_repeat(struct tally *tally, struct sample sample)
{
	if (tally->waiting.has_sample)
		settle(tally);
	sample.is_before = tally->adds_before;
	count_addition(tally, sample.is_before ? sample.weight : 0,
		       sample.is_before ? 0 : sample.weight);
	if (tally->profile->wants & WANTS_SAMPLES)
		log_sample(&tally->samples, &tally->merged_samples, tally->profile->wants, sample);
}

static void hand_over_samples(struct tally *tally)
{
	struct profile *profile = tally->profile;

	if (profile->wants & WANTS_TIMES && !profile->samples.items) {
		profile->samples = tally->samples;
		tally->samples = (struct samples){ 0 };
	}
	for (size_t i = 0; i < tally->samples.count; i++)
		log_sample(&profile->samples, &profile->merged_samples, profile->wants,
			   tally->samples.items[i]);
}

void tally_close(struct tally *tally)
{
	struct profile *profile = tally->profile;

	settle(tally);
	for (size_t i = 0; tally->recent && i < 2 * RECENT_PAIRS; i++)
		share(tally, &tally->recent[i / 2][i % 2]);

	pthread_mutex_lock(&profile->lock);
	LIST_APPEND(profile->stacks, tally->created);
	hand_over_samples(tally);
	profile->total = weight_add(profile->total, tally->total);
	profile->total_before = weight_add(profile->total_before, tally->total_before);
	profile->additions += tally->additions;
	arena_adopt(&profile->memory, &tally->memory);
	pthread_mutex_unlock(&profile->lock);

	table_release(&tally->merged_samples);
	free(tally->samples.items);
	free(tally->created.items);
	free(tally->recent);
	path_release(&tally->waiting.path);
	free(tally);
}
