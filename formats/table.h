/* table.h - the one table of formats, and how an input is matched with its row.
 * docs/development.md shows how to add one. */
#ifndef FORMATS_TABLE_H
#define FORMATS_TABLE_H

#include "formats/shared/format.h"

/* Each row is a `const struct format NAME_format`. Of two with a weak fit, the earlier is taken. */
/* clang-format off */
#define FORMATS(row)                                                                               \
	row(jfr) row(pprof) row(legacy_pprof) row(gperftools_cpu) row(pprof_text)                  \
	row(firefox) row(trace_events) row(speedscope) row(heapprofile) row(cpuprofile)            \
	row(callgrind) row(heaptrack) row(xdebug)                                                  \
	row(folded) row(perf) row(bpftrace) row(blocks) row(stap)                                  \
	row(jstack) row(jcmd_json) row(gdb) row(eu_stack) row(go)                                  \
	row(py_spy) row(py_spy_json) row(faulthandler)                                             \
	row(sample) row(xctrace) row(vtune) row(visual_studio) row(ghc)                            \
	row(drawing) row(perf_report) row(other_json)
/* clang-format on */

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
