/* uprobes.h - the probes in user code that are recorded as events. Each is a line for tracefs:
 * "p:GROUP/NAME PATH:OFFSET FIELDS". A zeroed set is empty. */
#ifndef RECORD_SOURCES_UPROBES_H
#define RECORD_SOURCES_UPROBES_H

#include "record/system/command.h"

struct uprobes {
	int *holds;
	size_t count;
};

/* After a failure too, release the set and remove the lines. */
bool uprobes_add(struct uprobes *uprobes, const struct command_line *lines, struct error *error);

/* Lets go of the probes, so that they can be removed. */
void uprobes_release(struct uprobes *uprobes);

/* Passes over those that were never added. */
void uprobes_remove(const struct command_line *lines);

/* "GROUP/NAME" */
struct span uprobe_name(const char *line);

#endif
