/* allocations.h - keeps what was allocated before a chunk out of its ObjectAllocationSamples.
 *
 * Such a sample weighs what its thread allocated since its last one, so in JDK 17, 21 and 25 a
 * thread's first carries all that came before the recording. ThreadAllocationStatistics, which the
 * JDK writes at both ends of a chunk, tell how much that was. A zeroed one has seen nothing. */
#ifndef FORMATS_JFR_ALLOCATIONS_H
#define FORMATS_JFR_ALLOCATIONS_H

#include "common/tables/dict.h"
#include "formats/jfr/record.h"

struct jfr_allocations {
	struct dict threads;
	uint64_t first_count, last_count; /* Their times, if has_counts. */
	bool has_counts;
	uint64_t heaviest; /* Of the samples that are not their thread's first. */
};

/* First show it every event of these two kinds, in any order. */
void jfr_allocations_note_sample(struct jfr_allocations *all, const struct jfr_record *sample);
void jfr_allocations_note_count(struct jfr_allocations *all, const struct jfr_record *statistics);

uint64_t jfr_allocations_weigh(const struct jfr_allocations *all, const struct jfr_record *sample);

void jfr_allocations_release(struct jfr_allocations *all);

#endif
