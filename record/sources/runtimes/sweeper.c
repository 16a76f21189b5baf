#include "record/sources/runtimes/sweeper.h"

#include <dirent.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <unistd.h>

#include "record/system/file.h"
#include "record/system/pids.h"

struct orders {
	pid_t command;
	bool keeps_maps;
};

/* The command's processes that have opened a perf map, and where each then worked. */
struct writers {
	struct writer {
		pid_t pid;
		char *folder;
	} * items;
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
	LIST_ADD(*writers, (struct writer){ pid, realpath(PATH_OF("/proc/%d/cwd", pid), NULL) });
}

/* Whose a process is can be told only while it lives, so each is looked at as it opens its map. */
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

/* With node's --prof, the log is what the user is after. */
static void remove_log(const char *path)
{
	struct buffer log = { 0 };

	if (file_read(path, &log) && !span_contains(buffer_span(&log), "\nprofiler,"))
		unlink(path);
	buffer_release(&log);
}

/* NODE_OPTIONS cannot say where they go. Each worker thread has its own. */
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
	for (struct writer *writer = writers.items; writer < writers.items + writers.count;
	     writer++) {
		remove_logs(writer->folder, writer->pid);
		remove_logs(".", writer->pid); /* It may have moved before we looked. */
		if (!orders->keeps_maps)
			unlink(PATH_OF("/tmp/perf-%d.map", writer->pid));
		free(writer->folder);
	}
	free(writers.items);
}

bool sweeper_start(struct cleanup_process *sweeper, pid_t command, bool keeps_maps,
		   struct error *error)
{
	char ready;

	if (!cleanup_process_start(sweeper, "record-sweeper", serve,
				   &(struct orders){ command, keeps_maps }, error))
		return false;
	recv(sweeper->lifeline, &ready, 1, 0);
	return true;
}
