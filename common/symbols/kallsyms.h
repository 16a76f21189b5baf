/* kallsyms.h - the kernel's list of its symbols and its modules', as in /proc/kallsyms.
 * There are 100,000 or more and none overlap, so they are an array rather than a symtab. */
#ifndef COMMON_SYMBOLS_KALLSYMS_H
#define COMMON_SYMBOLS_KALLSYMS_H

#include "common/base/buffer.h"

struct kallsym {
	uint64_t address;
	const char *name;
	const char *module; /* Like "[ext4]", or NULL for the kernel's own. */
};

/* A zeroed list is empty. */
struct kallsyms {
	struct buffer text;
	struct kallsym *items;
	size_t count, capacity;
	uint64_t anchor_address; /* 0 if it was not found. */
};

/* Replaces the list, and notes the address of the symbol `anchor`, which may be NULL. Fails,
 * leaving it empty, if the file has no symbols or kptr_restrict has blanked them. */
bool kallsyms_load(struct kallsyms *list, const char *path, const char *anchor);
void kallsyms_release(struct kallsyms *list);

/* Returns NULL where no symbol lies. */
const struct kallsym *kallsyms_find(const struct kallsyms *list, uint64_t address);

#endif
