/* launch.h - a command that waits just before its exec, so that a tracer can attach first. */
#ifndef RECORD_TARGET_LAUNCH_H
#define RECORD_TARGET_LAUNCH_H

#include <sys/resource.h>
#include <sys/types.h>

#include "common/base/error.h"
#include "formats/perf/sample.h"
#include "record/system/command.h"

struct launch {
	const char *name;
	pid_t pid; /* 0 once it has been waited for. */
	int gate; /* -1 once it has been let go. */
	struct rusage usage; /* With its children's, if it has ended by itself; else zero. */
};

/* `settings` are NAME=VALUE. With `divert`, the command's stdout goes to stderr. */
bool launch_prepare(struct launch *launch, const char *const argv[],
		    const struct command_line *settings, bool divert, struct error *error);

/* Lets the command run, and returns when its exec has succeeded or failed. */
bool launch_go(struct launch *launch, struct error *error);

bool launch_is_running(const struct launch *launch);

/* Gives a command that is shutting down a few seconds to finish. Harmless on a zeroed launch. */
void launch_await(const struct launch *launch);

/* Ends the command and its descendants if it has not ended by itself: gently, then by force. One
 * that was never let go does not run. Returns false if it had failed by itself. Harmless on a
 * zeroed launch. */
bool launch_end(struct launch *launch, struct error *error);

#endif
