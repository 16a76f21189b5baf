/* replay.h - feeds the samples of a perf.data recording to the sink, on all cores.
 *
 * Each thread takes a batch off the sequencer, finds the sites of its frames, and names and counts
 * them. Only the first step is serial. Where the result depends on the order of time, the last
 * step waits for all earlier batches, so it is the same for any number of threads. */
#ifndef FORMATS_PERF_DATA_REPLAY_H
#define FORMATS_PERF_DATA_REPLAY_H

#include "formats/perf/data/file/recording.h"
#include "formats/perf/sink.h"

/* Reads to the end of the stream, whose `failure` then says if it was damaged. Needs
 * binary_supported(). */
void replay_recording(struct perf_run *run, struct load *load, struct recording *recording,
		      struct stream *stream);

#endif
