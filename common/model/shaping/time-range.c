#include "common/model/shaping/time-range.h"

#include <inttypes.h>

#define NANOSECOND (WEIGHT_ONE / 1000000000)

/* Leaves the time as it is if the text is empty. */
static bool parse_end(struct span text, uint64_t *time, bool *is_relative, struct error *error)
{
	struct span number = text = span_trim(text);
	weight_t seconds;

	if (text.len == 0)
		return true;
	*is_relative = span_strip_prefix(&number, "+");
	if (!weight_parse(number, &seconds))
		return error_set(error, "'%.*s' is not a time in seconds, such as 4702.5 or +2",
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
	if (!parse_end(start, &range->start, &range->start_is_relative, error) ||
	    !parse_end(rest, &range->end, &range->end_is_relative, error))
		return false;
	range->leaves_end_out = range->end_is_relative;
	return range->start <= range->end || range->start_is_relative != range->end_is_relative ||
	       error_set(error, "'%s' ends before it starts", text);
}

static uint64_t later(uint64_t time, uint64_t by)
{
	return by < UINT64_MAX - time ? time + by : UINT64_MAX;
}

void time_range_anchor(struct time_range *range, uint64_t first)
{
	if (range->start_is_relative)
		range->start = later(first, range->start);
	if (range->end_is_relative)
		range->end = later(first, range->end);
	range->start_is_relative = range->end_is_relative = false;
}

void time_range_report(struct report *report, uint64_t left_out, uint64_t all, bool is_empty,
		       struct time_extent extent)
{
	char first[WEIGHT_TEXT_SIZE], last[WEIGHT_TEXT_SIZE], length[WEIGHT_TEXT_SIZE];

	if (is_empty && extent.known)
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
};

static bool is_on_clock(const struct clipper *clipper, const struct sample *sample)
{
	const struct metric *metric = view_metric(clipper->view, sample->stack);

	return metric->source == clipper->source.source && metric->run == clipper->source.run &&
	       sample->is_before == clipper->source.is_before;
}

static bool clip_sample(void *context, struct sample *sample)
{
	struct clipper *clipper = context;

	if (!is_on_clock(clipper, sample))
		return true;

	const struct metric *metric = view_metric(clipper->view, sample->stack);
	bool counts = metric->chosen;
	bool is_kept = clip(sample, &clipper->range, metric->unit.dimension == UNIT_COUNT);

	clipper->counted += counts;
	clipper->kept += counts && is_kept;
	return is_kept;
}

bool time_range_apply(struct time_range range, struct time_source source, struct view *view,
		      struct report *report, struct error *error)
{
	struct clipper clipper = { view, source, range, 0, 0 };
	struct time_extent extent = { 0 };

	for (size_t i = 0; i < view->samples.count; i++) {
		const struct sample *sample = &view->samples.items[i];

		if (sample->time == SAMPLE_NO_TIME || !is_on_clock(&clipper, sample))
			continue;
		time_extent_add(&extent, sample->time);
		time_extent_add(&extent, later(sample->time, sample->length));
	}
	if (!extent.known)
		return error_set(error, "--time needs times, and the input has none");
	time_range_anchor(&clipper.range, extent.first);
	view_sift(view, clip_sample, &clipper);
	view_set_origin(view);
	time_range_report(report, clipper.counted - clipper.kept, clipper.counted, !clipper.kept,
			  extent);
	return true;
}
