/* The verdict as plain text and as Markdown, which differ only in how a name is quoted and the
 * table is ruled. */
#include <math.h>
#include <stdio.h>

#include "common/base/utf8.h"
#include "difffolded/verdict/writers.h"

/* These keep a comment within the 65,536 characters that GitHub takes. */
#define MOST_ROWS 20
#define MOST_CALLERS 5
#define LONGEST_NAME 120

#define ENOUGH_RUNS 5
#define ENOUGH_SAMPLES 1000
#define NEARLY_ALL 0.9

typedef void name_writer(struct buffer *out, struct span name);

struct cell {
	char text[64];
};

/* A long name keeps both its ends. */
static void add_plain_name(struct buffer *out, struct span name)
{
	if (utf8_head(name, LONGEST_NAME).len < name.len) {
		utf8_add_printable(out, utf8_head(name, LONGEST_NAME / 2));
		buffer_add_string(out, "...");
		name = utf8_tail(name, LONGEST_NAME / 2);
	}
	utf8_add_printable(out, name);
}

static bool is_backtick(char c)
{
	return c == '`';
}

static void add_repeated(struct buffer *out, char byte, size_t count)
{
	while (count--)
		buffer_add_byte(out, byte);
}

/* A code span, in which nothing is markup, a link or a mention. Only a table's `|` needs escaping,
 * by an odd number of backslashes. */
static void add_code(struct buffer *out, struct span name, bool in_table)
{
	struct buffer plain = { 0 };
	size_t fence = 1;
	bool escaped = false;

	add_plain_name(&plain, name.len ? name : SPAN(" "));
	for (size_t i = 0; i < plain.len; i++)
		if (span_leading(span_from(buffer_span(&plain), i), is_backtick) >= fence)
			fence = span_leading(span_from(buffer_span(&plain), i), is_backtick) + 1;
	add_repeated(out, '`', fence);
	add_repeated(out, ' ', fence > 1);
	for (size_t i = 0; i < plain.len; i++) {
		if (in_table && plain.ptr[i] == '|')
			add_repeated(out, '\\', 1 + escaped);
		buffer_add_byte(out, plain.ptr[i]);
		escaped = plain.ptr[i] == '\\' && !escaped;
	}
	add_repeated(out, ' ', fence > 1);
	add_repeated(out, '`', fence);
	buffer_release(&plain);
}

static void add_code_in_sentence(struct buffer *out, struct span name)
{
	add_code(out, name, false);
}

static void add_code_in_table(struct buffer *out, struct span name)
{
	add_code(out, name, true);
}

static struct cell interval_of(const struct verdict *verdict, struct change change)
{
	struct cell cell = { "unknown" };

	if (verdict->basis != BASIS_NONE)
		snprintf(cell.text, sizeof(cell.text), "%+.2f%% to %+.2f%%",
			 100 * (change_size(change) - change.margin),
			 100 * (change_size(change) + change.margin));
	return cell;
}

static const char *outcome_of(const struct verdict *verdict)
{
	if (verdict->undecided)
		return "No verdict";
	if (verdict->fails)
		return "Regression";
	if (!verdict->count && !verdict->whole.sure)
		return "No change beyond the noise";
	return isfinite(verdict->limit) ? "Changed, within the limit" : "Changed";
}

static void add_summary(struct buffer *out, const struct verdict *verdict, const char *stress,
			name_writer *add_name)
{
	const struct finding *first = verdict->count ? verdict->findings : NULL;
	double size = change_size(first ? first->change : verdict->whole);

	buffer_printf(out, "%s%s.%s", stress, outcome_of(verdict), stress);
	if (first) {
		buffer_add_byte(out, ' ');
		add_name(out, first->function);
		buffer_printf(out, "%s %s by %.2f%% of the whole",
			      first->with_callees ? ", with what it calls," : "",
			      size > 0 ? "grew" : "shrank", 100 * fabs(size));
	} else if (verdict->whole.sure) {
		buffer_printf(out, " The whole %s by %.2f%%, and no one function stands out",
			      size > 0 ? "grew" : "shrank", 100 * fabs(size));
	} else {
		return;
	}
	if (isfinite(verdict->limit))
		buffer_printf(out, "; the limit is %g%%", 100 * verdict->limit);
	buffer_add_byte(out, '.');
}

static void add_remarks(struct buffer *out, const struct finding *finding, name_writer *add_name)
{
	if (finding->with_callees)
		buffer_add_string(out, ", with what it calls");
	if (finding->cause.len && span_equal(finding->cause, finding->function)) {
		buffer_add_string(out, ", by itself");
	} else if (finding->cause.len) {
		buffer_add_string(out, ", as part of ");
		add_name(out, finding->cause);
	}
	if (finding->change.before == 0 || finding->change.after == 0)
		buffer_add_string(out, finding->change.before == 0 ? " (new)" : " (gone)");
}

static void add_path(struct buffer *out, const struct verdict *verdict,
		     const struct finding *finding, name_writer *add_name)
{
	size_t depth = finding->path.depth;
	size_t first = depth > MOST_CALLERS + 1 ? depth - MOST_CALLERS - 1 : 0;

	buffer_add_string(out, first ? "... > " : "");
	for (size_t i = first; i < depth; i++) {
		add_name(out, profile_title(verdict->runs->view.profile, finding->path.frames[i]));
		buffer_add_string(out, i + 1 < depth ? " > " : "");
	}
	if (finding->path_part < NEARLY_ALL)
		buffer_printf(out, " (%.0f%% of the change)", 100 * finding->path_part);
}

static const char *caveat_of(const struct verdict *verdict)
{
	const size_t *runs = verdict->runs->count;

	if (verdict->basis == BASIS_NONE)
		return "One run a side is too little: these weights do not act as samples do, so "
		       "even their sampling error is unknown.";
	if (verdict->basis == BASIS_SAMPLING)
		return "One run a side is too little: this allows for sampling error alone, and "
		       "runs differ by more.";
	if (runs[BEFORE] < ENOUGH_RUNS || runs[AFTER] < ENOUGH_RUNS)
		return "So few runs show only large changes.";
	return NULL;
}

static void add_doubts(struct buffer *out, const struct verdict *verdict, name_writer *add_name)
{
	for (size_t i = 0; i < verdict->runs->left_out.count; i++) {
		const struct run_file *run = &verdict->runs->left_out.items[i];

		buffer_add_string(out, "Left out: ");
		add_name(out, span_of(run->path));
		buffer_add_byte(out, ' ');
		odd_run_describe(out, run);
		buffer_add_string(out, ".\n");
	}
	if (!verdict->fails && verdict->basis != BASIS_NONE)
		buffer_printf(
			out,
			"The noise could hide a %sgrowth of up to %.2f%% of the whole (at 95%% confidence).\n",
			verdict->count || verdict->whole.sure ? "further " : "",
			100 * verdict->missed);
}

static void add_notes(struct buffer *out, const struct verdict *verdict, name_writer *add_name)
{
	const struct runs *runs = verdict->runs;
	const char *caveat = caveat_of(verdict);
	double samples = verdict->whole_before / runs->sampling[BEFORE].period;

	if (verdict->count > MOST_ROWS)
		buffer_printf(out,
			      "%zu smaller changes are left out; --report json has them all.\n",
			      verdict->count - MOST_ROWS);
	add_doubts(out, verdict, add_name);
	buffer_printf(out, "%zu run%s before and %zu after%s. 100%% is the whole before: %.*f",
		      runs->count[BEFORE], runs->count[BEFORE] == 1 ? "" : "s", runs->count[AFTER],
		      runs->of_shares ? ", compared as shares" : "",
		      verdict->whole_before < 10 ? 3 : 0, verdict->whole_before);
	if (runs->unit_before) {
		buffer_add_byte(out, ' ');
		add_name(out, span_of(runs->unit_before));
	}
	buffer_add_string(out, " a run");
	if (runs->sampling[BEFORE].known && runs->sampling[BEFORE].period != 1)
		buffer_printf(out, ", taken as %.0f samples", samples);
	buffer_add_string(out, ".\n");
	if (caveat)
		buffer_printf(out, "%s\nRecord five runs a side, as `record --repeat 5` does.\n",
			      caveat);
	if (runs->sampling[BEFORE].known && samples < ENOUGH_SAMPLES)
		buffer_add_string(out, "So few samples show only large changes: record for longer, "
				       "or at a higher rate.\n");
}

static void add_text_figures(struct buffer *out, const struct verdict *verdict,
			     struct change change)
{
	buffer_printf(out, "%c %7.2f%% %7.2f%% %+7.2f%%  %20s  ", change.fails ? '!' : ' ',
		      100 * change.before, 100 * change.after, 100 * change_size(change),
		      interval_of(verdict, change).text);
}

void verdict_write_text(struct buffer *out, const struct verdict *verdict)
{
	add_summary(out, verdict, "", add_plain_name);
	buffer_printf(out, "\n\n  %8s %8s %8s  %20s  function\n", "before", "after", "change",
		      "interval");
	for (size_t i = 0; i < verdict->count && i < MOST_ROWS; i++) {
		const struct finding *finding = &verdict->findings[i];

		add_text_figures(out, verdict, finding->change);
		add_plain_name(out, finding->function);
		add_remarks(out, finding, add_plain_name);
		buffer_add_string(out, "\n      by ");
		add_path(out, verdict, finding, add_plain_name);
		buffer_add_byte(out, '\n');
	}
	add_text_figures(out, verdict, verdict->whole);
	buffer_add_string(out, "(the whole)\n\n");
	add_notes(out, verdict, add_plain_name);
}

static void add_markdown_figures(struct buffer *out, const struct verdict *verdict,
				 struct change change)
{
	const char *stress = change.fails ? "**" : "";

	buffer_printf(out, " | %.2f%% | %.2f%% | %s%+.2f%%%s | %s | ", 100 * change.before,
		      100 * change.after, stress, 100 * change_size(change), stress,
		      interval_of(verdict, change).text);
}

void verdict_write_markdown(struct buffer *out, const struct verdict *verdict)
{
	add_summary(out, verdict, "**", add_code_in_sentence);
	buffer_add_string(out, "\n\n| function | before | after | change | interval | path |\n"
			       "|---|--:|--:|--:|--:|---|\n");
	for (size_t i = 0; i < verdict->count && i < MOST_ROWS; i++) {
		const struct finding *finding = &verdict->findings[i];

		buffer_add_string(out, "| ");
		add_code_in_table(out, finding->function);
		add_remarks(out, finding, add_code_in_table);
		add_markdown_figures(out, verdict, finding->change);
		add_path(out, verdict, finding, add_code_in_table);
		buffer_add_string(out, " |\n");
	}
	buffer_add_string(out, "| *the whole*");
	add_markdown_figures(out, verdict, verdict->whole);
	buffer_add_string(out, "|\n\n");
	add_notes(out, verdict, add_code_in_sentence);
}
