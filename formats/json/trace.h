/* trace.h - the Trace Event Format of Chrome, node and many others. A trace may hold the intervals
 * of its threads, V8's CPU profiles in pieces, and samples that refer to "stackFrames". It is
 * gathered first, and then added. A zeroed one is empty. */
#ifndef FORMATS_JSON_TRACE_H
#define FORMATS_JSON_TRACE_H

#include "common/tables/dict.h"
#include "formats/json/v8.h"

struct trace {
	struct dict threads, processes;
	LIST_OF(struct piece) pieces;
	struct calls frames; /* The "stackFrames". */
	struct dict frames_by_id;
	bool has_other_events;
};

/* Takes an array of events. With `is_whole_input`, its closing bracket may be missing. */
void trace_read_events(struct reader *reader, struct trace *trace, bool is_whole_input);

/* Takes one event, or one of the "samples". */
void trace_read_event(struct reader *reader, struct trace *trace);

void trace_read_stack_frames(struct reader *reader, struct trace *trace);

/* Adds what was gathered, once. */
bool trace_add(struct reader *reader, struct trace *trace);

void trace_release(struct trace *trace);

#endif
