/* Prints what the kernel lets this user trace, in the words of the tests' reasons for a skip. It
 * asks no tracer, so that one which is missing or broken cannot pass for a restriction. */
#include <linux/bpf.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TRACEFS "/sys/kernel/tracing"
#define FIRST_PID_NAMESPACE 0xEFFFFFFC

static bool can_sample(bool whole_machine)
{
	struct perf_event_attr event = { .type = PERF_TYPE_SOFTWARE,
					 .size = sizeof(event),
					 .config = PERF_COUNT_SW_CPU_CLOCK,
					 .sample_period = 1000000,
					 .disabled = 1,
					 .exclude_kernel = !whole_machine };

	return syscall(SYS_perf_event_open, &event, whole_machine ? -1 : 0,
		       whole_machine ? sched_getcpu() : -1, -1, 0) >= 0;
}

/* A mount that is needed stays within this process. */
static bool can_probe(void)
{
	if (access(TRACEFS "/events", F_OK) != 0 && unshare(CLONE_NEWNS) == 0 &&
	    mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0)
		mount("tracefs", TRACEFS, "tracefs", 0, NULL);
	return access(TRACEFS "/events/sched", F_OK) == 0 &&
	       access(TRACEFS "/uprobe_events", W_OK) == 0;
}

static bool can_load_bpf(void)
{
	static const struct bpf_insn return_zero[] = { { .code = BPF_ALU64 | BPF_MOV },
						       { .code = BPF_JMP | BPF_EXIT } };
	static union bpf_attr program;
	struct stat pids;

	program.prog_type = BPF_PROG_TYPE_KPROBE;
	program.insn_cnt = 2;
	program.insns = (uintptr_t)return_zero;
	program.license = (uintptr_t) "GPL";
	return stat("/proc/self/ns/pid", &pids) == 0 && pids.st_ino == FIRST_PID_NAMESPACE &&
	       syscall(SYS_bpf, BPF_PROG_LOAD, &program, sizeof(program)) >= 0;
}

int main(void)
{
	if (can_sample(false))
		puts("sampling");
	if (can_sample(true) && can_probe())
		puts(can_load_bpf() ? "perf\nbpftrace" : "perf");
	return 0;
}
