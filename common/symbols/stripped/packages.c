#include "common/symbols/stripped/packages.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/io/process.h"

/* Reads dpkg-query's lines, such as `libc6:amd64: /lib/libc.so.6`, to the end of `text` at most. */
static struct span ask_dpkg(const char *path, char *text, size_t size)
{
	/* A package may list under /lib what the system keeps under /usr/lib. */
	const char *unmerged = span_starts(span_of(path), "/usr/") ? path + strlen("/usr") : path;
	const char *const words[] = { "dpkg-query", "--search", path, unmerged, NULL };
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC), ends[2];
	struct error ignored;
	size_t len = 0;
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC) == 0) {
		bool started = process_start(
			&pid, words,
			(struct process_setup){ .in = nothing, .out = ends[1], .err = nothing },
			&ignored);

		close(ends[1]);
		for (ssize_t got; (got = read(ends[0], text + len, size - len)) > 0;)
			len += (size_t)got;
		close(ends[0]);
		if (started)
			process_wait(pid);
	}
	close(nothing);
	return (struct span){ text, len };
}

bool packages_add_debug_name(struct buffer *name, const char *path)
{
	char text[4096];

	/* dpkg would take these for a pattern. */
	if (path[0] != '/' || strpbrk(path, "*?[\\"))
		return false;
	for (struct span rest = ask_dpkg(path, text, sizeof(text)); rest.len > 0;) {
		struct span line = span_split(&rest, '\n'), package = span_split(&line, ':');

		if (span_has(package, ' ')) /* It tells of a diversion. */
			continue;
		buffer_add(name, package);
		/* The C library's is older than the packages that Debian makes for all others. */
		buffer_add_string(name, span_is(package, "libc6") ? "-dbg" : "-dbgsym");
		return true;
	}
	return false;
}
