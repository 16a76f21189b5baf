/* other-lines.h - the lines in perf's text that are neither a sample's header nor a frame. */
#ifndef FORMATS_PERF_TEXT_OTHER_LINES_H
#define FORMATS_PERF_TEXT_OTHER_LINES_H

#include "formats/perf/sink.h"

/* Passes on a HEADER_RECORD that tells of a context switch or of lost events. */
void other_line_add_record(struct sink *sink, const struct perf_sample *record);

/* One of perf's messages, merged in from stderr. */
bool other_line_is_message(struct span line);

/* Such a message, a comment, or source code. */
bool other_line_is_remark(struct span line);
bool other_line_tells_of_loss(struct span remark);

/* What perf prints where a hardware trace has a gap. */
bool other_line_is_trace_error(struct span line);

/* What `-F +srcline` prints after a frame. */
bool other_line_is_source(struct span line);

/* The registers and the like, which take the place of a sample's closing blank line. */
bool other_line_is_trailer(struct span line);

#endif
