#include "common/model/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define LARGE_UNNAMED_SHARE 0.4
#define MOST_LISTED 24

void report_add(struct report *report, struct remark remark, const char *format, ...)
{
	char text[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	for (size_t i = 0; i < report->remarks.count; i++)
		if (strcmp(report->remarks.items[i].text, text) == 0)
			return;
	remark.text = alloc_string(span_of(text));
	if (remark.binary)
		remark.binary = alloc_string(span_of(remark.binary));
	LIST_ADD(report->remarks, remark);
}

static int by_bytes(const void *left, const void *right)
{
	return span_compare(*(const struct span *)left, *(const struct span *)right);
}

const char *report_list(struct buffer *list, struct intern *names)
{
	if (names->count)
		qsort(names->texts, names->count, sizeof(*names->texts), by_bytes);
	for (size_t i = 0; i < names->count && i < MOST_LISTED; i++)
		buffer_printf(list, "%s'%.*s'", i ? ", " : "", SPAN_ARG(names->texts[i]));
	buffer_add_string(list, names->count > MOST_LISTED ? " and more" : "");
	intern_release(names);
	return buffer_string(list);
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
	for (size_t i = 0; i < report->remarks.count; i++)
		message("%s%s", report->remarks.items[i].text,
			report->remarks.items[i].option_hint);
	if (report->unnamed.share >= LARGE_UNNAMED_SHARE)
		message("%.0f%% of the frames have no symbol. %s", 100 * report->unnamed.share,
			report->unnamed.cure);
	report_drop_remarks(report);
}

void report_drop_remarks(struct report *report)
{
	for (size_t i = 0; i < report->remarks.count; i++) {
		free(report->remarks.items[i].text);
		free((char *)report->remarks.items[i].binary);
	}
	free(report->remarks.items);
	memset(&report->remarks, 0, sizeof(report->remarks));
}
