#include "formats/perf/offcpu.h"

#include <assert.h>

#include "common/base/buffer.h"
#include "common/tables/dict.h"
#include "formats/perf/fields.h"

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
	uint32_t logged_as;
	struct path path;
};

struct offcpu {
	const struct perf_options *options;
	struct tally *tally;
	struct findings *findings;
	struct dict threads; /* By id. */
	uint64_t now;
	uint32_t preempted, dying; /* Frames. */
};

struct offcpu *offcpu_open(const struct perf_options *options, struct profile *profile,
			   struct tally *tally, struct findings *findings)
{
	struct offcpu *offcpu = alloc_zeroed(1, sizeof(*offcpu));
	struct frame dying = { .name = options->modules ? SPAN("kernel`do_task_dead") :
							  SPAN("do_task_dead"),
			       .kind = options->kernel ? FRAME_KERNEL : FRAME_PLAIN,
			       .module = SPAN("kernel") };

	offcpu->options = options;
	offcpu->tally = tally;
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

	struct sample wait = { weight_of(end - start), start * 1000, NULL, thread->logged_as,
			       (end - start) * 1000 };
	bool added = tally_add_sample(offcpu->tally, &thread->path,
				      thread->rooted ? OFFCPU_COLD : OFFCPU_COLD_ROOTLESS, wait);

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
	free(offcpu);
}

void offcpu_advance(struct offcpu *offcpu, uint64_t time)
{
	if (time > offcpu->now)
		offcpu->now = time;
}

static void start_wait(struct offcpu *offcpu, struct thread *thread, uint64_t time,
		       uint32_t logged_as, const struct path *path, bool rooted)
{
	thread->state = SAMPLED;
	thread->since = time;
	thread->logged_as = logged_as;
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

void offcpu_block(struct offcpu *offcpu, const struct perf_sample *sample, uint32_t logged_as,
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
	start_wait(offcpu, thread, sample->time, logged_as, path, rooted);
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
			    uint32_t logged_as, const struct path *path, bool rooted,
			    bool preempted)
{
	start_wait(offcpu, find_thread(offcpu, thread->tid), thread->time, logged_as, path, rooted);
	offcpu_confirm(offcpu, thread->tid, preempted);
}

void offcpu_resume(struct offcpu *offcpu, int64_t tid, uint64_t time)
{
	struct thread *thread = find_thread(offcpu, tid);

	if (thread)
		end_wait(offcpu, thread, time);
}

struct marker {
	struct profile *profile;
	uint32_t *cold; /* By name: its marked twin plus one, or 0 until that is needed. */
};

static uint32_t cold_name(struct marker *marker, uint32_t id)
{
	if (!marker->cold[id]) {
		struct frame frame = frame_of(profile_text(marker->profile, id));

		frame.kind = FRAME_OFF_CPU; /* A frame has one kind, which chooses its colour. */
		marker->cold[id] = profile_add_frame(marker->profile, frame) + 1;
	}
	return marker->cold[id] - 1;
}

static bool mark_stack(void *context, struct stack *stack)
{
	/* A root that is all there is must show the wait itself. */
	size_t first = stack->metric == OFFCPU_COLD && stack->depth > 1;

	for (size_t i = first; stack->metric != OFFCPU_HOT && i < stack->depth; i++)
		stack->frames[i] = cold_name(context, stack->frames[i]);
	return true;
}

void offcpu_mark_cold(struct profile *profile)
{
	struct marker marker = {
		.profile = profile,
		.cold = alloc_zeroed(profile->names.count, sizeof(uint32_t)),
	};

	profile_filter(profile, mark_stack, &marker);
	free(marker.cold);
}
