#include "record/sources/call-times.h"

#include <inttypes.h>

#include "flamegraph/number.h"

static void add_time(struct buffer *out, const char *label, uint64_t nanoseconds)
{
	const struct graph_options as_time = { .count_name = "ns", .factor = 1, .human = true };

	buffer_add_string(out, label);
	number_add_count(out, weight_of(nanoseconds), &as_time);
}

void call_times_tell(struct durations *durations, const struct record_options *options,
		     struct outcome *outcome)
{
	struct buffer line = { 0 };

	if (!durations->calls)
		return;
	buffer_printf(&line, "%" PRIu64 " call%s returned", durations->calls,
		      durations->calls == 1 ? "" : "s");
	add_time(&line, ": median ", durations_median(durations));
	add_time(&line, ", maximum ", durations->longest);
	if (options->slower_than) {
		buffer_printf(&line, "; %" PRIu64, durations->slow);
		add_time(&line, " slower than ", options->slower_than);
		outcome->silence =
			"no call was that slow; lower --slower-than, or record for longer";
	}
	message("%s", buffer_string(&line));
	buffer_release(&line);
}
