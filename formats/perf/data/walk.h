/* walk.h - turns a sample into the sites of its frames: those of the kernel's call chain, and then
 * those found by unwinding its copy of the user stack. */
#ifndef FORMATS_PERF_DATA_WALK_H
#define FORMATS_PERF_DATA_WALK_H

#include "common/symbols/process/walker.h"
#include "formats/perf/data/sequencer.h"

/* Whether its user frames come from its copy of the stack, and not from its chain. */
static inline bool walk_unwinds(const struct sequenced_record *entry)
{
	const struct perf_event_attr *attr = &entry->spec->attr;

	return entry->sample.stack.len &&
	       (attr->exclude_callchain_user || attr->sample_stack_user != STACK_TOP_BYTES);
}

/* Only a hurried walker fails. What it has added by then is of no use. */
bool walk_sample(struct walker *walker, const struct sequenced_record *entry, uint16_t machine);

/* Then: the frame that stands for the callers that it could not reach, or NULL if there are none.
 * Only for our own sampler's samples. */
const char *walk_missing_root(const struct walker *walker, const struct sequenced_record *entry);

#endif
