/* tracer.h - the running tracer, and the conversation with it that backend.h describes. */
#ifndef RECORD_SESSION_TRACER_H
#define RECORD_SESSION_TRACER_H

#include "record/sources/plan.h"

struct tracer_process {
	pid_t pid;
	int channel; /* Readable when it has said something; -1 once it has hung up. */
	int log;
	bool scripted;
	struct buffer said;
};

/* It starts with recording off. perf writes to `capture`. The companion is an idle process. */
bool tracer_start(struct tracer_process *tracer, const struct plan *plan, int capture,
		  pid_t companion, struct error *error);

/* Reads what the channel holds. */
void tracer_listen(struct tracer_process *tracer);

/* Whether it is ready, or has since done what it was last asked. */
bool tracer_has_answered(const struct tracer_process *tracer);

void tracer_switch(struct tracer_process *tracer, bool on);

/* Ends it if need be, and hands over what it wrote. Returns whether it had done its work. */
bool tracer_end(struct tracer_process *tracer, struct buffer *printed, struct buffer *log);

#endif
