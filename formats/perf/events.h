/* events.h - the events of a recording, and which of them go into the profile.
 *
 * Cycles and cache misses do not add up, so only some are kept. Which came first is known only
 * when all threads are done; until then each stack has its event's id as its metric. */
#ifndef FORMATS_PERF_EVENTS_H
#define FORMATS_PERF_EVENTS_H

#include "common/model/profile.h"
#include "common/model/report.h"
#include "formats/perf/options.h"

struct sighting {
	uint64_t samples;
	uint64_t first; /* The position of the earliest. */
};

static inline void sighting_add(struct sighting *sum, struct sighting more)
{
	if (more.samples && (!sum->samples || more.first < sum->first))
		sum->first = more.first;
	sum->samples += more.samples;
}

/* Starts zeroed. It belongs to one thread at a time. */
struct events {
	struct intern keys;
	struct event *items;
	size_t capacity;
};

/* An event that is hidden from Perl passes every filter under --compat, as it does there. */
uint32_t events_add(struct events *events, struct span name, bool hidden_from_perl);
void events_note(struct events *events, uint32_t id, struct sighting sighting);
void events_release(struct events *events);

/* Chooses the events, and remarks on the others. Fails if a filter matches nothing. */
bool events_select(struct events *events, const struct perf_options *options, struct report *report,
		   struct error *error);

/* Then makes them the profile's metrics. `periods` says whether the input has any. */
void events_describe(const struct events *events, const struct perf_options *options, bool periods,
		     struct profile *profile);

bool events_is_tracepoint(struct span name);

/* Context switches and migrations, which occur only in the kernel. */
bool events_is_of_scheduler(struct span name);

/* Whether the kernel sees each one occur, so that all can be recorded; the others are sampled. */
bool events_is_occurrence(struct span name);

/* What an event tells about time. */
enum event_role { EVENT_UNTIMED, EVENT_SWITCH, EVENT_CLOCK };

enum event_role events_role(struct span name);

/* Names the events that --off-cpu or --hot-cold had no use for. */
void events_report_untimed(struct events *events, bool clocks_used, struct report *report);

#endif
