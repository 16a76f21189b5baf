/* request.h - what the user asks to have recorded: the command line, checked and with its
 * defaults filled in. */
#ifndef RECORD_REQUEST_REQUEST_H
#define RECORD_REQUEST_REQUEST_H

#include "common/model/shaping/shape.h"
#include "flamegraph/render.h"
#include "record/request/mode.h"
#include "record/system/command.h"
#include "record/system/pids.h"

enum call_graph { CALL_GRAPH_AUTO, CALL_GRAPH_FP, CALL_GRAPH_DWARF, CALL_GRAPH_LBR };

enum runtime {
	RUNTIME_NONE,
	RUNTIME_JAVA,
	RUNTIME_NODE,
	RUNTIME_PYTHON,
	RUNTIME_DOTNET,
	RUNTIME_COUNT
};

enum { NO_ARGUMENT = -1 };

enum { MAX_STACK_BYTES = 65528 }; /* A perf record's size has 16 bits. */

struct destinations {
	struct destination *items;
	size_t count, capacity;
};

/* How much of the past to keep. 0 sets no limit. */
struct retention {
	uint64_t age, bytes;
};

struct record_options {
	const struct mode *mode;
	const struct backend *backend; /* NULL for the first that can serve. */

	/* The target is exactly one of these. */
	struct pids pids;
	bool all;
	const char *cgroup;
	const char **command;

	double seconds; /* 0 for no limit. */
	unsigned frequency;
	bool frequency_given;
	enum call_graph call_graph;
	unsigned stack_bytes; /* For CALL_GRAPH_DWARF; 0 for the default. */
	bool user_only, kernel_only;
	enum runtime runtime; /* RUNTIME_NONE goes by the target. */
	bool native;

	const char *function, *event;
	const char *weight;
	uint64_t slower_than; /* Nanoseconds; 0 for every call. */
	int weight_argument; /* The N of --weight argN, or NO_ARGUMENT. */

	bool inlines;
	struct shape shape;
	struct command_line shape_words; /* The options that gave it, for --dry-run. */
	struct graph_options graph;
	struct buffer title, subtitle; /* The graph's default headings. */

	struct destinations outputs; /* At least one, unless the recording is cut. */
	const char *format; /* Of them all; NULL to go by their suffixes. */
	unsigned repeat; /* If not 0, the one output is a folder for so many runs. */
	bool was_advised; /* An earlier run of --repeat has given the advice. */
	uint64_t every; /* The nanoseconds in a period, or 0. */
	const char *archive; /* The folder for those. */
	struct retention retention;
	const char *keep;
	bool live, terminal, force, dry_run, check;
};

/* The option that needs the samples while they come, or NULL. */
static inline const char *request_cutter(const struct record_options *options)
{
	return options->every ? "--every" : options->live ? "--live" : NULL;
}

/* The option that only the built-in sampler can serve, or NULL. */
static inline const char *request_needs_builtin(const struct record_options *options)
{
	return options->cgroup ? "--cgroup" : request_cutter(options);
}

#endif
