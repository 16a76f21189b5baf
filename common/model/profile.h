/* profile.h - the model behind every tool: tables that refer to each other by id.
 *
 * Readers only append to it: locations, labels and metrics through the calls below, and stacks and
 * samples through a tally each (tally.h). All else works on a view of it (view/view.h).
 *
 * Ids depend on how the threads raced, so they must never decide an order or reach the output. */
#ifndef COMMON_MODEL_PROFILE_H
#define COMMON_MODEL_PROFILE_H

#include <pthread.h>

#include "common/io/files/period.h"
#include "common/model/labels.h"
#include "common/model/locations.h"
#include "common/model/unit.h"
#include "common/model/weight.h"

#define PROFILE_NO_STACK "[no stack]"
#define SAMPLE_NO_TIME UINT64_MAX

/* What is kept only if a writer asks for it, so that folding does not pay for it. */
enum {
	WANTS_PLACES = 1 << 0, /* See frame.h for this one and the next. */
	WANTS_ADDRESSES = 1 << 1,
	WANTS_LABELS =
		1 << 2, /* Samples, of which those with one stack and one set may be merged. */
	WANTS_TIMES = 1 << 3, /* Every sample by itself. */
	WANTS_SAMPLES = WANTS_LABELS | WANTS_TIMES,
	WANTS_ALL_METRICS = 1 << 4,
	/* To show source: as WANTS_ADDRESSES, but a reader may leave out the address of a frame
	 * that has no line; and a line is only ever one that ran. */
	WANTS_SOURCE = 1 << 5,
	WANTS_LABELS_APART = 1 << 6, /* A negative weight comes off its own labels only. */
};

/* What a weight measures: a sample type of pprof's, an event of perf's, a map of bpftrace's. */
struct metric {
	const char *name;
	struct unit unit;
	const char *stated_unit; /* In pprof's words, for a copy; NULL unless it is from there. */
	uint64_t interval; /* For samples: the nanoseconds that each stands for, if known. */
	unsigned source; /* Tells apart the formats that one profile was read from. */
	unsigned run; /* Likewise the runs of a series. */
	uint32_t negates; /* If not 0, this metric holds the negative weights of that one. */
	bool is_rooted_in_threads; /* Its stacks have their thread's name as a frame. */
	bool sums_periods; /* Of perf's samples, which --samples would count instead. */

	/* In a view. */
	bool chosen; /* It counts, and is in the view's unit. */
	bool is_offered_by_all; /* The inputs. Any other that is not chosen has no stacks. */
};

#define PLAIN_METRIC 0 /* Every profile has this one, which has no name and no unit. */

struct stack {
	weight_t weight; /* The sum of its samples, logged or not. */
	weight_t before; /* The same on the earlier side of a difference. */
	uint32_t metric; /* Each metric has its own stacks. */
	uint32_t number; /* Its index in its list, from stacks_number() until the list changes. */
	uint32_t shared; /* Once sorted: the leading frames that the previous stack has too. */
	uint32_t depth;
	uint32_t frames[]; /* Locations, the root first. */
};

/* A part of a stack's weight. Only some inputs have samples. */
struct sample {
	weight_t weight;
	uint64_t time; /* In nanoseconds on the input's own clock, or SAMPLE_NO_TIME. */
	uint64_t length; /* For one that stands for a stretch of time, such as a wait. Else 0. */
	struct stack *stack;
	uint32_t labels;
	bool is_before; /* It is a part of its stack's weight before. */
};

/* Such times count from 1970. No clock that starts with its machine gets past the year 2001. */
static inline bool time_is_wall_clock(uint64_t time)
{
	return time >= UINT64_C(1000000000000000000);
}

struct samples {
	struct sample *items;
	size_t count, capacity;
};

/* What an input says of itself as a whole. All is 0 or NULL unless it does. */
struct recording_facts {
	uint64_t start, duration; /* In nanoseconds, the first since 1970. */
	LIST_OF(struct period) recorded; /* In order and apart. Between them, nothing recorded. */
	uint64_t period; /* Between two samples. */
	bool has_time_labels; /* A copy in pprof's format must give its samples' times. */
	bool has_exact_addresses; /* No sample names a later instruction than its own. */
	char *period_type, *period_unit; /* In pprof's words. The profile frees them. */
	bool implies_default; /* Its default metric is the last, without saying so. */
};

struct profile {
	/* Set these before adding. */
	unsigned wants;
	struct pattern *close_up; /* If not NULL, only the functions that match need places. */
	bool in_sequence; /* Keeps every stack as it arrives, unmerged. Takes a single tally. */
	bool adds_before; /* Tallies that are opened from now on add to the weights before. */

	struct locations locations;
	struct labels labels;
	LIST_OF(struct metric) metrics;
	LIST_OF(struct stack *) stacks;
	struct samples samples;
	struct recording_facts facts;
	weight_t total, total_before; /* Of all metrics. */
	uint64_t additions; /* How often a weight was added. */

	/* Private. */
	struct intern metric_keys;
	struct table merged_samples;
	struct arena memory;
	struct stack_set *set;
	pthread_mutex_t lock;
};

struct profile *profile_new(void);
void profile_free(struct profile *profile); /* Accepts NULL. */

/* Each of these copies what it is given and returns its id, which is the same for equal things.
 * Threads may call them at the same time, but they lock: put a memo (memo.h) in front. */

/* The location of a call within that of its caller, or within NO_LOCATION. */
uint32_t profile_add_inlined(struct profile *profile, uint32_t into, struct frame frame);
const struct segment *profile_add_mapping(struct profile *profile, struct segment mapping);
uint32_t profile_add_labels(struct profile *profile, const struct label *labels, size_t count);
uint32_t profile_add_metric(struct profile *profile, struct metric metric);

static inline uint32_t profile_add_frame(struct profile *profile, struct frame frame)
{
	return profile_add_inlined(profile, NO_LOCATION, frame);
}

/* A function with no place. */
static inline uint32_t profile_name(struct profile *profile, struct span title)
{
	return profile_add_frame(profile, (struct frame){ .name = title });
}

/* The same place under another title. */
uint32_t profile_rename(struct profile *profile, uint32_t location, struct span title);

/* The same frames, inlined ones included, all of this kind. For any thread; it locks. */
uint32_t profile_change_kind(struct profile *profile, uint32_t location, enum frame_kind kind);

/* Whether `close_up` matches its function, or one that it is inlined into. For any thread. */
bool profile_is_in_close_up(struct profile *profile, uint32_t location);

/* The frame without what is not wanted. */
struct frame frame_as_wanted(struct frame frame, unsigned wants);

/* The look-ups. None may be called while another thread adds. */

static inline const struct location *profile_location(const struct profile *profile, uint32_t id)
{
	return &profile->locations.items[id];
}

static inline struct span profile_spelling(const struct profile *profile, uint32_t location)
{
	return profile->locations.spellings[location];
}

static inline struct span profile_title(const struct profile *profile, uint32_t location)
{
	return profile->locations.items[location].title;
}

static inline struct frame profile_frame(const struct profile *profile, uint32_t location)
{
	return locations_frame(&profile->locations, location);
}

static inline struct label_set profile_labels(const struct profile *profile, uint32_t id)
{
	return labels_get(&profile->labels, id);
}

/* Empties the tables of locations and labels, in a profile that has no stacks. Returns a new
 * profile with what they held, from which the next two copy an id that is still needed. */
struct profile *profile_shed_tables(struct profile *profile);
uint32_t profile_copy_location(struct profile *to, const struct profile *from, uint32_t id);
uint32_t profile_copy_labels(struct profile *to, const struct profile *from, uint32_t id);

#endif
