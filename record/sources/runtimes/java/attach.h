/* attach.h - sends a running JVM the requests that jcmd would, over its attach socket. No program
 * is run for that, and all is done as the JVM's user. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_ATTACH_H
#define RECORD_SOURCES_RUNTIMES_JAVA_ATTACH_H

#include "common/base/buffer.h"
#include "record/sources/runtimes/user.h"
#include "record/system/watch.h"

struct jvm {
	struct watch process;
	pid_t inner_pid; /* The one that it knows itself by. */
	struct user user;
	int tmp; /* Its own /tmp, which this keeps within reach after it has exited. */
};

/* Does not disturb the JVM. Close it after a failure too. */
bool jvm_open(struct jvm *jvm, pid_t pid, struct error *error);
void jvm_close(struct jvm *jvm);

/* Fails if the JVM refuses, or its answer lacks `success`. One that has no socket yet gets one
 * SIGQUIT, and only if hotspot_answers_sigquit(). */
bool jvm_ask(const struct jvm *jvm, const char *request, const char *success, struct error *error);

#endif
