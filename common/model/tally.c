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
};

struct tally {
	struct profile *profile;
	struct stack_set *set; /* The profile keeps it beside a lock that other threads write to. */
	struct arena memory;
	struct stack **created; /* In order of arrival. */
	size_t count, capacity;
	weight_t total, total_before;
	struct recent (*recent)[2]; /* The newer of a pair comes first. */
	size_t added;
	struct waiting waiting;
	struct stack *latest;
	struct samples samples;
};

struct tally *tally_open(struct profile *profile)
{
	struct tally *tally = alloc_zeroed(1, sizeof(*tally));

	tally->profile = profile;
	tally->set = profile->set;
	return tally;
}

static void share(struct tally *tally, const struct recent *recent)
{
	if (recent->unshared)
		stack_set_add_to(tally->set, recent->stack, recent->hash, 0, recent->unshared);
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

static struct recent *pair_of(const struct tally *tally, struct fingerprint print)
{
	return tally->recent ? tally->recent[print.low % RECENT_PAIRS] : NULL;
}

static struct stack *merge(struct tally *tally, const struct stack_key *key, struct recent *pair,
			   weight_t before, weight_t weight)
{
	struct stack *stack = pair ? add_to_recent(pair, key->hash, weight) : NULL;
	bool created;

	if (stack)
		return stack;
	stack = stack_set_add(tally->set, key, before, weight, &tally->memory, &created);

	if (created) {
		note_created(tally, stack);
	} else if (pair) {
		share(tally, &pair[1]);
		pair[1] = pair[0];
		pair[0] = (struct recent){ stack, key->hash, 0 };
	}
	return stack;
}

static void settle(struct tally *tally)
{
	struct waiting *waiting = &tally->waiting;
	struct stack_key key = { waiting->path.frames, (uint32_t)waiting->path.depth,
				 waiting->metric, waiting->print.high };

	if (key.depth)
		tally->latest = merge(tally, &key,
				      waiting->before ? NULL : pair_of(tally, waiting->print),
				      waiting->before, waiting->weight);
	waiting->path.depth = 0;
}

static void add_waiting(struct tally *tally, const struct stack_key *key, weight_t before,
			weight_t weight)
{
	struct span bytes = { (const char *)key->frames, key->depth * sizeof(*key->frames) };
	struct fingerprint print = fingerprint_with(fingerprint_of(bytes), key->metric);
	struct path *path = &tally->waiting.path;

	if (++tally->added == RECENT_WORTH_AFTER)
		tally->recent = memset(alloc_aligned(RECENT_SIZE), 0, RECENT_SIZE);
	__builtin_prefetch(pair_of(tally, print));
	stack_set_prefetch(tally->set, print.high);
	settle(tally);
	ARRAY_RESERVE(path->frames, path->capacity, key->depth);
	memcpy(path->frames, bytes.ptr, bytes.len);
	path->depth = key->depth;
	tally->waiting = (struct waiting){ *path, key->metric, print, before, weight };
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
	if (tally->profile->in_sequence)
		tally->latest = append(tally, &key, before, weight);
	else
		add_waiting(tally, &key, before, weight);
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
	if (tally->profile->wants & WANTS_SAMPLES)
		sample.stack = tally_latest(tally);
	log_sample(tally, &sample);
	return true;
}

struct stack *tally_latest(struct tally *tally)
{
	settle(tally);
	return tally->latest;
}

void tally_repeat(struct tally *tally, const struct sample *sample)
{
	tally->total = weight_add(tally->total, sample->weight);
	sample->stack->weight = weight_add(sample->stack->weight, sample->weight);
	log_sample(tally, sample);
}

void tally_close(struct tally *tally)
{
	struct profile *profile = tally->profile;
	struct samples *log = &profile->samples;

	settle(tally);
	for (size_t i = 0; tally->recent && i < 2 * RECENT_PAIRS; i++)
		share(tally, &tally->recent[i / 2][i % 2]);

	pthread_mutex_lock(&profile->lock);
	profile_append(profile, tally->created, tally->count, tally->total_before, tally->total);
	ARRAY_RESERVE(log->items, log->capacity, log->count + tally->samples.count);
	for (size_t i = 0; i < tally->samples.count; i++)
		log->items[log->count++] = tally->samples.items[i];
	arena_adopt(&profile->memory, &tally->memory);
	pthread_mutex_unlock(&profile->lock);

	free(tally->samples.items);
	free(tally->created);
	free(tally->recent);
	path_release(&tally->waiting.path);
	free(tally);
}
