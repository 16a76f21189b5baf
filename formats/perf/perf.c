/* perf.c - reads the text of `perf script`, or perf.data itself. */
#include "common/io/lines.h"
#include "common/model/shaping/shape.h"
#include "formats/perf/data/data.h"
#include "formats/perf/data/file/notes.h"
#include "formats/perf/text/frame-line.h"
#include "formats/perf/text/text.h"

/* A time in microseconds or finer, and then an event: `470.284026: 1001 cycles:`. */
static bool is_header(struct span line)
{
	for (struct span word; (word = span_take_word(&line)).len;) {
		struct span seconds = span_split(&word, '.');

		if (!span_all(seconds, is_digit) || !span_strip_suffix(&word, ":") ||
		    word.len < 6 || !span_all(word, is_digit))
			continue;
		word = span_take_word(&line);
		if (span_all(word, is_digit))
			word = span_take_word(&line);
		return span_ends(word, ":");
	}
	return false;
}

/* An address with perf's padding, alone or after an event; or any address with a module. */
static bool has_frame(struct span line)
{
	size_t at = frame_line_find(line);
	struct perf_frame frame;

	if (!frame_line_parse(span_from(line, at < line.len ? at : 0), &frame) || !frame.symbol.len)
		return false;
	if (span_starts(frame.module, "/") || span_starts(frame.module, "["))
		return true;
	/* A count is padded too, but all digits, and DTrace's keys may follow it. */
	return at < line.len &&
	       (at == 0 ? frame_line_has_padded_address(line) :
			  span_ends(span_before(line, at), ":")) &&
	       (span_starts(line, "\t") || !span_all(frame.printed_address, is_digit));
}

static enum fit probe(struct span head)
{
	enum fit fit = FIT_NONE;
	struct lines lines;

	if (data_recognise(head))
		return FIT_CERTAIN;
	lines_init(&lines, head);
	for (struct span line; lines_next(&lines, &line);) {
		if (!span_starts(line, "	") && span_has(line, ':') && is_header(line))
			return FIT_SURE;
		if (!fit && has_frame(line))
			fit = FIT_LIKELY;
	}
	return fit;
}

/* perf is turned on before the command starts, and so sees these processes of record's. */
#define RECORDS_HELPERS "^record-(launcher|cleanup)"

struct state {
	struct perf_run *run;
	struct arena memory;
	bool is_noted; /* Some input is a capture that record had perf make. */
};

/* Unless the user chooses the weights, a capture has those that `record` gave it. */
static bool heeds_notes(const struct read_options *options)
{
	return !options->compat && !options->metric && !options->perf.event_filter &&
	       !options->perf.live &&
	       notes_weigh_alike(&options->perf, &(struct perf_options){ 0 });
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	struct perf_options options = load->options->perf;
	struct state *state = load->state;
	struct notes notes;
	bool is_noted = notes_read(in->head, &notes);

	if (is_noted && heeds_notes(load->options))
		notes_apply(&notes.reading, &options, &state->memory);
	state->is_noted |= is_noted && !notes.is_builtin && !load->options->compat;
	if (!state->run)
		state->run = perf_run_new(load, &options);
	else if (heeds_notes(load->options) &&
		 !notes_weigh_alike(&options, perf_run_options(state->run)))
		return error_set(
			error,
			"%s was recorded in another mode than the input before it: draw it by "
			"itself, or choose the weights of all, as with --samples",
			in->name);
	perf_run_set_end(state->run, load->options->perf.until ? load->options->perf.until :
								 notes.reading.until);

	bool ok = (data_recognise(in->head) ? data_read : text_read)(state->run, load, in, error);

	perf_run_end_input(state->run);
	return ok;
}

static bool drop_stacks(struct view *view, const char *pattern, struct error *error)
{
	struct shape shape = { 0 };
	struct report unsaid = { 0 };
	bool ok = shape_parse_pattern(pattern, &shape.ignore, error) &&
		  shape_apply(&shape, view, &unsaid, error);

	report_drop_remarks(&unsaid);
	shape_release(&shape);
	return ok;
}

static bool finish(struct load *load, struct error *error)
{
	struct state *state = load->state;

	return perf_run_finish(state->run, error) &&
	       (!perf_run_options(state->run)->is_kmem ||
		drop_stacks(load->view, SLAB_PAGES, error)) &&
	       (!state->is_noted || drop_stacks(load->view, RECORDS_HELPERS, error));
}

static void release(void *context)
{
	struct state *state = context;

	perf_run_free(state->run);
	arena_release(&state->memory);
}

const struct format perf_format = {
	.names = "perf perf-script perf.data perf-data",
	.description = "the output of perf",
	.advice = "fold it with collapse-perf",
	.probe = probe,
	.is_divisible = true,
	.read = read_file,
	.wanted = "perf sample",
	FORMAT_OPTIONS(perf),
	.state_size = sizeof(struct state),
	.finish = finish,
	.release = release,
};
