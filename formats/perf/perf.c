/* perf.c - reads the text of `perf script`, or perf.data itself. */
#include "common/io/lines.h"
#include "formats/perf/data/data.h"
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

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	struct perf_run **run = load->state;

	if (!*run)
		*run = perf_run_new(load);

	bool ok = (data_recognise(in->head) ? data_read : text_read)(*run, load, in, error);

	perf_run_end_input(*run);
	return ok;
}

static bool finish(struct load *load, struct error *error)
{
	return perf_run_finish(*(struct perf_run **)load->state, error);
}

static void release(void *state)
{
	perf_run_free(*(struct perf_run **)state);
}

const struct format perf_format = {
	.names = "perf perf-script perf.data perf-data",
	.description = "the output of perf",
	.advice = "fold it with collapse-perf",
	.probe = probe,
	.read = read_file,
	.wanted = "perf sample",
	FORMAT_OPTIONS(perf),
	.state_size = sizeof(struct perf_run *),
	.finish = finish,
	.release = release,
};
