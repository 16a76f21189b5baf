/* format.h - the one table of formats, and how an input is matched with its row.
 * docs/development.md shows how to add one. */
#ifndef FORMATS_FORMAT_H
#define FORMATS_FORMAT_H

#include "common/cli/cli.h"
#include "common/io/input.h"
#include "common/io/output.h"
#include "common/model/view/view.h"

/* Each row is a `const struct format NAME_format`. Of two with a weak fit, the earlier is taken. */
/* clang-format off */
#define FORMATS(row)                                                                               \
	row(jfr) row(pprof) row(legacy_pprof)                                                      \
	row(trace_events) row(speedscope) row(heapprofile) row(cpuprofile)                         \
	row(callgrind) row(heaptrack) row(xdebug)                                                  \
	row(folded) row(perf) row(bpftrace) row(blocks) row(stap)                                  \
	row(jstack) row(jcmd_json) row(gdb) row(eu_stack) row(go)                                  \
	row(py_spy) row(py_spy_json) row(faulthandler)                                             \
	row(sample) row(xctrace) row(vtune) row(visual_studio) row(ghc)                            \
	row(drawing) row(perf_report) row(firefox) row(other_json)
/* clang-format on */

/* How well an input's first bytes fit a format. */
enum fit {
	FIT_NONE,
	FIT_WEAK, /* It has the outline, as other text may too. */
	FIT_LIKELY,
	FIT_SURE, /* Some line could hardly be anything else. */
	FIT_CERTAIN, /* A magic number, or most of the lines. */
};

struct load;

struct format {
	const char *names; /* For --input-format and --format, with blanks between them. */
	const char *description; /* Completes "FILE looks like ...". */
	const char *advice; /* Follows that where the format is refused; NULL for the usual. */
	enum fit (*probe)(struct span head);
	bool is_in_logs; /* It may stand far into other text, so `probe` gets later parts too. */

	/* Adds one input to load->profile. NULL for a format that we know only to name it. */
	bool (*read)(struct load *load, struct input *in, struct error *error);
	const char *wanted; /* Completes "no ... found". */
	const struct format *includes; /* Another format that `read` takes as well. */
	size_t options_at, options_size; /* Its own part of a struct read_options, if any. */
	/* Optional. The inputs of one side or run share a zeroed load->state of this size. Once all
	 * are read and the metric is chosen, `finish` has load->view, to settle and to report. */
	size_t state_size;
	bool (*finish)(struct load *load, struct error *error);
	void (*release)(void *state);

	/* Optional. May reorder the view, which holds no more than `wants`. Where the format cannot
	 * hold it, fails before it has written anything. */
	bool (*write)(struct output *out, struct view *view, unsigned threads, struct error *error);
	const char *suffixes; /* Of the files to write in it, without .gz; with blanks between. */
	unsigned wants; /* What `write` needs a profile to keep. */
};

#define FORMAT_DECLARE(name) extern const struct format name##_format;
FORMATS(FORMAT_DECLARE)

extern const struct format *const formats[]; /* Ends in NULL. */

/* The format that fits best, or NULL. *rival becomes one that fits as well, if both fit well. */
const struct format *format_detect(struct span head, enum fit *best, const struct format **rival);

/* Looks past the input's head for a format that is in logs. With none, leaves *found alone. */
bool format_search(struct input *in, const struct format **found, struct error *error);

/* Each returns NULL if there is none. */
const struct format *format_named(struct span name, bool to_write);
const struct format *format_for_file(struct span path);

/* The first of its names. */
struct span format_name(const struct format *format);

/* Adds the name of each format that can be read, or written, with ", " between them. */
void format_list(struct buffer *list, bool to_write);

#endif
