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

struct tally {
	struct profile *profile;
	struct arena memory;
	struct stack **created; /* In order of arrival. */
	size_t count, capacity;
	weight_t total, total_before;
	struct recent (*recent)[2]; /* The newer of a pair comes first. */
	size_t added;
	struct stack *latest;
	struct samples samples;
};

struct tally *tally_open(struct profile *profile)
{
	struct tally *tally = alloc_zeroed(1, sizeof(*tally));

	tally->profile = profile;
	return tally;
}

static void share(struct tally *tally, const struct recent *recent)
{
	if (recent->unshared)
		stack_set_add_to(tally->profile->set, recent->stack, recent->hash, 0,
				 recent->unshared);
}

void tally_close(struct tally *tally)
{
	struct profile *profile = tally->profile;
	struct samples *log = &profile->samples;

	for (size_t i = 0; tally->recent && i < 2 * RECENT_PAIRS; i++)
		share(tally, &tally->recent[i / 2][i % 2]);

	pthread_mutex_lock(&profile->lock);
	ARRAY_RESERVE(profile->stacks, profile->capacity, profile->count + tally->count);
	for (size_t i = 0; i < tally->count; i++)
		profile->stacks[profile->count++] = tally->created[i];
	profile->total = weight_add(profile->total, tally->total);
	profile->total_before = weight_add(profile->total_before, tally->total_before);
	ARRAY_RESERVE(log->items, log->capacity, log->count + tally->samples.count);
	for (size_t i = 0; i < tally->samples.count; i++)
		log->items[log->count++] = tally->samples.items[i];
	arena_adopt(&profile->memory, &tally->memory);
	pthread_mutex_unlock(&profile->lock);

	free(tally->samples.items);
	free(tally->created);
	free(tally->recent);
	free(tally);
}

static void note_created(struct tally *tally, struct stack *stack)
{
	ARRAY_RESERVE(tally->created, tally->capacity, tally->count + 1);
	tally->created[tally->count++] = stack;
}

static struct stack *append(struct tally *tally, const struct stack_key *key, weight_t before,
			    weight_t weight)
{
	struct stack *stack = stack_from_key(&tally->memory, key);

	stack->before = before;
	stack->weight = weight;
	note_created(tally, stack);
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

static struct stack *merge(struct tally *tally, struct stack_key *key, weight_t before,
			   weight_t weight)
{
	struct span bytes = { (const char *)key->frames, key->depth * sizeof(*key->frames) };
	struct fingerprint print = fingerprint_with(fingerprint_of(bytes), key->metric);

	key->hash = print.high;
	if (++tally->added == RECENT_WORTH_AFTER)
		tally->recent = memset(alloc_aligned(RECENT_SIZE), 0, RECENT_SIZE);

	struct recent *pair = tally->recent && !before ? tally->recent[print.low % RECENT_PAIRS] :
							 NULL;

	struct stack *stack = pair ? add_to_recent(pair, key->hash, weight) : NULL;
	bool created;

	if (stack)
		return stack;
	stack = stack_set_add(tally->profile->set, key, before, weight, &tally->memory, &created);

	if (created) {
		note_created(tally, stack);
	} else if (pair) {
		share(tally, &pair[1]);
		pair[1] = pair[0];
		pair[0] = (struct recent){ stack, key->hash, 0 };
	}
	return stack;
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
	tally->total = weight_add(tally->total, weight);
	tally->total_before = weight_add(tally->total_before, before);
	tally->latest = tally->profile->in_sequence ? append(tally, &key, before, weight) :
						      merge(tally, &key, before, weight);
	return true;
}

static void log_sample(struct tally *tally, const struct sample *sample)
{
	struct samples *log = &tally->samples;

	if (tally->profile->wants & WANTS_SAMPLES) {
		ARRAY_RESERVE(log->items, log->capacity, log->count + 1);
		log->items[log->count++] = *sample;
	}
}

bool tally_add_sample(struct tally *tally, const struct path *path, uint32_t metric,
		      struct sample sample)
{
	if (!tally_add(tally, path, metric, sample.weight))
		return false;
	sample.stack = tally->latest;
	log_sample(tally, &sample);
	return true;
}

struct stack *tally_latest(const struct tally *tally)
{
	return tally->latest;
}

void tally_repeat(struct tally *tally, const struct sample *sample)
{
	tally->total = weight_add(tally->total, sample->weight);
	sample->stack->weight = weight_add(sample->stack->weight, sample->weight);
	log_sample(tally, sample);
}
