/* present.h - records of what is there already, which the kernel does not write: it tells only
 * of changes. */
#ifndef RECORD_SOURCES_BUILTIN_PRESENT_H
#define RECORD_SOURCES_BUILTIN_PRESENT_H

#include "common/symbols/process/held-files.h"
#include "record/target/tasks/sleepers.h"

/* The id of the event that event_table_add_sleepers() adds. The kernel's ids count up from 1. */
#define SLEEPERS_ID UINT64_MAX

/* The kernel and its modules, unless their addresses are hidden. */
void present_add_kernel(struct buffer *out);

/* The names of that control group and of those below it; with NULL, of all. */
void present_add_cgroups(struct buffer *out, const char *folder);

/* Their threads' names, and their code, whose files are opened. */
void present_add_processes(struct buffer *out, const struct pids *pids, struct held_files *files);

/* A sample and a switch for each, as if it had blocked at the start. */
void present_add_sleepers(struct buffer *out, const struct sleepers *sleepers,
			  const struct record_options *options);

/* A record that does nothing but let the time pass. */
void present_add_time(struct buffer *out, uint64_t time);

/* The time at which the waits that are still open end, and all that was lost. */
void present_add_end(struct buffer *out, uint64_t time, uint64_t lost);

#endif
