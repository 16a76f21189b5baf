#include "common/model/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define LARGE_UNNAMED_SHARE 0.4

void report_remark(struct report *report, const char *format, ...)
{
	char text[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	for (struct span rest = buffer_span(&report->remarks); rest.len;)
		if (span_equal(span_split(&rest, '\0'), span_of(text)))
			return;
	buffer_add(&report->remarks, (struct span){ text, strlen(text) + 1 });
}

void report_print(struct report *report)
{
	for (const struct skip *skip = report->skips;
	     skip < report->skips + SKIP_REASONS && skip->reason; skip++)
		message("%s:%" PRIu64 ": skipped %" PRIu64 " %s %s%s", skip->file, skip->line,
			skip->count, skip->count == 1 ? "line" : "lines", skip->reason,
			skip->count == 1 ? "" : ", starting with this one");
	if (report->lost.events)
		message("%s lost %" PRIu64 " events, %s", report->lost.tracer, report->lost.events,
			report->lost.cure);
	else if (report->lost.tracer)
		message("%s lost events, %s", report->lost.tracer, report->lost.cure);
	for (struct span rest = buffer_span(&report->remarks); rest.len;)
		message("%s", span_split(&rest, '\0').ptr);
	if (report->unnamed.share >= LARGE_UNNAMED_SHARE)
		message("%.0f%% of the frames have no symbol. %s", 100 * report->unnamed.share,
			report->unnamed.cure);
	buffer_release(&report->remarks);
}
