/* printed.h - finds the stacks that a script prints by itself, as with printf("%s", kstack).
 * Each counts once, under the name MAP_OF_PRINTED. */
#ifndef FORMATS_BPFTRACE_PRINTED_H
#define FORMATS_BPFTRACE_PRINTED_H

#include "formats/bpftrace/entry.h"

/* Whether the line, with its indent, is a frame that could be nothing else. */
bool printed_starts_stack(struct span line);

/* Whether a line that comes straight after a frame is another. */
bool printed_continues_stack(struct span line);

/* Counts the stack that `entry` has been given since entry_begin(). */
void printed_count(struct entry *entry, struct chunk *chunk);

/* Counts each stack in a whole text. */
void printed_read(struct entry *entry, struct chunk *chunk, struct span text);

#endif
