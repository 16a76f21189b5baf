#include "formats/perf/modes/wakers.h"

#include "formats/perf/fields.h"

/* Whether the path has a frame at that index, whose name holds one of the words. */
static bool mentions(const struct wakers *wakers, const struct path *path, size_t index,
		     const char *const *words)
{
	for (; index < path->depth && *words; words++)
		if (span_contains(profile_title(wakers->profile, path->frames[index]), *words))
			return true;
	return false;
}

#define MENTIONS(index, ...) \
	mentions(wakers, path, index, (const char *const[]){ __VA_ARGS__, NULL })

static bool runs_it_itself(const struct wakers *wakers, const struct path *path, size_t handler)
{
	while (MENTIONS(handler, "softirq", "irq_stack"))
		handler++;
	return MENTIONS(handler, CALLS_SOFT_INTERRUPTS);
}

/* Below an interrupt lies whatever it happened to stop, which is not to blame and may be anyone's.
 * So the stack ends at the kernel's handler, and is left out if that cannot be found. */
static void cut_at_interrupt(const struct wakers *wakers, struct path *path, bool is_soft)
{
	bool is_timer = false, is_local = false;
	size_t handler = 0;

	for (; handler < path->depth; handler++) {
		is_local |= MENTIONS(handler, LOCAL_DELIVERY);
		is_timer |= MENTIONS(handler, "hrtimer_run_queues", "hrtimer_wakeup", "run_timer");
		if (MENTIONS(handler, "hrtimer_interrupt", "handle_irq_event", "handle_softirqs",
			     "__do_softirq", "smp_call_function", "irq_work_run"))
			break;
	}
	if (is_soft && is_local && runs_it_itself(wakers, path, handler))
		return;
	path->depth = handler < path->depth ? handler + 1 : 0;
	path_push(path,
		  profile_name(wakers->profile, span_of(is_timer ? "[timer]" : "[interrupt]")));
}

/* A tracepoint's fields have the kernel's own ids, and the sample those of our pid namespace. */
int64_t wakers_read(struct wakers *wakers, const struct perf_sample *sample, struct path *path)
{
	uint64_t self = 0, flags = 0, woken;

	fields_number(sample, SPAN("common_pid"), &self);
	fields_number(sample, SPAN("common_flags"), &flags);
	if (!fields_number(sample, SPAN("pid"), &woken)) {
		if (sample->tid != (int64_t)self)
			*(int64_t *)dict_add(&wakers->local_ids, DICT_KEY(self),
					     sizeof(int64_t)) = sample->tid;
		return 0;
	}
	if (self && sample->tid == 0 && path->depth)
		path->frames[path->depth - 1] = profile_name(wakers->profile,
							     SPAN("[other namespace]"));
	if (flags & (IN_HARD_INTERRUPT | IN_SOFT_INTERRUPT))
		cut_at_interrupt(wakers, path, !(flags & IN_HARD_INTERRUPT));

	const int64_t *local = dict_find(&wakers->local_ids, DICT_KEY(woken));

	return local ? *local : (int64_t)woken;
}
