#include "record/quality.h"

#include "common/tables/intern.h"
#include "record/backends/backend.h"
#include "record/system/machine.h"

/* Nearly every recording has a few unnamed frames. */
#define WORTH_A_WORD 0.05

/* A runtime's own frames far outnumber those of the program that it runs. */
#define WORTH_A_WORD_ON_JIT 0.01

/* Fewer samples than this may be missed by chance, and at a higher rate the kernel throttles. */
enum { MIN_SAMPLES_DUE = 20, MAX_STEADY_FREQUENCY = 5000 };

struct frame_counts {
	struct quality quality;
	double frames;
	struct intern files;
	double *by_file;
	size_t capacity;
};

/* The frames in brackets that say something, rather than stand for a missing name. */
static bool is_remark(struct span frame)
{
	return span_is(frame, "[preempted]") || span_is(frame, "[waiting at start]") ||
	       span_is(frame, "[truncated]");
}

static void count_in_file(struct frame_counts *counter, struct span file, double weight)
{
	size_t known = counter->files.count;
	uint32_t id = intern_add(&counter->files, file);

	ARRAY_RESERVE(counter->by_file, counter->capacity, counter->files.count);
	counter->by_file[id] = weight + (id < known ? counter->by_file[id] : 0);
	if (counter->by_file[id] > counter->quality.in_worst_file) {
		counter->quality.in_worst_file = counter->by_file[id];
		counter->quality.worst_file = file;
	}
}

static void count_frame(struct frame_counts *counter, struct span frame, double weight)
{
	struct quality *quality = &counter->quality;

	span_strip_suffix(&frame, mode_off_cpu_mark(&modes[MODE_HOTCOLD]));
	counter->frames += weight;
	if (is_remark(frame) ||
	    !(span_starts(frame, "0x") || (span_starts(frame, "[") && span_ends(frame, "]"))))
		return;
	quality->unnamed += weight;
	if (span_starts(frame, "[perf-") && span_ends(frame, ".map]"))
		quality->in_jit += weight;
	else if (span_starts(frame, "0x") || span_is(frame, "[unknown]"))
		quality->nowhere += weight;
	else if (!span_starts(frame, "[[") && !span_is(frame, "[lost stack]")) /* [[vdso]] */
		count_in_file(counter, span_slice(frame, 1, frame.len - 1), weight);
}

struct quality quality_measure(struct span folded)
{
	struct frame_counts counter = { 0 };
	struct quality *quality = &counter.quality;

	while (folded.len) {
		struct span stack = span_split(&folded, '\n'), count = span_last_word(stack);
		uint64_t weight = 0;

		span_to_decimal(span_before(count, span_find(count, '.')), &weight);
		quality->weight += weight;
		quality->stacks++;
		stack = span_trim_end(span_before(stack, stack.len - count.len));
		span_split(&stack, ';'); /* The thread's name. */
		while (stack.len)
			count_frame(&counter, span_split(&stack, ';'), (double)weight);
	}
	if (counter.frames > 0) {
		quality->unnamed /= counter.frames;
		quality->in_jit /= counter.frames;
		quality->nowhere /= counter.frames;
		quality->in_worst_file /= counter.frames;
	}
	intern_release(&counter.files);
	free(counter.by_file);
	return *quality;
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* perf gives each new task a clock of its own, which a brief one never hears tick. */
static void explain_missed_tasks(const struct quality *quality, const struct plan *plan)
{
	const struct rusage *usage = &plan->target->launch.usage;
	unsigned frequency = plan->options->frequency;
	double due = seconds_of(usage->ru_utime) * frequency;

	if (plan->backend != &perf_backend || plan->options->mode->id != MODE_CPU ||
	    frequency > MAX_STEADY_FREQUENCY)
		return;
	if (machine_allows(REACH_KERNEL, &ERROR_INIT))
		due += seconds_of(usage->ru_stime) * frequency;
	if (due >= MIN_SAMPLES_DUE && (double)quality->weight < due / 2)
		message("the samples cover %.0f%% of the command's CPU time: perf misses processes "
			"and threads that run for under %.1f ms; raise -F, or use --backend bpftrace",
			100 * (double)quality->weight / due, 1000.0 / frequency);
}

void quality_explain(const struct quality *quality, const struct plan *plan)
{
	explain_missed_tasks(quality, plan);
	if (quality->in_jit >= WORTH_A_WORD_ON_JIT)
		message("%.0f%% of the frames are JIT code without a perf map: run node with "
			"--perf-basic-prof\nrun java with -XX:+PreserveFramePointer "
			"-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, or use "
			"`jcmd PID Compiler.perfmap`",
			100 * quality->in_jit);
	if (quality->in_worst_file >= WORTH_A_WORD)
		message("%.0f%% of the frames are in '%.*s' and have no symbol: if it is stripped, "
			"install its debug symbols; if it or its container is gone, end the recording earlier",
			100 * quality->in_worst_file, SPAN_ARG(quality->worst_file));
	if (quality->nowhere >= WORTH_A_WORD && plan->call_graph == CALL_GRAPH_FP)
		message("%.0f%% of the frames lead nowhere, as in code without frame pointers: build "
			"with -fno-omit-frame-pointer, or use perf with --call-graph dwarf",
			100 * quality->nowhere);
}
