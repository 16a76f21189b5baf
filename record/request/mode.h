/* mode.h - what can be recorded, and by which tracers. */
#ifndef RECORD_REQUEST_MODE_H
#define RECORD_REQUEST_MODE_H

#include <stdbool.h>

enum mode_id {
	MODE_CPU,
	MODE_OFFCPU,
	MODE_OFFWAKE,
	MODE_HOTCOLD,
	MODE_MEMORY,
	MODE_LEAKS,
	MODE_PEAK,
	MODE_FAULTS,
	MODE_KMEM,
	MODE_CALLS,
	MODE_LATENCY,
	MODE_EVENT,
	MODE_COUNT,
};

enum tracer { TRACER_PERF = 1, TRACER_BPFTRACE = 2, TRACER_STAP = 4, TRACER_BUILTIN = 8 };

struct mode {
	const char *name;
	const char *title, *palette, *unit; /* Of the graph. */
	const char *overhead; /* A warning, if the mode can slow its target much. */
	const char *silence; /* Why a recording may come out empty. */
	enum mode_id id;
	unsigned tracers;
	bool on_cpu, off_cpu; /* Takes timed samples; follows context switches. */
	bool allocators, function; /* Probes malloc and its kin; probes --function. */
};

extern const struct mode modes[MODE_COUNT];

static inline bool mode_uses_uprobes(const struct mode *mode)
{
	return mode->allocators || mode->function;
}

#endif
