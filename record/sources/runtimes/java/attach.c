#include "record/sources/runtimes/java/attach.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/symbols/files.h"
#include "common/symbols/process/objects.h"
#include "record/sources/runtimes/java/hotspot.h"
#include "record/system/file.h"
#include "record/system/pids.h"

enum {
	LOOK_MS = 5,
	SOCKET_PATIENCE_MS = 5000,
	ANSWER_PATIENCE_SECONDS = 60, /* It may have a long recording to write. */
	MOST_ANSWER = 64 << 10,
};

bool jvm_open(struct jvm *jvm, pid_t pid, struct error *error)
{
	*jvm = (struct jvm){ .process = watch_of(pid), .inner_pid = inner_pid_of(pid), .tmp = -1 };
	if (!user_of(&jvm->user, pid) || !user_assume(&jvm->user))
		return error_set(error, "JVM %d is another user's: run as that user, or as root",
				 pid);
	user_resume();
	jvm->tmp = path_locate(PATH_OF("/proc/%d/root/tmp", pid), O_DIRECTORY);
	return jvm->tmp >= 0 ||
	       error_set(error, "the /tmp of JVM %d is out of reach: %s", pid, strerror(errno));
}

void jvm_close(struct jvm *jvm)
{
	file_close(&jvm->tmp);
}

/* Anyone may have put a socket under that name, so the kernel is asked who listens. */
static int connect_to(const struct jvm *jvm)
{
	const struct timeval patience = { .tv_sec = ANSWER_PATIENCE_SECONDS };
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	struct ucred peer;

	if (!user_assume(&jvm->user))
		return -1;

	int file = openat(jvm->tmp, PATH_OF(".java_pid%d", jvm->inner_pid),
			  O_PATH | O_NOFOLLOW | O_CLOEXEC);
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d", file);
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (file < 0 || connect(fd, (const struct sockaddr *)&address, sizeof(address)) != 0 ||
	    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) }) != 0 ||
	    peer.pid != jvm->process.pid)
		file_close(&fd);
	file_close(&file);
	user_resume();
	return fd;
}

/* While this file exists, SIGQUIT asks for the socket and not for a dump of the threads. */
static bool set_trigger(const struct jvm *jvm, bool present)
{
	const char *name = PATH_OF(".attach_pid%d", jvm->inner_pid);

	if (!user_assume(&jvm->user))
		return false;

	bool ok = (unlinkat(jvm->tmp, name, 0) == 0 || errno == ENOENT) &&
		  (!present || mknodat(jvm->tmp, name, S_IFREG | 0600, 0) == 0);

	user_resume();
	return ok;
}

static int summon(const struct jvm *jvm, struct error *error)
{
	pid_t pid = jvm->process.pid;
	int fd = -1;

	if (!hotspot_answers_sigquit(pid, error))
		return -1;
	if (!set_trigger(jvm, true)) {
		error_set(error, "JVM %d cannot write in its /tmp", pid);
		return -1;
	}
	if (watch_is_alive(jvm->process))
		kill(pid, SIGQUIT);
	for (int waited = 0; waited < SOCKET_PATIENCE_MS && watch_is_alive(jvm->process) &&
			     (fd = connect_to(jvm)) < 0;
	     waited += LOOK_MS)
		poll(NULL, 0, LOOK_MS);
	set_trigger(jvm, false);
	if (fd < 0)
		error_set(error, "JVM %d does not answer", pid);
	return fd;
}

/* A request is the protocol's version, an operation and three arguments, each ended by a NUL. */
static void exchange(int fd, const char *request, struct buffer *answer)
{
	struct buffer bytes = { 0 };
	ssize_t got;

	buffer_printf(&bytes, "1%cjcmd%c%s%c%c%c", 0, 0, request, 0, 0, 0);
	send(fd, bytes.ptr, bytes.len, MSG_NOSIGNAL);
	while (answer->len < MOST_ANSWER &&
	       (got = read(fd, buffer_reserve(answer, MOST_ANSWER), MOST_ANSWER)) > 0)
		answer->len += (size_t)got;
	buffer_release(&bytes);
}

bool jvm_ask(const struct jvm *jvm, const char *request, const char *success, struct error *error)
{
	pid_t pid = jvm->process.pid;
	struct buffer answer = { 0 };
	int fd;

	if (pid_state(pid) == 'T' || pid_state(pid) == 't')
		return error_set(error, "JVM %d is stopped", pid);
	if ((fd = connect_to(jvm)) < 0 && (fd = summon(jvm, error)) < 0)
		return false;
	exchange(fd, request, &answer);
	close(fd);

	struct span text = buffer_span(&answer), status = span_split(&text, '\n');
	bool ok = span_is(status, "0") && span_contains(text, success);

	text = span_trim(text);
	if (!answer.len)
		error_set(error, "JVM %d does not answer", pid);
	else if (!ok)
		error_set(error, "JVM %d answers \"%.*s\"", pid,
			  SPAN_ARG(span_before(text, span_find(text, '\n'))));
	buffer_release(&answer);
	return ok;
}
