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
	const struct sample *log;
	struct series_list series;
	size_t row_count;
	unsigned threads;
	const struct recording_facts *facts;
	bool lasts, is_counted;
	uint64_t origin, length, tick; /* In nanoseconds, as are the next two. */
	uint64_t grain; /* The largest that divides every time and length, if some sample lasts. */
	uint64_t count_lasts; /* For how long a weight of one lasts in every sample, or 0. */
	weight_t unit; /* The largest that divides every weight. */
};

bool timeline_exists(const struct view *view)
{
	weight_t timed = 0;

	for (size_t i = 0; i < view->samples.count; i++) {
		const struct sample *sample = &view->samples.items[i];

		if (sample->time != SAMPLE_NO_TIME && view_metric(view, sample->stack)->chosen)
			timed = weight_add(timed, sample->weight);
	}
	return timed > 0 && timed == view->total && !view->differential;
}

/* Only its weight and its length are the moment's. */
static const struct sample *sample_at(const struct timeline *timeline, size_t index)
{
	return &timeline->log[timeline->series.moments[index].like];
}

static bool is_like_the_last(const struct timeline *timeline, size_t index)
{
	return index > 0 &&
	       timeline->series.moments[index].like == timeline->series.moments[index - 1].like;
}

/* All metrics share the clock, so that a span means the same in each. */
static void set_clock(struct timeline *timeline, const struct sample_index *samples)
{
	timeline->origin = samples->view->origin;
	timeline->length = samples->length;
	while (timeline->tick > 1000 && timeline->length / timeline->tick < FEWEST_TICKS)
		timeline->tick /= 10;
	while (timeline->tick < SECOND * 10 && timeline->length / timeline->tick > MOST_TICKS)
		timeline->tick *= 10;
}

static void measure_lengths(struct timeline *timeline)
{
	const struct sample *first = sample_at(timeline, 0);
	weight_t pace = weight_of(first->length) / first->weight, grain = 0, product;

	for (size_t i = 0; i < timeline->series.count; i++)
		timeline->lasts |= sample_at(timeline, i)->length > 0;
	for (size_t i = 0; timeline->lasts && i < timeline->series.count; i++) {
		const struct sample *sample = sample_at(timeline, i);

		grain = weight_common_divisor(grain,
					      timeline->series.moments[i].time - timeline->origin);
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

	for (size_t i = 0; i < timeline->series.count; i++)
		if (!is_like_the_last(timeline, i))
			unit = weight_common_divisor(unit, sample_at(timeline, i)->weight);
	return unit ? unit : 1;
}

static void add_times(struct buffer *out, const struct timeline *timeline, uint64_t grain,
		      unsigned flags)
{
	uint64_t latest = 0;

	/* A length is rounded up, so that it stays one. */
	for (size_t i = 0; flags & TIMELINE_OWN_LENGTHS && i < timeline->series.count; i++)
		column_add_number(out,
				  ((weight_t)sample_at(timeline, i)->length + grain - 1) / grain);
	for (size_t i = 0, series = 0; i < timeline->series.count; i++) {
		uint64_t time = timeline->series.is_timed ?
					(timeline->series.moments[i].time - timeline->origin) /
						grain :
					0;

		if (i == timeline->series.ends.frames[series]) {
			series++;
			latest = 0;
		}
		if (flags & TIMELINE_CHAINED) {
			column_add_signed(out, (int64_t)(time - latest));
			latest = time + sample_at(timeline, i)->length / grain;
		} else {
			column_add_number(out, time - latest);
			latest = time;
		}
	}
}

/* Rows that are near in time are often near in the tree, so their high bytes make runs. */
static void add_rows(struct buffer *out, const struct timeline *timeline)
{
	for (unsigned shift = 0; 1ULL << shift < timeline->row_count; shift += 8) {
		char *bytes = buffer_reserve(out, timeline->series.count);

		for (size_t i = 0; i < timeline->series.count; i++)
			bytes[i] = (char)(timeline->series.moments[i].row >> shift);
		out->len += timeline->series.count;
	}
}

static void add_series(struct buffer *out, const struct series_list *series)
{
	column_add_number(out, series->ends.depth);
	for (size_t i = 0; i < series->ends.depth; i++) {
		column_add_number(out, series->sets.frames[i]);
		column_add_number(out,
				  series->ends.frames[i] - (i ? series->ends.frames[i - 1] : 0));
	}
}

/* Returns whether none was rounded. */
static bool add_weights(struct buffer *out, const struct timeline *timeline, unsigned bits)
{
	int64_t latest = 0;
	bool exact = true;

	column_add_number(out, bits);
	for (size_t i = 0; i < timeline->series.count; i++) {
		if (is_like_the_last(timeline, i)) {
			column_add_signed(out, 0);
			continue;
		}

		weight_t weight = sample_at(timeline, i)->weight / timeline->unit;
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

	for (size_t i = 1; timeline->series.is_timed && i < timeline->facts->recorded.count; i++) {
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

	column_add_number(&out, timeline->series.count);
	column_add_number(&out, tick);
	column_add_number(&out, timeline->series.is_timed ? timeline->length / tick + 1 : 0);
	column_add_number(&out, time_is_wall_clock(timeline->origin) ? timeline->origin / 1000 : 0);
	column_add_number(&out, grain);
	column_add_number(&out, timeline->count_lasts);
	column_add_number(&out, flags);
	add_gaps(&out, timeline, tick);
	add_series(&out, &timeline->series);
	add_rows(&out, timeline);
	column_move(&out, &weights);
	add_times(&out, timeline, grain, flags);
	return out;
}

static bool fits(const struct timeline *timeline, struct span bytes, size_t free_bytes)
{
	struct buffer deflated = column_deflate(bytes, 0, timeline->threads);
	size_t size = deflated.len;

	buffer_release(&deflated);
	return size <= free_bytes ||
	       (double)size <= BYTES_A_SAMPLE * (double)timeline->series.count;
}

/* Samples without times are few, since equal ones were merged, so they are never rounded. */
static struct buffer packed_to_fit(const struct timeline *timeline)
{
	const struct precision *last = &precisions[COUNT_OF(precisions) - 1];
	size_t free_bytes = timeline->lasts ? FREE_BYTES_IF_LASTING : FREE_BYTES;

	if (!timeline->series.is_timed)
		return packed(timeline, (struct precision){ 1, EXACT_BITS });
	for (const struct precision *precision = precisions; precision < last; precision++) {
		if (!precision->ticks_merged &&
		    !(timeline->lasts && timeline->length < LONGEST_CHAIN))
			continue;

		struct buffer bytes = packed(timeline, *precision);

		if (fits(timeline, buffer_span(&bytes), free_bytes))
			return bytes;
		buffer_release(&bytes);
	}
	return packed(timeline, *last);
}

void timeline_pack(struct buffer *out, const struct sample_index *samples, uint32_t metric,
		   size_t row_count, unsigned threads)
{
	const struct view *view = samples->view;
	struct unit unit = metric == ROWS_CHOSEN ? view->unit : view->metrics.items[metric].unit;
	struct timeline timeline = {
		.log = view->samples.items,
		.series = series_gather(samples, metric),
		.row_count = row_count,
		.threads = threads,
		.facts = &view->profile->facts,
		.is_counted = unit.dimension == UNIT_COUNT,
		.tick = USUAL_TICK,
	};

	if (timeline.series.is_timed) {
		set_clock(&timeline, samples);
		measure_lengths(&timeline);
	}
	if (timeline.series.is_timed || (timeline.series.is_whole && samples->labels->has_keys)) {
		timeline.unit = common_unit(&timeline);

		struct buffer bytes = packed_to_fit(&timeline);

		column_move(out, &bytes);
	} else {
		column_add_number(out, 0);
	}
	series_release(&timeline.series);
}
