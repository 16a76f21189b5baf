#include "record/sources/uprobes.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <unistd.h>

#include "record/system/file.h"
#include "record/system/machine.h"

enum { REMOVAL_TRIES = 100, RETRY_MS = 100 };

struct span uprobe_name(const char *line)
{
	struct span text = span_from(span_of(line), strlen("p:"));

	return span_take_word(&text);
}

static bool write_line(const char *line)
{
	/* Without O_APPEND, opening this file would remove everyone's probes. */
	int fd = open(PATH_OF("%s/uprobe_events", machine_tracefs()),
		      O_WRONLY | O_APPEND | O_CLOEXEC);
	bool written = fd >= 0 && write(fd, line, strlen(line)) >= 0;

	file_close(&fd);
	return written;
}

/* For an event that follows tasks, the kernel sets the breakpoint in their processes alone. But
 * related tasks trade their inherited events when one switches to the other, so a child's exit can
 * take the breakpoint from its sibling or parent, whose calls then go unseen. An event for the
 * whole machine, though it never counts, keeps the breakpoint everywhere. */
static int hold(struct span name)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT, .disabled = 1 };

	attr.config = (uint64_t)file_read_number(
		PATH_OF("%s/events/%.*s/id", machine_tracefs(), SPAN_ARG(name)));
	return machine_open_event(&attr, -1, sched_getcpu());
}

bool uprobes_add(struct uprobes *uprobes, const struct command_line *lines, struct error *error)
{
	uprobes->holds = alloc_zeroed(lines->count, sizeof(*uprobes->holds));
	for (size_t i = 0; i < lines->count; i++) {
		const char *line = lines->argv[i];
		int fd = write_line(line) ? hold(uprobe_name(line)) : -1;

		if (fd < 0)
			return error_set(error, "cannot add the probe '%s': %s", line,
					 strerror(errno));
		uprobes->holds[uprobes->count++] = fd;
	}
	return true;
}

void uprobes_release(struct uprobes *uprobes)
{
	for (size_t i = 0; i < uprobes->count; i++)
		close(uprobes->holds[i]);
	free(uprobes->holds);
	*uprobes = (struct uprobes){ 0 };
}

/* A process that was killed takes a while to close its events. */
static void remove_one(struct span name)
{
	for (int tries = 0; tries < REMOVAL_TRIES; tries++) {
		if (write_line(PATH_OF("-:%.*s", SPAN_ARG(name))) || errno != EBUSY)
			return;
		poll(NULL, 0, RETRY_MS);
	}
	message("the probe %.*s is still in use: remove it with `perf probe -d`", SPAN_ARG(name));
}

void uprobes_remove(const struct command_line *lines)
{
	for (size_t i = 0; i < lines->count; i++)
		remove_one(uprobe_name(lines->argv[i]));
}
