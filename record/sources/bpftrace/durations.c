#include "record/sources/bpftrace/durations.h"

#include <inttypes.h>

#include "flamegraph/number.h"
#include "record/sources/bpftrace/maps.h"

/* The calls whose nanoseconds agree in their first three digits. */
struct bucket {
	uint64_t nanoseconds, calls;
};

struct histogram {
	struct bucket *items;
	size_t count, capacity;
	uint64_t calls;
};

static int by_duration(const void *a, const void *b)
{
	const struct bucket *one = a, *other = b;

	return (one->nanoseconds > other->nanoseconds) - (one->nanoseconds < other->nanoseconds);
}

/* The lines are "@durations[125000]: 7". */
static struct histogram read_histogram(struct span printed)
{
	struct histogram histogram = { 0 };
	struct bucket bucket;

	while (printed.len) {
		struct span line = span_split(&printed, '\n');

		if (span_strip_prefix(&line, "@durations[") &&
		    span_to_decimal(span_split(&line, ']'), &bucket.nanoseconds) &&
		    span_to_decimal(span_last_word(line), &bucket.calls)) {
			ARRAY_RESERVE(histogram.items, histogram.capacity, histogram.count + 1);
			histogram.items[histogram.count++] = bucket;
			histogram.calls += bucket.calls;
		}
	}
	return histogram;
}

/* Of two in the middle, the lower. */
static uint64_t median(struct histogram *histogram)
{
	size_t at = 0;

	qsort(histogram->items, histogram->count, sizeof(*histogram->items), by_duration);
	for (uint64_t below = (histogram->calls - 1) / 2; below >= histogram->items[at].calls; at++)
		below -= histogram->items[at].calls;
	return histogram->items[at].nanoseconds;
}

static void add_time(struct buffer *out, const char *label, uint64_t nanoseconds)
{
	const struct graph_options as_time = { .count_name = "ns", .factor = 1, .human = true };

	buffer_add_string(out, label);
	number_add_count(out, weight_of(nanoseconds), &as_time);
}

void durations_describe(struct span printed, const struct record_options *options,
			struct buffer *out)
{
	struct histogram histogram = read_histogram(printed);

	if (histogram.calls) {
		buffer_printf(out, "%" PRIu64 " call%s returned", histogram.calls,
			      histogram.calls == 1 ? "" : "s");
		add_time(out, ": median ", median(&histogram));
		add_time(out, ", maximum ", bpftrace_maps_scalar(printed, "@longest: "));
	}
	if (histogram.calls && options->slower_than) {
		buffer_printf(out, "; %" PRIu64, bpftrace_maps_scalar(printed, "@slow: "));
		add_time(out, " slower than ", options->slower_than);
	}
	free(histogram.items);
}
