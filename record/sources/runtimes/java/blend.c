#include "record/sources/runtimes/java/blend.h"

#include "common/model/tally.h"
#include "common/tables/id-map.h"

enum {
	ANY_THREAD = 0, /* A virtual thread has no id of the system's. */
	PERIODS_BEFORE_FIRST = 10, /* How far back a thread's first stack may stand for it. */
	THREADS_IN_A_ROUND = 5, /* The recorder looks at no more in one period. */
	LOANS_IF_BLIND = 2, /* Of one stack, for each such group. */
	ENOUGH_TO_JUDGE = 100, /* Samples. */
};

/* A stack that the recorder saw. */
struct sighting {
	int64_t tid;
	uint64_t time;
	const struct stack *stack;
	size_t loans; /* How many of the kernel's samples have taken its stack. */
};

struct blender {
	struct blend_options options;
	struct profile *profile;
	const struct view *native;
	LIST_OF(struct sighting) sightings; /* By thread, then by time. */
	bool ids_differ; /* The JVM is in a pid namespace, so all its threads count as one. */
	size_t turn;
	size_t most_loans;
	struct path path;
};

static int64_t tid_of(const struct view *view, const struct sample *sample)
{
	return labels_number(profile_labels(view->profile, sample->labels), "tid");
}

static int by_thread_and_time(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;

	return a->tid != b->tid ? ORDER(a->tid, b->tid) : ORDER(a->time, b->time);
}

/* If the kernel never sampled most of the recorder's threads, the two number them differently. */
static bool ids_differ(const struct view *java, const struct view *native)
{
	struct id_map threads = { 0 };
	size_t known = 0, unknown = 0;
	uint32_t native_threads = 0;

	for (size_t i = 0; i < native->samples.count; i++)
		native_threads += id_map_add(&threads,
					     (uint64_t)tid_of(native, &native->samples.items[i])) ==
				  native_threads;
	for (size_t i = 0; i < java->samples.count; i++) {
		int64_t tid = tid_of(java, &java->samples.items[i]);

		if (tid != ANY_THREAD)
			*(id_map_add(&threads, (uint64_t)tid) < native_threads ? &known :
										 &unknown) += 1;
	}
	id_map_release(&threads);
	return unknown > known;
}

/* The index of the first sighting that is not before this one. */
static size_t seek(const struct blender *blender, int64_t tid, uint64_t time)
{
	size_t low = 0, high = blender->sightings.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (by_thread_and_time(&blender->sightings.items[middle],
				       &(struct sighting){ .tid = tid, .time = time }) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static uint64_t distance(const struct sighting *sighting, uint64_t time)
{
	return sighting->time > time ? sighting->time - time : time - sighting->time;
}

static const struct sighting *nearer(const struct sighting *a, const struct sighting *b,
				     uint64_t time)
{
	return !b || (a && distance(a, time) <= distance(b, time)) ? a : b;
}

static const struct sighting *at_index(const struct blender *blender, size_t index, int64_t tid)
{
	if (!blender->sightings.items || index >= blender->sightings.count)
		return NULL;
	return blender->sightings.items[index].tid == tid ? &blender->sightings.items[index] : NULL;
}

static const struct sighting *nearest_of(struct blender *blender, int64_t tid, uint64_t time)
{
	uint64_t period = blender->options.period;
	size_t next = seek(blender, tid, time);
	const struct sighting *before = at_index(blender, next - 1, tid);
	const struct sighting *found = nearer(before, at_index(blender, next, tid), time);

	if (!found || (!before && blender->options.may_join_late &&
		       distance(found, time) > PERIODS_BEFORE_FIRST * period))
		return NULL;

	/* The recorder sees several threads in one round, and under ANY_THREAD these take turns. */
	size_t first = seek(blender, tid, found->time - period / 2);
	size_t end = seek(blender, tid, found->time + period / 2);

	if (end <= first)
		return found;
	return &blender->sightings.items[first + blender->turn++ % (end - first)];
}

static const struct sighting *find_sighting(struct blender *blender, const struct sample *sample,
					    uint64_t time)
{
	struct span thread = profile_title(blender->native->profile, sample->stack->frames[0]);
	const struct sighting *own = nearest_of(blender, tid_of(blender->native, sample), time);
	bool may_carry_others = blender->ids_differ || span_starts(thread, "ForkJoinPool-");

	return may_carry_others ? nearer(own, nearest_of(blender, ANY_THREAD, time), time) : own;
}

static struct span module_at(const struct blender *blender, const struct stack *stack, size_t at)
{
	return span_basename(profile_frame(blender->native->profile, stack->frames[at]).module);
}

/* The index of the last frame in compiled or interpreted code, or 0. Those below it are guesses. */
static size_t find_java(const struct blender *blender, const struct stack *stack)
{
	size_t at = stack->depth - 1;

	while (at > 0 && !(span_starts(module_at(blender, stack, at), "perf-") &&
			   span_ends(module_at(blender, stack, at), ".map")))
		at--;
	return at;
}

static void push_native(struct blender *blender, uint32_t location)
{
	struct frame frame = frame_as_wanted(profile_frame(blender->native->profile, location),
					     blender->profile->wants);

	if (frame.mapping)
		frame.mapping = profile_add_mapping(blender->profile, *frame.mapping);
	path_push(&blender->path, profile_add_frame(blender->profile, frame));
}

/* A thread goes by Java's name for it, where that is known, so that it makes one tower. */
static void push_thread(struct blender *blender, const struct sample *sample)
{
	int64_t tid = tid_of(blender->native, sample);
	const struct sighting *any = at_index(blender, seek(blender, tid, 0), tid);

	if (any)
		path_push(&blender->path, any->stack->frames[0]);
	else
		push_native(blender, sample->stack->frames[0]);
}

/* An interrupt or a page fault may stand on Java code. `java` is from find_java(). */
static bool is_in_java(const struct blender *blender, const struct stack *stack, size_t java)
{
	return java && (java + 1 == stack->depth ||
			span_starts(module_at(blender, stack, java + 1), "[kernel"));
}

/* Counts what the recorder has and could have had. If it has few though nothing held it up, it is
 * blind in some code, whose time must not go to whatever it did see. */
static void judge_recorder(struct blender *blender, struct blend_gaps *gaps)
{
	const struct samples *samples = &blender->native->samples;
	size_t periods = 0, in_period = 0, in_java = 0;
	uint64_t latest = 0;

	for (size_t i = 0; i < samples->count; i++) {
		const struct sample *sample = &samples->items[i];
		uint64_t time = sample->time + blender->options.clock_offset;

		if (time < blender->options.start ||
		    !is_in_java(blender, sample->stack, find_java(blender, sample->stack)) ||
		    !find_sighting(blender, sample, time))
			continue;
		in_period = time / blender->options.period == latest ? in_period + 1 : 1;
		latest = time / blender->options.period;
		periods += in_period == 1;
		gaps->within_reach += in_period <= THREADS_IN_A_ROUND;
		in_java++;
	}
	gaps->seen = blender->sightings.count;
	gaps->misses_most = gaps->within_reach >= ENOUGH_TO_JUDGE &&
			    gaps->seen < gaps->within_reach / 3;
	gaps->is_blind = gaps->misses_most && 4 * in_java < 3 * periods * blender->options.cpus;
	blender->most_loans =
		gaps->is_blind ? LOANS_IF_BLIND * (1 + in_java / periods / THREADS_IN_A_ROUND) :
				 SIZE_MAX;
}

static const struct stack *borrow_stack(struct blender *blender, const struct sample *sample,
					uint64_t time)
{
	const struct sighting *found = find_sighting(blender, sample, time);

	if (!found)
		return NULL;

	size_t loans = ++blender->sightings.items[found - blender->sightings.items].loans;

	return loans <= blender->most_loans ? found->stack : NULL;
}

/* Returns false for a sample in Java code of which the recorder saw nothing. */
static bool make_path(struct blender *blender, const struct sample *sample, uint64_t time)
{
	const struct stack *stack = sample->stack;
	size_t java = find_java(blender, stack);
	bool in_java = is_in_java(blender, stack, java);
	const struct stack *seen = in_java ? borrow_stack(blender, sample, time) : NULL;

	blender->path.depth = 0;
	for (size_t i = 0; seen && i < seen->depth; i++)
		path_push(&blender->path, seen->frames[i]);
	if (!seen)
		push_thread(blender, sample);
	if (!seen && java)
		path_push(&blender->path, profile_name(blender->profile, SPAN(BLEND_UNNAMED)));
	for (size_t i = java + 1; i < stack->depth; i++)
		push_native(blender, stack->frames[i]);
	return seen || !in_java;
}

/* The native sample's labels, but with the thread's name from the path. */
static uint32_t make_labels(const struct blender *blender, const struct sample *sample)
{
	struct label_set native = profile_labels(blender->native->profile, sample->labels);
	struct label *labels = alloc_zeroed(native.count + 1, sizeof(*labels));

	for (size_t i = 0; i < native.count; i++) {
		labels[i] = *native.items[i];
		if (span_is(labels[i].key, "thread"))
			labels[i].text = profile_title(blender->profile, blender->path.frames[0]);
	}

	uint32_t id = profile_add_labels(blender->profile, labels, native.count);

	free(labels);
	return id;
}

static bool add_samples(struct blender *blender, weight_t *unnamed)
{
	const struct view *native = blender->native;
	struct tally *tally = tally_open(blender->profile);
	bool ok = true;

	for (size_t i = 0; ok && i < native->samples.count; i++) {
		const struct sample *from = &native->samples.items[i];
		struct sample sample = { .weight = from->weight,
					 .time = from->time + blender->options.clock_offset };

		if (sample.time < blender->options.start)
			continue;
		if (!make_path(blender, from, sample.time))
			*unnamed += sample.weight;
		if (blender->profile->wants & WANTS_LABELS)
			sample.labels = make_labels(blender, from);
		ok = tally_add_sample(
			tally, &blender->path,
			profile_add_metric(blender->profile, *view_metric(native, from->stack)),
			sample);
	}
	tally_close(tally);
	return ok;
}

bool blend(struct view *java, const struct view *native, struct blend_options options,
	   struct blend_gaps *gaps, struct error *error)
{
	struct blender blender = { options, java->profile, native,
				   .ids_differ = ids_differ(java, native) };

	for (size_t i = 0; i < java->samples.count; i++) {
		const struct sample *sample = &java->samples.items[i];
		int64_t tid = blender.ids_differ ? ANY_THREAD : tid_of(java, sample);

		LIST_ADD(blender.sightings,
			 (struct sighting){ tid, sample->time, sample->stack, 0 });
	}
	LIST_SORT(blender.sightings, by_thread_and_time);
	*gaps = (struct blend_gaps){ 0 };
	judge_recorder(&blender, gaps);

	bool ok = add_samples(&blender, &gaps->unnamed) || error_set(error, "a stack is too deep");

	free(blender.sightings.items);
	path_release(&blender.path);
	view_release(java);
	return ok && view_take(java, blender.profile, error);
}
