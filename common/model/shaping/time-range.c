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

/* Until the profile is sorted, a stack's `shared` is free to say whether a sample has it. */
static bool forget_weight(void *context, struct stack *stack)
{
	stack->weight = 0;
	stack->shared = false;
	return true;
}

static bool is_sampled(void *context, struct stack *stack)
{
	return stack->shared;
}

/* Cuts a stretch of time at the range's ends. Returns whether some of the sample is left. */
static bool clip(struct sample *sample, const struct time_range *range)
{
	if (sample->time == SAMPLE_NO_TIME || sample->length == 0)
		return sample->time != SAMPLE_NO_TIME && time_range_holds(range, sample->time);

	uint64_t start = sample->time > range->start ? sample->time : range->start;
	uint64_t end = later(sample->time, sample->length);

	end = end < range->end ? end : range->end;
	if (end <= start)
		return false;
	if (end - start < sample->length)
		sample->weight = sample->weight / sample->length * (end - start);
	sample->time = start;
	sample->length = end - start;
	return true;
}

bool time_range_apply(struct time_range range, struct profile *profile, struct report *report,
		      struct error *error)
{
	struct samples *samples = &profile->samples;
	struct time_extent extent = { 0 };
	size_t kept = 0, counted = 0;

	for (size_t i = 0; i < samples->count; i++) {
		const struct sample *sample = &samples->items[i];

		if (sample->time == SAMPLE_NO_TIME)
			continue;
		time_extent_add(&extent, sample->time);
		time_extent_add(&extent, later(sample->time, sample->length));
	}
	if (!extent.known)
		return profile->count == 0 ||
		       error_set(error, "--time needs times, and the input has none");

	time_range_anchor(&range, extent.first);
	if (!(profile->wants & WANTS_ALL_METRICS))
		profile_drop_aside(profile);
	profile_filter(profile, forget_weight, NULL);
	for (size_t i = 0; i < samples->count; i++) {
		struct sample sample = samples->items[i];

		counted += sample.stack->depth > 0;
		if (!sample.stack->depth || !clip(&sample, &range))
			continue;
		sample.stack->weight = weight_add(sample.stack->weight, sample.weight);
		sample.stack->shared = true;
		samples->items[kept++] = sample;
	}
	samples->count = kept;
	profile_filter(profile, is_sampled, NULL);
	time_range_report(report, counted - kept, counted, profile->count == 0, extent);
	return true;
}
