/* recording.h - what a perf.data file says of itself, in either layout.
 *
 * A file has its events first and its other facts, called features, last. What `perf record -o -`
 * writes has them all as records ahead of the first sample. */
#ifndef FORMATS_PERF_DATA_FILE_RECORDING_H
#define FORMATS_PERF_DATA_FILE_RECORDING_H

#include "common/symbols/build-id.h"
#include "formats/perf/data/file/event-specs.h"

#define PERF_VERSION(major, minor) ((major)*1000U + (minor))

/* Starts zeroed. A text is empty where the file does not say. */
struct recording {
	struct event_specs specs;
	struct buffer host, release, architecture;
	struct buffer tracepoint_formats;
	unsigned perf_version; /* 0 if unknown. */
	bool swapped, compressed, hardware_trace, in_folder;
	bool is_builtin; /* Our own sampler made it, so there is no need to do as perf would. */
	uint64_t size; /* Up to the end of its last part. Only the file layout tells. */
	struct error damage; /* Empty, or a fault that still leaves the records readable. */

	/* Private. */
	struct dict build_ids; /* By path. */
};

bool recording_is_perf_data(struct span head);

/* Whether the records come with all that is needed to read them as they arrive. */
bool recording_is_streamed(struct span head);

/* Opens *stream at the first record that is not the header's; close it after a failure too.
 * Unless streamed, the input must be seekable. `tape` gets what was used up of one that is not. */
bool recording_read(struct recording *recording, struct input *in, struct stream *stream,
		    struct buffer *tape, struct error *error);

void recording_release(struct recording *recording);

/* Notes a RECORD_BUILD_ID. `perf inject` puts them among the samples. */
void recording_add_build_id(struct recording *recording, uint16_t misc, struct span body);

/* The result is zeroed if the file does not know. */
struct build_id recording_build_id(const struct recording *recording, struct span path);

/* EM_X86_64 or EM_AARCH64, whose stacks we can unwind; else EM_NONE. */
uint16_t recording_machine(const struct recording *recording);

/* What perf prints has changed over time; we follow the version that made the recording. */
static inline bool recording_perf_before(const struct recording *recording, unsigned version)
{
	return recording->perf_version && recording->perf_version < version;
}

#endif
