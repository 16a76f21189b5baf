#include "record/cutters/periods.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/param.h>

#include "record/cutters/archive.h"
#include "record/system/machine.h"

#define LEAST_STEP ((int64_t)CLOCK_SECOND / 2)
#define BRIEF_WAIT (10 * CLOCK_MILLISECOND)

struct periods {
	struct cutter cutter; /* First, so that a pointer to it is one to the whole. */
	const struct plan *plan;
	struct archive archive;
	uint64_t start, end; /* Of the open period, on the samples' clock. */
	uint64_t offset, next_offset; /* From that to the wall clock, in whole milliseconds. */
	uint64_t lost; /* Events, up to the open period. */
	uint64_t unfiled, unfiled_in_a_row;
	bool was_losing;
};

static uint64_t wall_offset(void)
{
	uint64_t offset = machine_time(CLOCK_REALTIME) - machine_time(CLOCK_MONOTONIC);

	return offset - offset % CLOCK_MILLISECOND;
}

/* Periods end where the wall clock is round, so those of all machines line up. */
static void begin_period(struct periods *periods, uint64_t time)
{
	uint64_t length = periods->plan->options->every;

	periods->offset = periods->next_offset;
	periods->start = time - time % CLOCK_MILLISECOND;
	periods->end = periods->start + length - (periods->start + periods->offset) % length;
}

static void begin(struct cutter *cutter, uint64_t time)
{
	struct periods *periods = (struct periods *)cutter;

	periods->next_offset = wall_offset();
	begin_period(periods, time);
}

/* A step of the clock, or a suspend, ends the period. Times from then on are by the new clock. */
static uint64_t next_cut(struct cutter *cutter)
{
	struct periods *periods = (struct periods *)cutter;
	uint64_t offset = wall_offset(), now = machine_time(CLOCK_MONOTONIC);
	int64_t step = (int64_t)(offset - periods->next_offset);

	if (imaxabs(step) >= LEAST_STEP && now < periods->end + CLOCK_SECOND) {
		message("the clock jumped by %+.0f s; a new period begins",
			(double)step / CLOCK_SECOND);
		periods->next_offset = offset;
		periods->end = MIN(periods->end, now - now % CLOCK_MILLISECOND + CLOCK_MILLISECOND);
	}
	return periods->end;
}

/* An idle CPU would fill the files, and flatten the timeline. What it does for devices counts. */
static bool is_work(void *profile, struct stack *stack)
{
	for (size_t i = 0; i < stack->depth; i++) {
		struct span name = profile_title(profile, stack->frames[i]);

		if (i == 0 ? !span_is(name, "swapper") :
			     span_contains(name, "softirq") || span_starts(name, "handle_irq"))
			return true;
	}
	return false;
}

/* Finer times than these would only make the file larger. */
static void use_wall_clock(struct view *view, const struct periods *periods)
{
	for (size_t i = 0; i < view->samples.count; i++) {
		struct sample *sample = &view->samples.items[i];

		sample->time = MAX(sample->time, periods->start) + periods->offset;
		if (!sample->length)
			sample->time -= sample->time % CLOCK_MILLISECOND;
	}
}

static int by_kind_and_time(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;

	if (a->stack != b->stack)
		return ORDER(a->stack->number, b->stack->number);
	return a->labels != b->labels ? ORDER(a->labels, b->labels) : ORDER(a->time, b->time);
}

/* A server waits thousands of times a second. Brief waits that are alike become one sample for each
 * second of the clock, with the sum of their weights. */
static void merge_brief_waits(struct view *view)
{
	struct samples *samples = &view->samples;
	struct sample *merged = NULL;
	size_t kept = 0;

	view_number_stacks(view);
	LIST_SORT(*samples, by_kind_and_time);
	for (size_t i = 0; i < samples->count; i++) {
		struct sample sample = samples->items[i];
		uint64_t end = sample.time + sample.length;
		bool is_brief = sample.length && sample.length < BRIEF_WAIT;

		if (is_brief && merged && merged->stack == sample.stack &&
		    merged->labels == sample.labels &&
		    merged->time / CLOCK_SECOND == (end - 1) / CLOCK_SECOND) {
			merged->weight += sample.weight;
			merged->length = end - merged->time;
			continue;
		}
		merged = is_brief ? &samples->items[kept] : NULL;
		samples->items[kept++] = sample;
	}
	samples->count = kept;
}

/* Every file has the same one metric, even if it is empty, so that pprof can merge them too. It is
 * a time, so that files of any rates add up. */
static void describe(struct view *view, const struct mode *mode, struct period period)
{
	view->unit = unit_named(mode->off_cpu ? "us" : "ns");
	for (size_t i = 0; i < view->metrics.count; i++)
		view->metrics.items[i].name = mode->id == MODE_HOTCOLD ? "wall" : mode->name;
	view->profile->facts.has_time_labels = true;
	view->profile->facts.start = period.start;
	view->profile->facts.duration = period.end - period.start;
}

static bool file_period(struct periods *periods, struct view *view, uint64_t time,
			struct error *error)
{
	const struct record_options *options = periods->plan->options;
	struct period period = { periods->start + periods->offset, time + periods->offset };
	struct report unsaid = { 0 };

	view_filter(view, is_work, view->profile);
	use_wall_clock(view, periods);
	describe(view, options->mode, period);

	bool ok = !view->count || shape_apply(&options->shape, view, &unsaid, error);

	report_drop_remarks(&unsaid);
	if (options->mode->off_cpu)
		merge_brief_waits(view);
	return ok && archive_add(&periods->archive, period, view, error);
}

/* A trouble is told when it begins, and not again while it lasts. */
static void cut(struct cutter *cutter, struct profile *profile, uint64_t time, uint64_t lost)
{
	struct periods *periods = (struct periods *)cutter;
	struct error error;
	struct view view;

	if (!view_take(&view, profile, &error) || !file_period(periods, &view, time, &error)) {
		if (!periods->unfiled_in_a_row++)
			message("%s; periods are lost until that is mended", error.text);
		periods->unfiled++;
	} else if (periods->unfiled_in_a_row) {
		message("writing again, after %" PRIu64 " lost periods", periods->unfiled_in_a_row);
		periods->unfiled_in_a_row = 0;
	}
	if (lost > periods->lost && !periods->was_losing)
		message("lost %" PRIu64 " events, so periods are incomplete from %s on",
			lost - periods->lost, clock_format(periods->start + periods->offset).text);
	periods->was_losing = lost > periods->lost;
	periods->lost = lost;
	view_release(&view);
	begin_period(periods, time);
}

struct periods *periods_open(struct plan *plan, struct error *error)
{
	const struct record_options *options = plan->options;
	struct periods *periods = alloc_zeroed(1, sizeof(*periods));

	periods->cutter = (struct cutter){ begin, next_cut, cut, .takes_all = true };
	periods->plan = plan;
	if (!archive_open(&periods->archive, options->archive, options->mode->name,
			  options->retention, error)) {
		periods_close(periods, error);
		return NULL;
	}
	/* Neither a limit on files' sizes nor a log that is gone may end the recorder. */
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	plan->cutter = &periods->cutter;
	plan->reading.perf.samples = false;
	return periods;
}

bool periods_close(struct periods *periods, struct error *error)
{
	uint64_t unfiled = periods->unfiled;

	archive_close(&periods->archive);
	free(periods);
	return !unfiled || error_set(error, "%" PRIu64 " periods could not be written", unfiled);
}
