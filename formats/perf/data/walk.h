/* walk.h - turns a sample into the sites of its frames: those of the kernel's call chain, and then
 * those found by unwinding its copy of the user stack. */
#ifndef FORMATS_PERF_DATA_WALK_H
#define FORMATS_PERF_DATA_WALK_H

#include "common/symbols/process/walker.h"
#include "formats/perf/data/sequencer.h"

/* Only a hurried walker fails. What it has added by then is of no use. */
bool walk_sample(struct walker *walker, const struct sequenced_record *entry, uint16_t machine);

/* Then: the frame that stands for the callers that it could not reach, or NULL if there are none.
 * Only for our own sampler's samples. */
const char *walk_missing_root(const struct walker *walker, const struct sequenced_record *entry);

#endif
