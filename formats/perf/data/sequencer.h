/* sequencer.h - the samples and context switches of a recording in order of time, each with the
 * state of the machine at its moment. It belongs to one thread at a time; a batch to any. */
#ifndef FORMATS_PERF_DATA_SEQUENCER_H
#define FORMATS_PERF_DATA_SEQUENCER_H

#include "formats/perf/data/file/order.h"
#include "formats/perf/data/tasks.h"

struct sequenced_record {
	const struct event_spec *spec; /* NULL for a context switch or an ending. */
	enum { ENDS_NOTHING, ENDS_THREAD, ENDS_PROCESS } ending; /* By an exit or an exec. */
	uint16_t misc;
	struct task_state task;
	struct span unparsed; /* The record's body, until batch_parse() has filled in the sample. */
	struct raw_sample sample; /* Without a spec, only the origin. */
};

struct holdings {
	void **items;
	size_t count, capacity;
};

/* Starts zeroed. */
struct batch {
	struct sequenced_record *items;
	size_t count, capacity;
	struct holdings maps, buffers; /* What its items point into. */
};

/* What could not be passed on. */
struct omissions {
	uint64_t lost_events, lost_samples; /* One loss can be reported as both. */
	uint64_t guests;
	uint64_t malformed; /* Records that are too short, or of no known event. */
};

struct sequencer {
	struct recording *recording;
	struct order order;
	struct tasks *tasks;
	struct dict last_values; /* Of the counters that are read with each sample. */
	struct omissions omissions;
	uint64_t samples;
	bool from_simpleperf;

	/* Unless `cut` is 0, a batch ends before it, and may be empty then. */
	uint64_t cut, latest;
	bool is_at_cut; /* The record in hand lies beyond. */
	struct record in_hand;
};

struct sequencer sequencer_open(struct recording *recording, struct stream *stream,
				struct objects *objects);
void sequencer_close(struct sequencer *sequencer);

/* Lets go of what the batch held, and fills it anew. Returns false if it stays empty. */
bool sequencer_refill(struct sequencer *sequencer, struct batch *batch);

void batch_release(struct batch *batch); /* Once a refill has left it empty. */

/* Ends the refill, and needs no sequencer. Leaves out the samples that make no sense, and returns
 * how many there were. */
size_t batch_parse(struct batch *batch);

#endif
