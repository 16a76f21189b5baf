/* compat.h - what only --compat needs: where stackcollapse-perf.pl reads a sample otherwise. */
#ifndef FORMATS_PERF_COMPAT_H
#define FORMATS_PERF_COMPAT_H

#include "common/model/frame.h"
#include "formats/perf/sample.h"

/* Its tests of a module, which take in the vdso and miss module files and jitted-*.so. */
bool compat_is_kernel(struct span module);
bool compat_is_jit(struct span module);

/* What it goes on to take apart. Empty for a frame that it drops. */
struct span compat_symbol(struct span symbol);

/* Takes all up to the next arrow. */
struct symbol_part compat_take_part(struct span *rest, bool java);

/* Adds a mark that must be a part of the name. Returns the kind that the frame is left with. */
enum frame_kind compat_mark(struct buffer *name, enum frame_kind kind, bool source_follows);

/* Whether it misses the sample's event, so that the sample passes every filter. */
bool compat_hides_event(const struct perf_sample *sample);

uint64_t compat_period(const struct perf_sample *sample);
void compat_shift_ids(int64_t *pid, int64_t *tid);

#endif
