/* event-table.h - turns a plan's events, which have names, into what perf_event_open() takes. */
#ifndef RECORD_SOURCES_BUILTIN_EVENT_TABLE_H
#define RECORD_SOURCES_BUILTIN_EVENT_TABLE_H

#include "formats/perf/data/file/event-specs.h"
#include "record/sources/plan.h"

/* What each record starts with, if it is a sample, or else ends with. */
#define EVENT_ORIGIN (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU)

/* Starts zeroed. The first event also tells of forks, exits, names and mappings. */
struct event_table {
	struct event_specs specs;
	LIST_OF(const struct wanted_event *) wanted; /* By event. They are the plan's. */
	LIST_OF(struct tracepoint { struct buffer system, format; }) tracepoints;
};

/* Whether we can open all that -e names. Tracepoints are taken on trust. */
bool event_table_knows(const char *list, struct error *error);

/* The plan's probes must have been added. */
bool event_table_fill(struct event_table *table, const struct plan *plan, struct error *error);

/* Adds an event that is never opened: its samples, which we make up, are of the threads that were
 * blocked at the start. */
void event_table_add_sleepers(struct event_table *table, const struct plan *plan, uint64_t id);

void event_table_release(struct event_table *table);

#endif
