#include "flamegraph/html/timeline.h"

#include "flamegraph/html/column.h"

#define SECOND 1000000000ULL
#define USUAL_TICK 1000000ULL /* In nanoseconds. */
#define FEWEST_TICKS 10000
#define MOST_TICKS 2000000000ULL
#define LONGEST_CHAIN (1ULL << 52) /* The viewer's numbers hold so many nanoseconds exactly. */
#define EXACT_BITS 50
/* Base64 makes four bytes of three. A tiny timeline is not worth rounding. */
#define BYTES_A_SAMPLE 2.95
#define FREE_BYTES 1024
/* A rounded time moves weight only in a sample that lasts, so those are worth more room. */
#define FREE_BYTES_IF_LASTING (1 << 20)
#define TRIAL_SAMPLES 200000

struct precision {
	unsigned ticks_merged; /* 0 keeps every time as it is, for samples that last. */
	unsigned weight_bits;
};

/* From the best. */
static const struct precision precisions[] = {
	{ 0, EXACT_BITS }, { 1, EXACT_BITS }, { 10, EXACT_BITS }, { 1, 7 },
	{ 1, 3 },	   { 10, 3 },	      { 10, 0 },
};

struct timeline {
	const struct sample **samples; /* Series by series. */
	size_t count;
	const struct rows *rows;
	const struct recording_facts *facts;
	struct buffer series; /* As they are packed. */
	bool is_timed, lasts, is_counted;
	uint64_t origin, length, tick; /* In nanoseconds, as are the next two. */
	uint64_t grain; /* The largest that divides every time and length, if some sample lasts. */
	uint64_t count_lasts; /* For how long a weight of one lasts in every sample, or 0. */
	weight_t unit; /* The largest that divides every weight. */
};

/* Whether the metric's samples make up all of its weight, or else those of them that have times. */
static bool is_sampled(const struct view *view, uint32_t metric, bool needs_times)
{
	weight_t sampled = 0, total = 0;

	for (size_t i = 0; i < view->samples.count; i++) {
		const struct sample *sample = &view->samples.items[i];

		if (rows_metric(view, sample->stack) != metric)
			continue;
		if (needs_times && sample->time == SAMPLE_NO_TIME && sample->weight)
			return false;
		sampled = weight_add(sampled, sample->weight);
	}
	for (size_t i = 0; i < view->count; i++)
		if (rows_metric(view, view->stacks[i]) == metric)
			total = weight_add(total, view->stacks[i]->weight);
	return sampled > 0 && sampled == total && !view->differential;
}

bool timeline_exists(const struct view *view, uint32_t metric)
{
	return is_sampled(view, metric, true);
}

static bool belongs(const struct view *view, const struct sample *sample, uint32_t metric)
{
	return sample->weight && rows_metric(view, sample->stack) == metric;
}

static void sort_into_series(struct timeline *timeline, const struct view *view, uint32_t metric,
			     const struct label_table *labels)
{
	const struct samples *log = &view->samples;
	size_t *next = alloc_zeroed(labels->sets.depth, sizeof(*next));
	struct buffer series = { 0 };
	size_t series_count = 0;

	for (size_t i = 0; i < log->count; i++)
		next[labels->number_of[log->items[i].labels]] += belongs(view, &log->items[i],
									 metric);
	for (size_t set = 0; set < labels->sets.depth; set++) {
		size_t count = next[set];

		if (count == 0)
			continue;
		column_add_number(&series, set);
		column_add_number(&series, count);
		series_count++;
		next[set] = timeline->count;
		timeline->count += count;
	}
	timeline->samples = alloc_resize(NULL, timeline->count, sizeof(*timeline->samples));
	for (size_t i = 0; i < log->count; i++)
		if (belongs(view, &log->items[i], metric))
			timeline->samples[next[labels->number_of[log->items[i].labels]]++] =
				&log->items[i];

	column_add_number(&timeline->series, series_count);
	column_move(&timeline->series, &series);
	free(next);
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
	while (timeline->tick > 1000 && timeline->length / timeline->tick < FEWEST_TICKS)
		timeline->tick /= 10;
	while (timeline->tick < SECOND * 10 && timeline->length / timeline->tick > MOST_TICKS)
		timeline->tick *= 10;
}

static void measure_lengths(struct timeline *timeline)
{
	const struct sample *first = timeline->samples[0];
	weight_t pace = weight_of(first->length) / first->weight, grain = 0, product;

	for (size_t i = 0; i < timeline->count; i++)
		timeline->lasts |= timeline->samples[i]->length > 0;
	for (size_t i = 0; timeline->lasts && i < timeline->count; i++) {
		const struct sample *sample = timeline->samples[i];

		grain = weight_common_divisor(grain, sample->time - timeline->origin);
		grain = weight_common_divisor(grain, sample->length);
		if (__builtin_mul_overflow(pace, sample->weight, &product) ||
		    product != weight_of(sample->length))
			pace = 0;
	}
	timeline->grain = (uint64_t)grain;
	timeline->count_lasts = pace < UINT64_MAX ? (uint64_t)pace : 0;
}

static weight_t common_unit(const struct timeline *timeline)
{
	weight_t unit = 0;

	for (size_t i = 0; i < timeline->count; i++)
		unit = weight_common_divisor(unit, timeline->samples[i]->weight);
	return unit ? unit : 1;
}

static void add_times(struct buffer *out, const struct timeline *timeline, uint64_t grain,
		      unsigned flags)
{
	uint64_t latest = 0;

	/* A length is rounded up, so that it stays one. */
	for (size_t i = 0; flags & TIMELINE_OWN_LENGTHS && i < timeline->count; i++)
		column_add_number(out,
				  ((weight_t)timeline->samples[i]->length + grain - 1) / grain);
	for (size_t i = 0; i < timeline->count; i++) {
		const struct sample *sample = timeline->samples[i];
		uint64_t time = timeline->is_timed ? (sample->time - timeline->origin) / grain : 0;

		if (i > 0 && sample->labels != timeline->samples[i - 1]->labels)
			latest = 0;
		if (flags & TIMELINE_CHAINED) {
			column_add_signed(out, (int64_t)(time - latest));
			latest = time + sample->length / grain;
		} else {
			column_add_number(out, time - latest);
			latest = time;
		}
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

static void add_gaps(struct buffer *out, const struct timeline *timeline, uint64_t tick)
{
	const struct period *recorded = timeline->facts->recorded.items;
	struct buffer gaps = { 0 };
	size_t count = 0;

	for (size_t i = 1; timeline->is_timed && i < timeline->facts->recorded.count; i++) {
		/* A recorder takes a moment to go from one file to the next. */
		if (recorded[i - 1].end < timeline->origin ||
		    recorded[i].start - recorded[i - 1].end < SECOND)
			continue;
		column_add_number(&gaps, (recorded[i - 1].end - timeline->origin) / tick);
		column_add_number(&gaps, (recorded[i].start - timeline->origin) / tick);
		count++;
	}
	column_add_number(out, count);
	column_move(out, &gaps);
}

static struct buffer packed(const struct timeline *timeline, struct precision precision)
{
	bool is_chained = precision.ticks_merged == 0;
	uint64_t tick = timeline->tick * (is_chained ? 1 : precision.ticks_merged);
	uint64_t grain = is_chained ? timeline->grain : tick;
	struct buffer out = { 0 }, weights = { 0 };
	bool is_exact = add_weights(&weights, timeline, precision.weight_bits) &&
			(is_chained || !timeline->lasts);
	unsigned flags = (is_exact ? TIMELINE_EXACT : 0) | (is_chained ? TIMELINE_CHAINED : 0) |
			 (timeline->lasts && !timeline->count_lasts ? TIMELINE_OWN_LENGTHS : 0) |
			 (timeline->is_counted ? TIMELINE_COUNTED : 0);

	column_add_number(&out, timeline->count);
	column_add_number(&out, tick);
	column_add_number(&out, timeline->is_timed ? timeline->length / tick + 1 : 0);
	column_add_number(&out, time_is_wall_clock(timeline->origin) ? timeline->origin / 1000 : 0);
	column_add_number(&out, grain);
	column_add_number(&out, timeline->count_lasts);
	column_add_number(&out, flags);
	add_gaps(&out, timeline, tick);
	buffer_add(&out, buffer_span(&timeline->series));
	add_rows(&out, timeline);
	column_move(&out, &weights);
	add_times(&out, timeline, grain, flags);
	return out;
}

static bool fits(const struct timeline *timeline, struct span bytes, size_t free_bytes)
{
	struct buffer deflated = column_deflate(bytes);
	size_t size = deflated.len;

	buffer_release(&deflated);
	return size <= free_bytes || (double)size <= BYTES_A_SAMPLE * (double)timeline->count;
}

/* Packing millions of samples takes seconds, so a precision is tried on some of them first. */
static bool is_worth_trying(struct timeline trial, struct precision precision)
{
	if (precision.ticks_merged == 0 && !(trial.lasts && trial.length < LONGEST_CHAIN))
		return false;
	if (trial.count <= 2 * (size_t)TRIAL_SAMPLES)
		return true;
	trial.count = TRIAL_SAMPLES;
	trial.series.len = 0;

	struct buffer bytes = packed(&trial, precision);
	bool fit = fits(&trial, buffer_span(&bytes), 0);

	buffer_release(&bytes);
	return fit;
}

/* Samples without times are few, since equal ones were merged, so they are never rounded. */
static struct buffer packed_to_fit(const struct timeline *timeline)
{
	const struct precision *last = &precisions[COUNT_OF(precisions) - 1];
	size_t free_bytes = timeline->lasts ? FREE_BYTES_IF_LASTING : FREE_BYTES;

	if (!timeline->is_timed)
		return packed(timeline, (struct precision){ 1, EXACT_BITS });
	for (const struct precision *precision = precisions; precision < last; precision++) {
		if (!is_worth_trying(*timeline, *precision))
			continue;

		struct buffer bytes = packed(timeline, *precision);

		if (fits(timeline, buffer_span(&bytes), free_bytes))
			return bytes;
		buffer_release(&bytes);
	}
	return packed(timeline, *last);
}

void timeline_pack(struct buffer *out, const struct view *view, uint32_t metric,
		   const struct rows *rows, const struct label_table *labels)
{
	struct unit unit = metric == ROWS_CHOSEN ? view->unit : view->metrics.items[metric].unit;
	struct timeline timeline = {
		.rows = rows,
		.facts = &view->profile->facts,
		.is_timed = timeline_exists(view, metric),
		.is_counted = unit.dimension == UNIT_COUNT,
		.tick = USUAL_TICK,
	};

	if (!timeline.is_timed && !(labels->has_keys && is_sampled(view, metric, false))) {
		column_add_number(out, 0);
		return;
	}
	sort_into_series(&timeline, view, metric, labels);
	timeline.unit = common_unit(&timeline);
	if (timeline.is_timed) {
		set_clock(&timeline, view);
		measure_lengths(&timeline);
	}

	struct buffer bytes = packed_to_fit(&timeline);

	column_move(out, &bytes);
	buffer_release(&timeline.series);
	free(timeline.samples);
}
