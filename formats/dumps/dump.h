/* dump.h - gathers the threads of thread dumps, one sample for each.
 * A reader begins a thread, and adds its frames, the leaf first. All texts are copied. */
#ifndef FORMATS_DUMPS_DUMP_H
#define FORMATS_DUMPS_DUMP_H

#include "formats/shared/collector.h"

/* Shared by all the inputs of one format. */
struct dump_totals {
	uint64_t threads;
	uint64_t input_threads; /* Of the input being read. */
	bool input_has_frame;
};

struct dump {
	/* Set by the reader, at any time before the thread ends. */
	struct buffer name, state;
	struct buffer labels; /* The program's own: keys and values by turns, a line for each. */
	int64_t id; /* Negative if unknown. */
	uint64_t count; /* How many threads have this stack. */
	size_t most_frames; /* The producer stops at this depth, with no mark; or 0. */
	bool is_echo; /* gdb's plain `bt`, which counts unless a later thread repeats it. */
	uint64_t time; /* As in a collector. It holds for later threads too. */

	struct load *load; /* NULL for a probe, which only counts. */
	bool in_thread;
	size_t depth; /* Of the thread so far. */
	uint64_t threads; /* That have ended. */
	struct error error; /* Empty until something fails. */

	/* Private. */
	struct collector collector;
	uint32_t metric;
	int64_t pid; /* Negative if unknown. */
	struct buffer function, module, file; /* Of the latest frame, whose place may yet follow. */
	unsigned line;
	bool has_frame;
	struct path echo;
};

void dump_open(struct dump *dump, struct load *load);
bool dump_close(struct dump *dump);

/* Ends the thread before, if need be. */
void dump_begin_thread(struct dump *dump, struct span name, int64_t id);
void dump_end_thread(struct dump *dump);

/* Gives later threads their process. Text that is no id is passed over. */
void dump_begin_process(struct dump *dump, struct span pid);

/* A frame with no name is named for its module. */
void dump_add_frame(struct dump *dump, struct span function, struct span module);

/* Places the latest frame, by `file`, `file:line` or `file:line:column`. */
void dump_place_frame(struct dump *dump, struct span place);

/* Stands for frames that were left out. */
void dump_add_gap(struct dump *dump);

/* For a latest frame that may be half a name: unless stacks are known to start in it, makes it a
 * gap and returns true. */
bool dump_doubt_frame(struct dump *dump);

/* Says that the input was cut, so that the command exits with 1. */
void dump_report_cut(struct dump *dump, const struct input *in);

/* Call it once an input's dumps are closed. Fails if it had threads, but not one frame. */
bool dump_end_input(struct load *load, const struct input *in, struct error *error);

bool dump_finish(struct load *load, struct error *error);

/* For a format's row. */
#define DUMP_FORMAT \
	.wanted = "thread dump", .state_size = sizeof(struct dump_totals), .finish = dump_finish

#endif
