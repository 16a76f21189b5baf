#include "record/system/watch.h"

#include <poll.h>
#include <signal.h>

#include "record/system/file.h"
#include "record/system/machine.h"
#include "record/system/pids.h"

/* bpftrace misses a signal that arrives while it is busy with its output. */
enum { RESEND_MS = 1000, LOOK_MS = 5 };

struct watch watch_of(pid_t pid)
{
	enum { FIELDS_AFTER_NAME = 20 }; /* Up to starttime; see proc(5). */
	struct watch watch = { .pid = pid };
	struct buffer stat = { 0 };
	struct span rest, field = SPAN("");

	file_read(PATH_OF("/proc/%d/stat", pid), &stat);
	rest = span_from(buffer_span(&stat), span_find_last(buffer_span(&stat), ')'));
	for (int i = 0; i <= FIELDS_AFTER_NAME; i++)
		field = span_take_word(&rest);
	span_to_decimal(field, &watch.started);
	buffer_release(&stat);
	return watch;
}

bool watch_is_alive(struct watch watch)
{
	return pid_is_alive(watch.pid) && watch_of(watch.pid).started == watch.started;
}

static int64_t now_ms(void)
{
	return (int64_t)(machine_time(CLOCK_MONOTONIC) / (NANOSECONDS / 1000));
}

bool watch_await(struct watch watch, int patience_ms)
{
	for (int64_t deadline = now_ms() + patience_ms; watch_is_alive(watch);
	     poll(NULL, 0, LOOK_MS))
		if (now_ms() >= deadline)
			return false;
	return true;
}

static bool send_signal(struct watch watch, int signal)
{
	return watch_is_alive(watch) && kill(watch.pid, signal) == 0;
}

void watch_stop(struct watch watch, int signal, int grace_ms)
{
	for (int left = grace_ms; send_signal(watch, left > 0 ? signal : SIGKILL);
	     left -= RESEND_MS) {
		send_signal(watch, SIGCONT);
		watch_await(watch, RESEND_MS);
	}
}

void watch_stop_family(pid_t pid, int grace_ms)
{
	int64_t deadline = now_ms() + grace_ms;
	struct pids family = { 0 };
	struct watch *watches;

	pids_add(&family, pid);
	pids_add_descendants(&family);
	watches = alloc_zeroed(family.count, sizeof(*watches));
	for (size_t i = 0; i < family.count; i++)
		watches[i] = watch_of(family.items[i]);
	for (size_t i = 0; i < family.count; i++)
		send_signal(watches[i], SIGTERM);
	for (size_t i = 0; i < family.count; i++)
		watch_stop(watches[i], 0, (int)(deadline - now_ms()));
	free(watches);
	pids_release(&family);
}
