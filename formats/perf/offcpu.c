#include "formats/perf/offcpu.h"

#include <assert.h>

#include "common/base/buffer.h"
#include "common/tables/dict.h"
#include "formats/perf/fields.h"

enum { FEW_THREADS = 4096, LINGERING_US = 1000000 };

enum state {
	RUNNING, /* As one is at first. */
	SAMPLED, /* On its way out. */
	WAITING,
	DEAD,
};

struct thread {
	enum state state;
	bool rooted, preempted;
	uint64_t since;
	uint32_t labels;
	struct path path;
};

struct offcpu {
	const struct perf_options *options;
	struct profile *profile;
	struct tally *tally;
	uint32_t metric;
	struct findings *findings;
	struct dict threads; /* By id. */
	size_t most_threads;
	uint64_t now;
	uint32_t preempted, dying; /* Locations. */
	struct path cold; /* By location: its twin that is off CPU, or NO_LOCATION until needed. */
};

struct offcpu *offcpu_open(const struct perf_options *options, struct profile *profile,
			   struct tally *tally, uint32_t metric, struct findings *findings)
{
	struct offcpu *offcpu = alloc_zeroed(1, sizeof(*offcpu));
	struct frame dying = { .name = options->modules ? SPAN("kernel`do_task_dead") :
							  SPAN("do_task_dead"),
			       .kind = options->kernel ? FRAME_KERNEL : FRAME_PLAIN,
			       .module = SPAN("kernel") };

	offcpu->options = options;
	offcpu->profile = profile;
	offcpu->tally = tally;
	offcpu->metric = metric;
	offcpu->findings = findings;
	offcpu->preempted = profile_name(profile, SPAN("[preempted]"));
	offcpu->dying = profile_add_frame(profile, dying);
	return offcpu;
}

/* NULL for the idle task and for one that is exiting: neither waits for anything. */
static struct thread *find_thread(struct offcpu *offcpu, int64_t tid)
{
	return tid > 0 ? dict_add(&offcpu->threads, DICT_KEY(tid), sizeof(struct thread)) : NULL;
}

/* A root that is all there is must show the wait itself. A frame has one kind, which chooses its
 * colour. */
static void mark_cold(struct offcpu *offcpu, struct path *path, bool rooted)
{
	struct path *cold = &offcpu->cold;

	if (!path->depth)
		path_push(path, profile_name(offcpu->profile, SPAN(PROFILE_NO_STACK)));
	for (size_t i = rooted && path->depth > 1; i < path->depth; i++) {
		uint32_t id = path->frames[i];

		while (cold->depth <= id)
			path_push(cold, NO_LOCATION);
		if (cold->frames[id] == NO_LOCATION)
			cold->frames[id] = profile_change_kind(offcpu->profile, id, FRAME_OFF_CPU);
		path->frames[i] = cold->frames[id];
	}
}

static void end_wait(struct offcpu *offcpu, struct thread *thread, uint64_t end)
{
	const struct time_range *range = &offcpu->options->time;
	bool waited = thread->state == SAMPLED || thread->state == WAITING;
	uint64_t start = thread->since;

	thread->state = RUNNING;
	if (range->given) {
		uint64_t from = range->start / 1000, to = range->end / 1000;

		start = start > from ? start : from;
		end = end < to ? end : to;
	}
	if (!waited || end <= start)
		return;
	if (thread->preempted)
		path_push(&thread->path, offcpu->preempted);
	if (offcpu->options->hot_cold)
		mark_cold(offcpu, &thread->path, thread->rooted);

	struct sample wait = { weight_of(end - start), start * 1000, (end - start) * 1000,
			       .labels = thread->labels };
	bool added = tally_add_sample(offcpu->tally, &thread->path, offcpu->metric, wait);

	assert(added);
	(void)added;
}

void offcpu_close(struct offcpu *offcpu)
{
	uint64_t end = offcpu->options->until > offcpu->now ? offcpu->options->until : offcpu->now;

	for (size_t i = 0; i < offcpu->threads.count; i++) {
		struct thread *thread = offcpu->threads.items[i];

		end_wait(offcpu, thread, end);
		path_release(&thread->path);
	}
	dict_release(&offcpu->threads);
	path_release(&offcpu->cold);
	free(offcpu);
}

static bool is_away(const void *thread)
{
	return ((const struct thread *)thread)->state != RUNNING;
}

/* A running thread is as one never met. Without this, memory would grow with each that ever ran. */
static void forget_running(struct offcpu *offcpu)
{
	for (size_t i = 0; i < offcpu->threads.count; i++) {
		struct thread *thread = offcpu->threads.items[i];

		if (thread->state == DEAD && thread->since + LINGERING_US < offcpu->now)
			thread->state = RUNNING;
		if (thread->state == RUNNING)
			path_release(&thread->path);
	}
	dict_keep(&offcpu->threads, sizeof(struct thread), is_away);
	offcpu->most_threads = 2 * offcpu->threads.count;
}

void offcpu_advance(struct offcpu *offcpu, uint64_t time)
{
	if (offcpu->threads.count > offcpu->most_threads + FEW_THREADS)
		forget_running(offcpu);
	if (time > offcpu->now)
		offcpu->now = time;
}

static void start_wait(struct offcpu *offcpu, struct thread *thread, uint64_t time, uint32_t labels,
		       const struct path *path, bool rooted)
{
	thread->state = SAMPLED;
	thread->since = time;
	thread->labels = labels;
	thread->rooted = rooted;
	thread->preempted = false;
	thread->path.depth = 0;
	for (size_t i = 0; i < path->depth; i++) {
		path_push(&thread->path, path->frames[i]);
		if (path->frames[i] == offcpu->dying)
			thread->state = DEAD;
	}
}

static void resume_next(struct offcpu *offcpu, const struct perf_sample *sample)
{
	uint64_t tid;

	if (!fields_number(sample, SPAN("next_pid"), &tid))
		return;

	struct thread *next = find_thread(offcpu, (int64_t)tid);

	if (next && next->state != RUNNING) {
		offcpu->findings->counts[FOUND_SWITCHES]++;
		end_wait(offcpu, next, sample->time);
	}
}

void offcpu_block(struct offcpu *offcpu, const struct perf_sample *sample, uint32_t labels,
		  const struct path *path, bool rooted)
{
	resume_next(offcpu, sample);

	struct thread *thread = find_thread(offcpu, sample->tid);
	enum departure departure = fields_departure(sample);

	if (!thread)
		return;

	/* With two switch events in one recording, a thread is sampled twice on its way out. */
	bool again = thread->state == SAMPLED && offcpu->findings->counts[FOUND_SWITCHES] &&
		     sample->time - thread->since < 100;

	if (thread->state == WAITING || (thread->state == SAMPLED && !again))
		offcpu->findings->counts[FOUND_NO_RETURN]++;
	start_wait(offcpu, thread, sample->time, labels, path, rooted);
	thread->preempted = departure == LEAVES_PREEMPTED;
	if (departure == LEAVES_DEAD)
		thread->state = DEAD;
}

bool offcpu_confirm(struct offcpu *offcpu, int64_t tid, bool preempted)
{
	struct thread *thread = find_thread(offcpu, tid);

	if (!thread || thread->state == DEAD)
		return true;
	if (thread->state != SAMPLED) {
		offcpu->findings->counts[FOUND_NO_RETURN] += thread->state == WAITING;
		return false;
	}
	thread->state = WAITING;
	thread->preempted |= preempted;
	return true;
}

void offcpu_block_unsampled(struct offcpu *offcpu, const struct perf_sample *thread,
			    uint32_t labels, const struct path *path, bool rooted, bool preempted)
{
	start_wait(offcpu, find_thread(offcpu, thread->tid), thread->time, labels, path, rooted);
	offcpu_confirm(offcpu, thread->tid, preempted);
}

void offcpu_resume(struct offcpu *offcpu, int64_t tid, uint64_t time)
{
	struct thread *thread = find_thread(offcpu, tid);

	if (thread)
		end_wait(offcpu, thread, time);
}
