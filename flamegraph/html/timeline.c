#include "flamegraph/html/timeline.h"

#include "common/model/view/samples.h"
#include "flamegraph/html/column.h"

#define SECOND 1000000000ULL
#define USUAL_TICK 1000000ULL /* In nanoseconds. */
#define FEWEST_TICKS 10000
#define MOST_TICKS 2000000000ULL
#define EXACT_BITS 40
/* Base64 makes four bytes of three. A tiny timeline is not worth rounding. */
#define BYTES_A_SAMPLE 2.95
#define FREE_BYTES 1024
#define TRIAL_SAMPLES 200000

struct precision {
	unsigned ticks_merged, weight_bits;
};

/* From the best. */
static const struct precision precisions[] = {
	{ 1, EXACT_BITS }, { 10, EXACT_BITS }, { 1, 7 }, { 1, 3 }, { 10, 3 }, { 10, 0 },
};

struct timeline {
	const struct sample **samples; /* Thread by thread. */
	size_t count;
	const struct rows *rows;
	struct threads names;
	struct buffer threads; /* As they are packed. */
	uint64_t origin, length, tick; /* In nanoseconds. */
	uint64_t count_lasts; /* The nanoseconds for which a weight of one lasts, or 0. */
	weight_t unit; /* The largest that divides every weight. */
};

static bool belongs(const struct view *view, const struct sample *sample, uint32_t metric)
{
	return sample->time != SAMPLE_NO_TIME && rows_metric(view, sample->stack) == metric;
}

bool timeline_exists(const struct view *view, uint32_t metric)
{
	weight_t timed = 0, total = 0;

	for (size_t i = 0; i < view->samples.count; i++)
		if (belongs(view, &view->samples.items[i], metric))
			timed = weight_add(timed, view->samples.items[i].weight);
	for (size_t i = 0; i < view->count; i++)
		if (rows_metric(view, view->stacks[i]) == metric)
			total = weight_add(total, view->stacks[i]->weight);
	return timed > 0 && timed == total && !view->differential;
}

static uint32_t thread_of(const struct timeline *timeline, const struct sample *sample)
{
	return timeline->names.of_labels[sample->labels];
}

static void group_by_thread(struct timeline *timeline, const struct view *view, uint32_t metric)
{
	const struct samples *log = &view->samples;
	uint32_t *order = column_order_texts(timeline->names.names.texts,
					     timeline->names.names.count);
	size_t *next = alloc_zeroed(timeline->names.names.count, sizeof(*next));
	struct buffer names = { 0 }, counts = { 0 };

	for (size_t i = 0; i < log->count; i++)
		next[thread_of(timeline, &log->items[i])] += belongs(view, &log->items[i], metric);
	for (size_t i = 0; i < timeline->names.names.count; i++) {
		size_t count = next[order[i]];

		if (count == 0)
			continue;
		column_add_line(&names, timeline->names.names.texts[order[i]]);
		column_add_number(&counts, count);
		next[order[i]] = timeline->count;
		timeline->count += count;
	}
	timeline->samples = alloc_resize(NULL, timeline->count, sizeof(*timeline->samples));
	for (size_t i = 0; i < log->count; i++)
		if (belongs(view, &log->items[i], metric))
			timeline->samples[next[thread_of(timeline, &log->items[i])]++] =
				&log->items[i];

	column_move_text(&timeline->threads, &names);
	column_move(&timeline->threads, &counts);
	free(next);
	free(order);
}

/* All metrics share the clock, so that a span means the same in each. */
static void set_clock(struct timeline *timeline, const struct view *view)
{
	const struct samples *log = &view->samples;

	timeline->origin = view->origin;
	for (size_t i = 0; i < log->count && log->items[i].time != SAMPLE_NO_TIME; i++) {
		const struct sample *sample = &log->items[i];
		uint64_t last = sample->time - view->origin + sample->length - (sample->length > 0);

		timeline->length = last > timeline->length ? last : timeline->length;
	}
	timeline->tick = USUAL_TICK;
	while (timeline->tick > 1000 && timeline->length / timeline->tick < FEWEST_TICKS)
		timeline->tick /= 10;
	while (timeline->tick < SECOND * 10 && timeline->length / timeline->tick > MOST_TICKS)
		timeline->tick *= 10;
}

/* By the longest sample, which rounding has changed the least. */
static uint64_t count_lasts(const struct timeline *timeline)
{
	const struct sample *longest = timeline->samples[0];

	for (size_t i = 1; i < timeline->count; i++)
		if (timeline->samples[i]->length > longest->length)
			longest = timeline->samples[i];
	if (longest->weight == 0)
		return 0;
	return (uint64_t)((weight_of(longest->length) + longest->weight / 2) / longest->weight);
}

static weight_t common_unit(const struct timeline *timeline)
{
	weight_t unit = 0;

	for (size_t i = 0; i < timeline->count; i++)
		unit = weight_common_divisor(unit, timeline->samples[i]->weight);
	return unit;
}

static void add_times(struct buffer *out, const struct timeline *timeline, uint64_t tick)
{
	uint64_t latest = 0;

	for (size_t i = 0; i < timeline->count; i++) {
		const struct sample *sample = timeline->samples[i];
		uint64_t ticks = (sample->time - timeline->origin) / tick;

		if (i > 0 &&
		    thread_of(timeline, sample) != thread_of(timeline, timeline->samples[i - 1]))
			latest = 0;
		column_add_number(out, ticks - latest);
		latest = ticks;
	}
}

/* Rows that are near in time are often near in the tree, so their high bytes make runs. */
static void add_rows(struct buffer *out, const struct timeline *timeline)
{
	for (unsigned shift = 0; 1ULL << shift < timeline->rows->count; shift += 8)
		for (size_t i = 0; i < timeline->count; i++)
			buffer_add_byte(out, (char)(rows_number(timeline->rows,
								timeline->samples[i]->stack) >>
						    shift));
}

/* Returns whether none was rounded. */
static bool add_weights(struct buffer *out, const struct timeline *timeline, unsigned bits)
{
	int64_t latest = 0;
	bool exact = true;

	column_add_number(out, bits);
	for (size_t i = 0; i < timeline->count; i++) {
		weight_t weight = timeline->samples[i]->weight / timeline->unit;
		unsigned shift = 0;

		while (weight >> shift >> bits > 1)
			shift++;

		weight_t rounded = (weight + ((weight_t)1 << shift >> 1)) >> shift;
		int64_t code = ((int64_t)shift << bits) + (int64_t)rounded;

		exact &= rounded << shift == weight;
		column_add_signed(out, code - latest);
		latest = code;
	}
	return exact;
}

static struct buffer packed(const struct timeline *timeline, struct precision precision)
{
	uint64_t tick = timeline->tick * precision.ticks_merged;
	struct buffer out = { 0 }, weights = { 0 };

	column_add_number(&out, timeline->count);
	column_add_number(&out, tick);
	column_add_number(&out, timeline->length / tick + 1);
	column_add_number(&out, timeline->count_lasts);
	column_add_number(&out, add_weights(&weights, timeline, precision.weight_bits));
	buffer_add(&out, buffer_span(&timeline->threads));
	add_times(&out, timeline, tick);
	add_rows(&out, timeline);
	column_move(&out, &weights);
	return out;
}

static bool fits(struct span bytes, size_t sample_count)
{
	struct buffer deflated = column_deflate(bytes);
	size_t size = deflated.len;

	buffer_release(&deflated);
	return size <= FREE_BYTES || (double)size <= BYTES_A_SAMPLE * (double)sample_count;
}

/* Packing millions of samples takes seconds, so a precision is tried on some of them first. */
static bool is_worth_trying(struct timeline trial, struct precision precision)
{
	if (trial.count <= 2 * (size_t)TRIAL_SAMPLES)
		return true;
	trial.count = TRIAL_SAMPLES;
	trial.threads.len = 0;

	struct buffer bytes = packed(&trial, precision);
	bool fit = fits(buffer_span(&bytes), trial.count);

	buffer_release(&bytes);
	return fit;
}

void timeline_pack(struct buffer *out, const struct view *view, uint32_t metric,
		   const struct rows *rows)
{
	struct timeline timeline = { .rows = rows };
	struct buffer bytes = { 0 };

	if (!timeline_exists(view, metric)) {
		column_add_number(out, 0);
		return;
	}
	timeline.names = threads_list(view);
	group_by_thread(&timeline, view, metric);
	set_clock(&timeline, view);
	timeline.count_lasts = count_lasts(&timeline);
	timeline.unit = common_unit(&timeline);
	for (size_t i = 0; i < COUNT_OF(precisions); i++) {
		bool is_last = i + 1 == COUNT_OF(precisions);

		if (!is_last && !is_worth_trying(timeline, precisions[i]))
			continue;
		buffer_release(&bytes);
		bytes = packed(&timeline, precisions[i]);
		if (is_last || fits(buffer_span(&bytes), timeline.count))
			break;
	}
	column_move(out, &bytes);
	buffer_release(&timeline.threads);
	threads_release(&timeline.names);
	free(timeline.samples);
}
