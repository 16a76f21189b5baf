#include "common/model/shaping/time-range.h"

#include <inttypes.h>
#include <sys/param.h>

#define NANOSECOND (WEIGHT_ONE / 1000000000)

/* Leaves the time as it is if the text is empty. */
static bool parse_end(struct span text, uint64_t *time, enum time_base *base,
		      struct clock_reading *reading, struct error *error)
{
	struct span number = text = span_trim(text);
	weight_t seconds;

	if (text.len == 0)
		return true;
	*base = span_strip_prefix(&number, "+") ? TIME_AFTER_FIRST :
		span_strip_prefix(&number, "-") ? TIME_BEFORE_LAST :
		clock_parse(text, reading)	? TIME_BY_CLOCK :
						  TIME_OWN;
	if (*base == TIME_BY_CLOCK || (*base != TIME_OWN && clock_parse_length(number, time)))
		return true;
	if (!weight_parse(number, &seconds))
		return error_set(error,
				 "'%.*s' is not a time such as 03:10, 2026-12-31T03:10:20, -10m, "
				 "+2 or 4702.5 (seconds)",
				 SPAN_ARG(text));
	*time = seconds / NANOSECOND < UINT64_MAX ? (uint64_t)(seconds / NANOSECOND) : UINT64_MAX;
	return true;
}

bool time_range_parse(const char *text, void *target, struct error *error)
{
	struct time_range *range = target;
	struct span rest = span_of(text);

	if (!span_has(rest, ','))
		return error_set(error, "'%s' is not START,END (either may be empty)", text);

	struct span start = span_split(&rest, ',');

	*range = (struct time_range){ .end = UINT64_MAX, .given = true };
	if (!parse_end(start, &range->start, &range->start_base, &range->start_reading, error) ||
	    !parse_end(rest, &range->end, &range->end_base, &range->end_reading, error))
		return false;
	range->leaves_end_out = range->end_base != TIME_OWN;
	return range->start <= range->end || range->start_base != range->end_base ||
	       time_range_needs_last(range) || error_set(error, "'%s' ends before it starts", text);
}

static uint64_t later(uint64_t time, uint64_t by)
{
	return by < UINT64_MAX - time ? time + by : UINT64_MAX;
}

static void anchor(uint64_t *time, enum time_base *base, uint64_t first)
{
	if (*base != TIME_AFTER_FIRST)
		return;
	*time = later(first, *time);
	*base = TIME_OWN;
}

void time_range_anchor(struct time_range *range, uint64_t first)
{
	anchor(&range->start, &range->start_base, first);
	anchor(&range->end, &range->end_base, first);
}

/* A time of day goes by the other end where that is known, so a span may cross midnight. */
static bool find_clock_times(struct time_range *range, struct time_extent extent)
{
	bool start_is_due = range->start_base == TIME_BY_CLOCK;
	bool end_is_due = range->end_base == TIME_BY_CLOCK;

	if (end_is_due && (range->end_reading.year || (!start_is_due && !range->start))) {
		end_is_due = false;
		if (!clock_find_last(&range->end_reading, extent.last, &range->end) ||
		    (range->end <= extent.first &&
		     !clock_find_next(&range->end_reading, extent.first, &range->end)))
			return false;
	}
	return (!start_is_due || clock_find_last(&range->start_reading,
						 MIN(extent.last, range->end), &range->start)) &&
	       (!end_is_due || clock_find_next(&range->end_reading, range->start, &range->end));
}

bool time_range_settle(struct time_range *range, struct time_extent extent, struct report *report,
		       struct error *error)
{
	bool is_worth_saying = time_range_needs_last(range) && time_is_wall_clock(extent.first);
	uint64_t end = later(extent.last, 1);

	if (time_range_has(range, TIME_BY_CLOCK) && !time_is_wall_clock(extent.first))
		return error_set(error,
				 "--time has a time of day, but the input has no wall clock; "
				 "give seconds from its start, as in '+2,+3'");
	time_range_anchor(range, extent.first);
	if (range->start_base == TIME_BEFORE_LAST)
		range->start = end - MIN(range->start, end);
	if (range->end_base == TIME_BEFORE_LAST)
		range->end = end - MIN(range->end, end);
	if (time_range_has(range, TIME_BY_CLOCK) && !find_clock_times(range, extent))
		return error_set(error, "--time has a time that the change to summer time skips");
	if (time_range_needs_last(range) && range->end < range->start)
		return error_set(error, "--time ends before it starts");
	range->start_base = range->end_base = TIME_OWN;
	if (is_worth_saying)
		report_remark(report, "taking the span from %s to %s",
			      clock_format(range->start ? range->start : extent.first).text,
			      clock_format(range->end < UINT64_MAX ? range->end : end).text);
	return true;
}

void time_range_report(struct report *report, uint64_t left_out, uint64_t all, bool is_empty,
		       struct time_extent extent)
{
	char first[WEIGHT_TEXT_SIZE], last[WEIGHT_TEXT_SIZE], length[WEIGHT_TEXT_SIZE];

	if (is_empty && time_is_wall_clock(extent.first))
		report_remark(
			report,
			"--time holds no sample: they run from %s to %s, or from +0 to +%s seconds",
			clock_format(extent.first).text, clock_format(extent.last).text,
			weight_format((extent.last - extent.first) * NANOSECOND, length).ptr);
	else if (is_empty && extent.known)
		report_remark(report,
			      "--time holds no sample: the recording runs from %s to %s on its own "
			      "clock, or from +0 to +%s seconds",
			      weight_format(extent.first * NANOSECOND, first).ptr,
			      weight_format(extent.last * NANOSECOND, last).ptr,
			      weight_format((extent.last - extent.first) * NANOSECOND, length).ptr);
	else if (left_out)
		report_remark(report,
			      "left out %" PRIu64 " of %" PRIu64
			      " samples, which lie outside --time",
			      left_out, all);
}

/* A count that lasts is a row of moments, evenly spread, so its parts are whole numbers. */
static weight_t weight_before(const struct sample *sample, uint64_t time, bool is_counted)
{
	uint64_t elapsed = time - sample->time;
	weight_t count = sample->weight / WEIGHT_ONE;

	if (elapsed == sample->length)
		return sample->weight;
	if (!is_counted || sample->weight % WEIGHT_ONE || count > UINT64_MAX)
		return sample->weight / sample->length * elapsed;
	return (count * elapsed + sample->length - 1) / sample->length * WEIGHT_ONE;
}

/* Cuts a stretch of time at the range's ends. Returns whether some of the sample is left. */
static bool clip(struct sample *sample, const struct time_range *range, bool is_counted)
{
	if (sample->time == SAMPLE_NO_TIME || sample->length == 0)
		return sample->time != SAMPLE_NO_TIME && time_range_holds(range, sample->time);

	uint64_t start = sample->time > range->start ? sample->time : range->start;
	uint64_t end = later(sample->time, sample->length);

	end = end < range->end ? end : range->end;
	if (end <= start)
		return false;
	sample->weight = weight_before(sample, end, is_counted) -
			 weight_before(sample, start, is_counted);
	sample->time = start;
	sample->length = end - start;
	return sample->weight > 0;
}

struct clipper {
	const struct view *view;
	struct time_source source;
	struct time_range range;
	uint64_t counted, kept; /* Of the chosen metrics. */
	bool holds_others; /* Of another format. */
};

static bool is_beside(const struct view *view, struct time_source source,
		      const struct sample *sample)
{
	return view_metric(view, sample->stack)->run == source.run &&
	       sample->is_before == source.is_before;
}

static bool is_of_source(const struct view *view, struct time_source source,
			 const struct sample *sample)
{
	return view_metric(view, sample->stack)->source == source.source &&
	       is_beside(view, source, sample);
}

static bool clip_sample(void *context, struct sample *sample)
{
	struct clipper *clipper = context;

	if (!is_of_source(clipper->view, clipper->source, sample)) {
		clipper->holds_others |= time_is_wall_clock(sample->time) &&
					 sample->time != SAMPLE_NO_TIME &&
					 is_beside(clipper->view, clipper->source, sample) &&
					 time_range_holds(&clipper->range, sample->time);
		return true;
	}

	const struct metric *metric = view_metric(clipper->view, sample->stack);
	bool counts = metric->chosen;
	bool is_kept = clip(sample, &clipper->range, metric->unit.dimension == UNIT_COUNT);

	clipper->counted += counts;
	clipper->kept += counts && is_kept;
	return is_kept;
}

static void extend(struct time_extent *extent, const struct sample *sample)
{
	time_extent_add(extent, sample->time);
	time_extent_add(extent, later(sample->time, sample->length));
}

struct time_extent time_extent_of(struct time_source source, const struct view *view)
{
	struct time_extent own = { 0 }, wall = { 0 };

	for (size_t i = 0; i < view->samples.count; i++) {
		const struct sample *sample = &view->samples.items[i];

		if (sample->time == SAMPLE_NO_TIME || !is_beside(view, source, sample))
			continue;
		if (is_of_source(view, source, sample))
			extend(&own, sample);
		if (time_is_wall_clock(sample->time))
			extend(&wall, sample);
	}
	return time_is_wall_clock(own.first) ? wall : own;
}

bool time_range_apply(struct time_range range, struct time_source source, struct time_extent extent,
		      struct view *view, struct report *report, struct error *error)
{
	struct clipper clipper = { view, source, .range = range };

	if (!extent.known)
		return error_set(error, "--time needs times, and the input has none");
	if (!time_range_settle(&clipper.range, extent, report, error))
		return false;
	view_sift(view, clip_sample, &clipper);
	view_set_origin(view);
	time_range_report(report, clipper.counted - clipper.kept, clipper.counted,
			  !clipper.kept && !clipper.holds_others, extent);
	return true;
}
