#include "formats/perf/modes/offcpu.h"

#include "common/tables/dict.h"
#include "formats/perf/fields.h"
#include "formats/perf/modes/twins.h"

enum {
	FEW_THREADS = 4096,
	LINGERING_US = 1000000,
	EARLY_WAKEUP_US = 1000, /* One may come while the thread is still on its way out. */
};

enum state {
	RUNNING, /* As one is at first. */
	SAMPLED, /* On its way out. */
	WAITING,
	DEAD,
};

struct thread {
	enum state state;
	bool rooted, preempted;
	int64_t tid;
	uint64_t since, woken;
	uint32_t labels;
	struct path path, waker;
};

struct offcpu {
	const struct ledger *ledger;
	const struct perf_options *options;
	struct findings *findings;
	struct latency *calls;
	struct dict threads; /* By id. */
	size_t most_threads;
	uint64_t now;
	uint32_t preempted, dying; /* Locations. */
	struct twins cold, waking;
};

struct offcpu *offcpu_open(const struct ledger *ledger, struct latency *calls)
{
	const struct perf_options *options = ledger->options;
	struct profile *profile = ledger->profile;
	struct offcpu *offcpu = alloc_zeroed(1, sizeof(*offcpu));
	struct frame dying = { .name = options->modules ? SPAN("kernel`do_task_dead") :
							  SPAN("do_task_dead"),
			       .kind = options->kernel ? FRAME_KERNEL : FRAME_PLAIN,
			       .module = SPAN("kernel") };

	*offcpu = (struct offcpu){ ledger, options, ledger->findings, .calls = calls };
	offcpu->cold = (struct twins){ profile, .kind = FRAME_OFF_CPU };
	offcpu->waking = (struct twins){ profile, .kind = FRAME_WAKER };
	offcpu->preempted = profile_name(profile, SPAN("[preempted]"));
	offcpu->dying = profile_add_frame(profile, dying);
	return offcpu;
}

/* NULL for the idle task and for one that is exiting: neither waits for anything. */
static struct thread *find_thread(struct offcpu *offcpu, int64_t tid)
{
	if (tid <= 0)
		return NULL;

	struct thread *thread = dict_add(&offcpu->threads, DICT_KEY(tid), sizeof(*thread));

	thread->tid = tid;
	return thread;
}

/* A root that is all there is must show the wait itself. */
static void mark_cold(struct offcpu *offcpu, struct path *path, bool rooted)
{
	if (!path->depth)
		path_push(path, profile_name(offcpu->ledger->profile, SPAN(PROFILE_NO_STACK)));
	twins_replace(&offcpu->cold, path, rooted && path->depth > 1);
}

static void add_waker(struct offcpu *offcpu, struct thread *thread, bool has_returned)
{
	struct profile *profile = offcpu->ledger->profile;
	struct path *path = &thread->path;
	size_t start = path->depth + 1;

	path_push(path, profile_name(profile, SPAN("--")));
	if (thread->waker.depth &&
	    thread->woken + (has_returned ? EARLY_WAKEUP_US : 0) >= thread->since)
		path_append(path, thread->waker.frames, thread->waker.depth);
	else
		path_push(path, profile_name(profile, span_of(has_returned ? "[waker not seen]" :
									     "[still waiting]")));
	thread->waker.depth = 0;
	twins_replace(&offcpu->waking, path, start);
}

static void end_wait(struct offcpu *offcpu, struct thread *thread, uint64_t end, bool has_returned)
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
	else if (offcpu->options->wakers)
		add_waker(offcpu, thread, has_returned);
	if (offcpu->options->hot_cold)
		mark_cold(offcpu, &thread->path, thread->rooted);

	struct sample wait = { weight_of(end - start), start * 1000, (end - start) * 1000,
			       .labels = thread->labels };

	if (offcpu->calls)
		latency_add_part(offcpu->calls, thread->tid, &thread->path, wait);
	else
		ledger_add(offcpu->ledger, thread->path, wait);
}

static void release_paths(struct thread *thread)
{
	path_release(&thread->path);
	path_release(&thread->waker);
}

void offcpu_close(struct offcpu *offcpu)
{
	uint64_t end = offcpu->options->until > offcpu->now ? offcpu->options->until : offcpu->now;

	for (size_t i = 0; i < offcpu->threads.count; i++) {
		struct thread *thread = offcpu->threads.items[i];

		end_wait(offcpu, thread, end, false);
		release_paths(thread);
	}
	dict_release(&offcpu->threads);
	path_release(&offcpu->cold.known);
	path_release(&offcpu->waking.known);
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
			release_paths(thread);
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
		end_wait(offcpu, next, sample->time, true);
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

void offcpu_wake(struct offcpu *offcpu, int64_t tid, uint64_t time, const struct path *waker)
{
	struct thread *thread = find_thread(offcpu, tid);

	if (!thread)
		return;
	thread->woken = time;
	thread->waker.depth = 0;
	path_append(&thread->waker, waker->frames, waker->depth);
}

void offcpu_resume(struct offcpu *offcpu, int64_t tid, uint64_t time)
{
	struct thread *thread = find_thread(offcpu, tid);

	if (thread)
		end_wait(offcpu, thread, time, true);
}

void offcpu_cut(struct offcpu *offcpu, uint64_t time)
{
	for (size_t i = 0; i < offcpu->threads.count; i++) {
		struct thread *thread = offcpu->threads.items[i], part = *thread;

		/* Such a wait must stay whole, as only its end tells who woke it. */
		if (offcpu->options->wakers || !is_away(thread) || thread->state == DEAD)
			continue;
		part.path = (struct path){ 0 };
		path_append(&part.path, thread->path.frames, thread->path.depth);
		end_wait(offcpu, &part, time, false);
		path_release(&part.path);
		thread->since = time > thread->since ? time : thread->since;
	}
}

void offcpu_renumber(struct offcpu *offcpu, const struct profile *old)
{
	struct profile *profile = offcpu->ledger->profile;

	forget_running(offcpu);
	for (size_t i = 0; i < offcpu->threads.count; i++) {
		struct thread *thread = offcpu->threads.items[i];

		thread->labels = profile_copy_labels(profile, old, thread->labels);
		for (size_t at = 0; at < thread->path.depth; at++)
			thread->path.frames[at] = profile_copy_location(profile, old,
									thread->path.frames[at]);
	}
	offcpu->preempted = profile_copy_location(profile, old, offcpu->preempted);
	offcpu->dying = profile_copy_location(profile, old, offcpu->dying);
	offcpu->cold.known.depth = 0;
}
