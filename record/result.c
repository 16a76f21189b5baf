#include "record/result.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "common/io/output.h"
#include "record/backends/backend.h"
#include "record/quality.h"
#include "record/system/machine.h"
#include "record/system/terminal.h"

#define PERF_LOSS "perf lost "

/* Of what a collapser says, these are either expected here or said better by us. */
static const char *const covered_topics[] = {
	PERF_LOSS,	   "have no symbol",	      "holds no samples",
	"shaping dropped", "has no context switches",
};

bool result_can_be_written(const struct record_options *options, struct error *error)
{
	struct output out;
	struct stat status;

	/* Opening and closing a pipe would end its reader. */
	if (!options->output || (stat(options->output, &status) == 0 && S_ISFIFO(status.st_mode)))
		return true;
	if (!output_replace(&out, options->output, error))
		return false;
	output_release(&out);
	return true;
}

static bool is_covered(struct span line)
{
	for (size_t i = 0; i < COUNT_OF(covered_topics); i++)
		if (span_contains(line, covered_topics[i]))
			return true;
	return false;
}

/* Passes on what the tool had to say, and takes its output in place of the text. */
static bool take_output(struct command_result *result, const struct command_line *tool,
			struct buffer *text, struct error *error)
{
	terminal_clear();
	for (struct span rest = buffer_span(&result->log); rest.len;) {
		struct span line = span_split(&rest, '\n');

		if (result->status != 0 || !is_covered(line))
			message("%.*s", (int)line.len, line.ptr);
	}
	buffer_release(&result->log);
	buffer_release(text);
	*text = result->out;
	return result->status == 0 ||
	       error_set(error, "'%s' failed (exit status %d)", tool->argv[0], result->status);
}

static bool filter(const struct command_line *tool, struct buffer *text, struct error *error)
{
	struct command_result result = { 0 };

	return command_filter(tool->argv, buffer_span(text), &result, error) &&
	       take_output(&result, tool, text, error);
}

/* perf says nothing of losses when it writes a stream: they are records in the capture, which
 * the collapser counts. */
static void report_perf_loss(struct span collapser_log, struct session *session)
{
	struct span rest = span_from(collapser_log, span_search(collapser_log, PERF_LOSS));

	if (!span_strip_prefix(&rest, PERF_LOSS))
		return;
	buffer_add(&session->loss, span_split(&rest, ','));
	terminal_clear();
	message("perf lost %s, so the profile is incomplete: try smaller stacks, as with "
		"--call-graph dwarf,1024 or fp",
		buffer_string(&session->loss));
}

static void drop_launcher(struct buffer *folded)
{
	struct span rest = buffer_span(folded);

	for (folded->len = 0; rest.len;) {
		struct span line = span_split(&rest, '\n');

		if (!span_starts(line, LAUNCH_NAME)) {
			memmove(folded->ptr + folded->len, line.ptr, line.len);
			folded->len += line.len;
			folded->ptr[folded->len++] = '\n';
		}
	}
}

static bool add_sleepers(const struct plan *plan, struct session *session, struct buffer *folded,
			 struct error *error)
{
	struct command_line merger = { 0 };
	size_t before = folded->len;
	bool ok;

	/* So that a wait that began earlier joins the tower of those that perf saw begin. */
	session->spaces.inlines = plan->backend == &perf_backend &&
				  plan->call_graph == CALL_GRAPH_DWARF;
	sleepers_fold(&session->sleepers, &session->spaces, plan->options, session->start,
		      session->end, folded);
	command_add_tool(&merger, "collapse-generic");
	ok = folded->len == before || filter(&merger, folded, error);
	command_release(&merger);
	return ok;
}

static bool fold(struct plan *plan, struct session *session, struct buffer *folded,
		 struct error *error)
{
	struct command_result result = { 0 };

	if (!plan->backend->finish(plan, session, error))
		return false;
	terminal_progress("folding the stacks");
	if (!command_run(plan->collapser.argv, session->capture, &result, error))
		return false;
	report_perf_loss(buffer_span(&result.log), session);
	/* A capture that was cut short still gives the stacks that are whole. */
	if (!take_output(&result, &plan->collapser, folded, error)) {
		if (!folded->len)
			return false;
		if (!session->mishap.text[0])
			session->mishap = *error;
	}
	if (plan->options->command)
		drop_launcher(folded);
	return add_sleepers(plan, session, folded, error);
}

static bool write_text(const char *path, struct span text, struct error *error)
{
	struct output out = OUTPUT_STDOUT;

	if (path && !output_replace(&out, path, error))
		return false;
	output_add(&out, text);
	return output_close(&out, error);
}

static void summarize(const struct plan *plan, struct session *session,
		      const struct quality *quality)
{
	if (terminal_is_watching())
		message("%" PRIu64
			" %s in %zu stacks over %.1f s; lost %s; %.1f%% of frames unnamed",
			quality->weight, plan_unit(plan), quality->stacks,
			(double)(session->end - session->start) / NANOSECONDS,
			session->loss.len ? buffer_string(&session->loss) : "none",
			100 * quality->unnamed);
}

static bool write_folded(const struct plan *plan, struct session *session, struct buffer *folded,
			 struct error *error)
{
	struct quality quality = quality_measure(buffer_span(folded));

	quality_explain(&quality, plan);
	if (!quality.weight)
		return error_set(error, "no samples: %s", plan->options->mode->silence);
	summarize(plan, session, &quality);
	return (!plan->renderer.count || filter(&plan->renderer, folded, error)) &&
	       write_text(plan->options->output, buffer_span(folded), error);
}

bool result_write(struct plan *plan, struct session *session, struct error *error)
{
	struct buffer folded = { 0 };
	bool ok = fold(plan, session, &folded, error) &&
		  write_folded(plan, session, &folded, error);

	buffer_release(&folded);
	return ok;
}
