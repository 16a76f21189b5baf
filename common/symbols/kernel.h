/* kernel.h - names the addresses in the kernel that a recording was made under.
 *
 * The names come from a vmlinux of that build, else from the copy of its kallsyms in perf's
 * cache, else from /proc/kallsyms if that kernel is the one running. One thread at a time. */
#ifndef COMMON_SYMBOLS_KERNEL_H
#define COMMON_SYMBOLS_KERNEL_H

#include "common/symbols/binary.h"

struct kernel_request {
	struct build_id build_id; /* If unknown, the release alone tells kernels apart. */
	const char *release; /* As `uname -r` prints it; empty if unknown. */
	const char *anchor; /* A symbol such as _text, since each boot moves the kernel, */
	uint64_t anchor_address; /* and where it lay, or 0. */
	const char *kallsyms; /* The only file to use, or NULL. */
	const char *symfs; /* A folder that stands for /, or NULL. */
};

/* Never NULL: a kernel whose names cannot be had has no symbols. The strings must outlive it. */
struct kernel *kernel_open(const struct kernel_request *request);
void kernel_close(struct kernel *kernel); /* Accepts NULL. */

bool kernel_has_symbols(struct kernel *kernel);

/* Whether the running kernel has lent its names only because it lies at the same address. */
bool kernel_is_guessed(const struct kernel *kernel);

/* Both return NULL, or a name that lives as long as the kernel. A module is named like "[ext4]". */
const char *kernel_find(struct kernel *kernel, uint64_t address);
const char *kernel_find_in_module(struct kernel *kernel, const char *module, uint64_t address);

#endif
