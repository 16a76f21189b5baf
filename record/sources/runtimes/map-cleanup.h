/* map-cleanup.h - a cleanup process that removes what a command's processes write because record
 * has asked them to name their code: /tmp/perf-PID.map, and the log that V8 leaves in its working
 * folder. */
#ifndef RECORD_SOURCES_RUNTIMES_MAP_CLEANUP_H
#define RECORD_SOURCES_RUNTIMES_MAP_CLEANUP_H

#include "record/system/cleanup-process.h"

/* Start it before the command is let go, and end it once the capture has been read. */
bool map_cleanup_start(struct cleanup_process *cleanup, pid_t command, bool keeps_maps,
		       struct error *error);

#endif
