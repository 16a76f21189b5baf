/* kernel-events.h - what a mode asks of perf_event_open(), be it through perf or by ourselves. */
#ifndef RECORD_SOURCES_KERNEL_EVENTS_H
#define RECORD_SOURCES_KERNEL_EVENTS_H

#include "record/sources/plan.h"
#include "record/system/machine.h"

enum reach kernel_events_reach(const struct record_options *options);
bool kernel_events_need_tracefs(const struct record_options *options);

/* Fills in the plan's events and probes, and how their samples are to be read. */
void kernel_events_plan(struct plan *plan);

/* How to find the callers. `can_unwind` says whether copies of the stack can be read. */
enum call_graph kernel_events_call_graph(const struct plan *plan, bool can_unwind);

/* Whether tracefs is there, and uprobes if the mode takes them. */
bool kernel_events_can_trace(const struct record_options *options, struct error *error);

/* Tells what the loss means and what would cure it, unless it is empty. `who` opens the message. */
void kernel_events_explain_loss(const struct plan *plan, const char *who, struct span loss);

#endif
