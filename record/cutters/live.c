#include "record/cutters/live.h"

#include <signal.h>
#include <stdio.h>

#include "common/system/threads.h"
#include "flamegraph/terminal/monitor.h"
#include "flamegraph/terminal/screen.h"
#include "record/session/result.h"
#include "record/system/terminal.h"

#define FIRST_PICTURE (300 * CLOCK_MILLISECOND)

enum { WINDOW_SECONDS = 10, MARKS = WINDOW_SECONDS + 1, PATIENCE_MS = 100 };

struct live_stack {
	struct path path; /* Of functions, in `names`. */
	weight_t totals[MARKS]; /* At the latest cuts, which go round. */
};

struct live {
	struct cutter cutter; /* It comes first, and so leads to the rest. */
	struct plan *plan;
	uint64_t next_cut;
	sigset_t signals; /* That were blocked before. */

	pthread_mutex_t lock; /* Guards the next four. */
	struct profile *names; /* The recording's own tables move as they grow. */
	LIST_OF(struct live_stack) stacks; /* In the order of the recording's. */
	unsigned cuts;
	bool is_closing;

	/* These belong to the thread that draws. */
	pthread_t thread;
	struct monitor *monitor;
	unsigned cuts_shown;
	bool is_paused, shows_all;
};

static void begin(struct cutter *cutter, uint64_t time)
{
	((struct live *)cutter)->next_cut = time + FIRST_PICTURE;
}

static uint64_t next_cut(struct cutter *cutter)
{
	return ((struct live *)cutter)->next_cut;
}

static struct path name_frames(struct profile *names, const struct profile *profile,
			       const struct stack *stack)
{
	struct path path = { 0 };

	for (size_t i = stack->depth; i-- > 0;)
		for (uint32_t id = stack->frames[i]; id != NO_LOCATION;
		     id = profile_location(profile, id)->inlined_into)
			path_push(&path, profile_name(names, profile_title(profile, id)));
	path_reverse(&path, 0);
	return path;
}

static void cut(struct cutter *cutter, struct profile *profile, uint64_t time, uint64_t lost)
{
	struct live *live = (struct live *)cutter;

	pthread_mutex_lock(&live->lock);
	live->cuts++;
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile->stacks.items[i];

		if (i == live->stacks.count)
			LIST_ADD(live->stacks,
				 (struct live_stack){
					 .path = name_frames(live->names, profile, stack) });
		live->stacks.items[i].totals[live->cuts % MARKS] = stack->weight;
	}
	pthread_mutex_unlock(&live->lock);
	live->next_cut = time + CLOCK_SECOND;
}

static void show_latest(struct live *live)
{
	struct report unsaid = { 0 };
	struct error ignored; /* The end of the recording will tell. */
	struct view view;

	view_open(&view, live->names, &ignored);
	for (size_t i = 0; i < live->stacks.count; i++) {
		const struct live_stack *stack = &live->stacks.items[i];
		weight_t earlier = live->shows_all ? 0 : stack->totals[(live->cuts + 1) % MARKS];

		if (stack->totals[live->cuts % MARKS] > earlier)
			view_add_stack(&view, &stack->path,
				       stack->totals[live->cuts % MARKS] - earlier);
	}
	view.unit = unit_named(plan_unit(live->plan));
	if (result_apply_rules(live->plan, &view, &ignored))
		shape_apply(&live->plan->options->shape, &view, &unsaid, &ignored);
	report_drop_remarks(&unsaid);
	monitor_replace(live->monitor, view);
	live->cuts_shown = live->cuts;
}

static void draw(struct live *live)
{
	unsigned seconds = live->cuts_shown - (live->cuts_shown > 1);
	char heading[48];

	snprintf(heading, sizeof(heading), "%s %u s%s", live->shows_all ? "All" : "Last",
		 live->shows_all || seconds < WINDOW_SECONDS ? seconds : WINDOW_SECONDS,
		 live->is_paused ? ", PAUSED" : "");
	monitor_draw(live->monitor, heading,
		     "Space pause  w all/last  Enter zoom  / search  t table  ? help  q quit");
}

static bool press(struct live *live, uint32_t key)
{
	if ((key != ' ' && key != 'w') || monitor_takes_any_key(live->monitor))
		return monitor_press(live->monitor, key);
	live->is_paused = key == ' ' && !live->is_paused;
	if (key == 'w') {
		live->shows_all = !live->shows_all;
		show_latest(live);
	}
	return true;
}

static void *keep_drawing(void *context)
{
	struct live *live = context;

	for (uint32_t key = PRESS_OTHER;; key = screen_await_key()) {
		pthread_mutex_lock(&live->lock);

		bool is_closing = live->is_closing, quits = !is_closing && !press(live, key);

		if (!live->is_paused && live->cuts_shown != live->cuts)
			show_latest(live);
		draw(live);
		pthread_mutex_unlock(&live->lock);
		live->plan->is_abandoned = quits;
		if (quits || is_closing)
			return NULL;
	}
}

static void (*restore_screen)(void);

static void restore_all(void)
{
	restore_screen();
	terminal_release_output();
}

struct live *live_open(struct plan *plan, struct error *error)
{
	if (!screen_open(error))
		return NULL;

	struct live *live = alloc_zeroed(1, sizeof(*live));
	sigset_t all, before;

	*live = (struct live){ { begin, next_cut, cut, false },
			       plan,
			       .lock = PTHREAD_MUTEX_INITIALIZER,
			       .names = profile_new(),
			       .monitor = monitor_new(&plan->options->graph) };
	plan->cutter = &live->cutter;
	restore_screen = before_dying;
	before_dying = restore_all;
	screen_set_patience(PATIENCE_MS);

	/* The session awaits the signals that end it, so this thread must not take them. Those that
	 * redraw the screen are for it alone. */
	sigfillset(&all);
	sigdelset(&all, SIGWINCH);
	sigdelset(&all, SIGTSTP);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (!thread_start(&live->thread, NULL, keep_drawing, live))
		die("cannot start a thread to draw");
	live->signals = before;
	sigaddset(&before, SIGWINCH);
	sigaddset(&before, SIGTSTP);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return live;
}

void live_close(struct live *live)
{
	if (!live)
		return;
	pthread_mutex_lock(&live->lock);
	live->is_closing = true;
	pthread_mutex_unlock(&live->lock);
	pthread_join(live->thread, NULL);
	screen_close();
	pthread_sigmask(SIG_SETMASK, &live->signals, NULL);
	monitor_free(live->monitor);
	for (size_t i = 0; i < live->stacks.count; i++)
		path_release(&live->stacks.items[i].path);
	free(live->stacks.items);
	profile_free(live->names);
	free(live);
}
