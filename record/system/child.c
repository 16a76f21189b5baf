#include "record/system/child.h"

#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/system/file.h"
#include "record/system/machine.h"

/* bpftrace misses a signal that arrives while it is busy with its output. */
enum { RESEND_MS = 1000 };

int child_watch(pid_t pid)
{
	return (int)syscall(SYS_pidfd_open, pid, 0);
}

static void send_signal(int watch, int signal)
{
	syscall(SYS_pidfd_send_signal, watch, signal, NULL, 0);
}

void child_stop_watched(int watch, int signal, int grace_ms)
{
	struct pollfd exited = { .fd = watch, .events = POLLIN };

	if (watch < 0)
		return;
	for (int waited = 0; !exited.revents; waited += RESEND_MS) {
		send_signal(watch, waited < grace_ms ? signal : SIGKILL);
		send_signal(watch, SIGCONT);
		poll(&exited, 1, RESEND_MS);
	}
}

void child_stop(pid_t pid, int signal, int grace_ms)
{
	int watch = child_watch(pid);

	child_stop_watched(watch, signal, grace_ms);
	close(watch);
}

static int64_t now_ms(void)
{
	return (int64_t)(machine_time(CLOCK_MONOTONIC) / (NANOSECONDS / 1000));
}

void child_stop_family(pid_t pid, int grace_ms)
{
	int64_t deadline = now_ms() + grace_ms;
	struct pids family = { 0 };
	int *watches;

	pids_add(&family, pid);
	pids_add_descendants(&family);
	watches = alloc_zeroed(family.count, sizeof(*watches));
	for (size_t i = 0; i < family.count; i++)
		watches[i] = child_watch(family.items[i]);
	for (size_t i = 0; i < family.count; i++)
		send_signal(watches[i], SIGTERM);
	for (size_t i = 0; i < family.count; i++) {
		child_stop_watched(watches[i], 0, (int)(deadline - now_ms()));
		file_close(&watches[i]);
	}
	free(watches);
	pids_release(&family);
}
