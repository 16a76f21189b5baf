/* module.h - what a frame's module, as perf prints it, says about the frame. */
#ifndef FORMATS_PERF_NAMING_MODULE_H
#define FORMATS_PERF_NAMING_MODULE_H

#include "common/base/span.h"

/* The base name, without ` (deleted)`. */
struct span module_name(struct span module);

/* The same as people say it: `ext4` for `[ext4]`, and `kernel` for `[kernel.kallsyms]`. */
struct span module_label(struct span module);

bool module_is_kernel(struct span module);
bool module_is_perf_map(struct span module);
bool module_is_jit(struct span module);

#endif
