/* names.h - frame names for addresses, in the manner of collapse-perf. A zeroed set is empty. */
#ifndef RECORD_TASKS_NAMES_H
#define RECORD_TASKS_NAMES_H

#include "common/base/buffer.h"

struct names {
	struct name_source *sources; /* By id; read on first use. */
	size_t count, capacity;
	/* Go by debug information, as for perf's DWARF stacks. A name may then be "f;inlined". */
	bool inlines;
};

/* Adds the symbol at an offset in a file or a perf map, else [file]. Each path has one small id. */
void names_add(struct names *names, uint32_t id, struct span path, uint64_t offset,
	       struct buffer *out);

/* Adds the frame for a thread's name. */
void names_add_comm(struct span comm, struct buffer *out);

void names_release(struct names *names);

#endif
