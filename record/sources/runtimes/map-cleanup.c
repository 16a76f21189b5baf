#include "record/sources/runtimes/map-cleanup.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/symbols/files.h"
#include "record/sources/runtimes/user.h"
#include "record/system/file.h"
#include "record/system/pids.h"

enum { LOG_HEAD_SIZE = 256 << 10 };

struct orders {
	pid_t command;
	bool keeps_maps;
};

/* A process of the command's that has opened a perf map. */
struct writer {
	pid_t pid;
	char *folder; /* Its working folder at that time. */
	struct user user;
};

struct writers {
	struct writer *items;
	size_t count, capacity;
};

static bool descends_from(pid_t pid, pid_t ancestor)
{
	while (pid > 0 && pid != ancestor)
		pid = (pid_t)pid_status(pid, "PPid");
	return pid == ancestor;
}

static void add_writer(struct writers *writers, pid_t pid)
{
	struct writer writer = { .pid = pid };

	if (!user_of(&writer.user, pid))
		return;
	writer.folder = realpath(PATH_OF("/proc/%d/cwd", pid), NULL);
	LIST_ADD(*writers, writer);
}

/* A process's ancestors can be found only while it lives, so each is looked at as it opens its map.
 */
static void note_writers(int notices, pid_t command, struct writers *writers)
{
	_Alignas(struct inotify_event) char bytes[4096];
	ssize_t got = read(notices, bytes, sizeof(bytes));

	for (ssize_t at = 0; at < got;) {
		const struct inotify_event *event = (const void *)(bytes + at);
		struct span name = span_of(event->len ? event->name : "");
		uint64_t pid;

		if (span_strip_prefix(&name, "perf-") && span_strip_suffix(&name, ".map") &&
		    span_to_decimal(name, &pid) && descends_from((pid_t)pid, command))
			add_writer(writers, (pid_t)pid);
		at += (ssize_t)(sizeof(*event) + event->len);
	}
}

/* With node's --prof, the log is what the user is after. It says so among its first lines. */
static void remove_log(const char *path)
{
	char head[LOG_HEAD_SIZE];
	int fd = located_file_open(path_locate(path, O_NOFOLLOW), path);
	ssize_t got = fd < 0 ? -1 : read(fd, head, sizeof(head));

	if (got >= 0 && !span_contains((struct span){ head, (size_t)got }, "\nprofiler,"))
		unlink(path);
	file_close(&fd);
}

/* V8 writes a log for each worker thread, and NODE_OPTIONS cannot send them elsewhere. */
static void remove_logs(const char *folder, pid_t pid)
{
	const char *pattern = PATH_OF("isolate-*-%d-v8.log", pid);
	DIR *entries = folder ? opendir(folder) : NULL;

	if (!entries)
		return;
	for (struct dirent *entry; (entry = readdir(entries));)
		if (fnmatch(pattern, entry->d_name, 0) == 0)
			remove_log(PATH_OF("%s/%s", folder, entry->d_name));
	closedir(entries);
}

static void remove_files(const struct writer *writer, bool keeps_maps)
{
	if (!user_assume(&writer->user))
		return;
	remove_logs(writer->folder, writer->pid);
	remove_logs(".", writer->pid); /* It may have moved before we looked. */
	if (!keeps_maps)
		unlink(PATH_OF("/tmp/perf-%d.map", writer->pid));
	/* Before version 8, .NET writes these too. */
	unlink(PATH_OF("/tmp/perfinfo-%d.map", writer->pid));
	unlink(PATH_OF("/tmp/jit-%d.dump", writer->pid));
	user_resume();
}

static void serve(const void *context)
{
	const struct orders *orders = context;
	struct pollfd waits[2] = { { .fd = STDIN_FILENO, .events = POLLIN },
				   { .fd = inotify_init(), .events = POLLIN } };
	struct writers writers = { 0 };

	inotify_add_watch(waits[1].fd, "/tmp", IN_OPEN);
	add_writer(&writers, orders->command);
	send(STDIN_FILENO, "", 1, MSG_NOSIGNAL);
	while (!waits[0].revents)
		if (poll(waits, COUNT_OF(waits), -1) > 0 && waits[1].revents)
			note_writers(waits[1].fd, orders->command, &writers);
	for (size_t i = 0; i < writers.count; i++) {
		remove_files(&writers.items[i], orders->keeps_maps);
		free(writers.items[i].folder);
	}
	free(writers.items);
}

bool map_cleanup_start(struct cleanup_process *cleanup, pid_t command, bool keeps_maps,
		       struct error *error)
{
	char ready;

	if (!cleanup_process_start(cleanup, "record-maps", serve,
				   &(struct orders){ command, keeps_maps }, error))
		return false;
	recv(cleanup->lifeline, &ready, 1, 0);
	return true;
}
