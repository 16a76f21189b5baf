/* options.h - how the inputs are to be read. Zeroed options are the default. */
#ifndef FORMATS_SHARED_OPTIONS_H
#define FORMATS_SHARED_OPTIONS_H

#include "common/model/shaping/time-range.h"

struct perf_options {
	bool compat;

	/* The root. */
	bool pid, tid, no_comm;

	/* Frames. */
	bool kernel, jit, addrs, srcline, modules, inlines, context;

	/* Where symbols come from; NULL for the usual places. */
	const char *symfs, *kallsyms;

	/* Which samples count, and for how much. */
	const char *event_filter, *weight;
	struct time_range time; /* Only where the reader applies --time itself. */
	uint64_t until; /* 0 if not given. */
	bool samples, off_cpu, hot_cold; /* The last implies the one before it. */
	bool leaks, time_order;
	bool is_by_record; /* The samples of its helpers are then left out. */
	bool has_switches; /* They were recorded, even if the input has none. */

	/* Only `record` sets these, itself or by its notes in a capture. */
	bool latency, wakers, peak; /* The second goes with off_cpu, and the third with leaks. */
	uint64_t slower_than; /* In nanoseconds. */
	struct durations *durations; /* If not NULL, gets those of the calls. */
	bool is_kmem; /* So the slab allocator's own pages must not count. */
	const char *unit; /* Of the events, or of their weights; NULL to go by them. */
	const struct live_recording *live; /* See data/file/live.h; NULL for a file. */
};

struct choice_options {
	const char *count_name; /* The unit of the inputs that have none, and of the result. */
	bool compares_shares; /* The two sides of a difference need not be alike. */
};

struct read_options {
	const struct format *format; /* From --input-format; NULL goes by the content. */
	const struct format *home; /* For text that fits no format; NULL for folded. */
	bool stays_home; /* Reads all as `home`, and refuses what is clearly something else. */
	bool one_count; /* No folded file is taken for differential. */
	bool compat;
	const char *metric; /* NULL for the default. */
	struct choice_options choice;
	bool by_thread;
	const char *states; /* Of the threads to keep, with commas between; or NULL. */
	unsigned threads;
	struct time_range time, time_before; /* The second is for that side of a difference. */
	struct perf_options perf;
	struct bpftrace_options {
		const char *map; /* NULL to choose one. Its '@' is optional. */
		bool strip_offsets;
	} bpftrace;
};

/* For a format's row. */
#define FORMAT_OPTIONS(member)                               \
	.options_at = offsetof(struct read_options, member), \
	.options_size = sizeof(((struct read_options *)0)->member)

#endif
