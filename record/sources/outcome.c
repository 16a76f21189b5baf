#include "record/sources/outcome.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "record/system/file.h"
#include "record/system/terminal.h"

bool outcome_save(struct outcome *outcome, struct span text, struct error *error)
{
	struct output out = { .name = "the capture", .fd = dup(outcome->capture) };

	output_add(&out, text);
	return output_close(&out, error);
}

/* record has none of the readers' options, and explains missing names later, all in one place. */
static void tell_remarks(struct outcome *outcome, struct report *report)
{
	for (size_t i = 0; i < report->remarks.count; i++) {
		const struct remark *remark = &report->remarks.items[i];

		if (remark->topic == REMARK_GENERAL)
			message("%s", remark->text);
		else if (remark->topic == REMARK_ON_NAMES)
			report_add(&outcome->name_remarks, *remark, "%s", remark->text);
	}
	report_drop_remarks(report);
}

void outcome_tell(struct outcome *outcome, struct report *report)
{
	if (report->lost.events)
		buffer_printf(&outcome->loss, "%" PRIu64 " events", report->lost.events);
	else if (report->lost.tracer)
		buffer_add_string(&outcome->loss, "some events");
	if (report->damaged && !outcome->mishap.text[0])
		error_set(&outcome->mishap, "the capture is damaged, so stacks are missing");
	report->lost.tracer = NULL;
	report->lost.events = 0;
	report->unnamed.share = 0;
	tell_remarks(outcome, report);
	report_print(report);
}

bool outcome_load(struct outcome *outcome, const struct read_options *options, struct view *view,
		  struct error *error)
{
	struct report report = { 0 };
	struct input in;
	bool ok;

	lseek(outcome->capture, 0, SEEK_SET);
	if (!input_adopt(&in, fcntl(outcome->capture, F_DUPFD_CLOEXEC, 0), "the capture", error))
		return false;
	terminal_progress("folding the stacks");
	ok = load_input(view, view->profile, options, &in, &report, error);
	terminal_clear();
	outcome_tell(outcome, &report);
	input_close(&in);
	return ok;
}

void outcome_release(struct outcome *outcome)
{
	file_close(&outcome->capture);
	report_drop_remarks(&outcome->sampled.report);
	durations_release(&outcome->sampled.durations);
	profile_free(outcome->native.profile);
	view_release(&outcome->native);
	buffer_release(&outcome->printed);
	buffer_release(&outcome->log);
	buffer_release(&outcome->loss);
	report_drop_remarks(&outcome->name_remarks);
	spaces_release(&outcome->spaces);
	sleepers_release(&outcome->sleepers);
}
