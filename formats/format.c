#include "formats/format.h"

#include "common/io/lines.h"
#include "formats/folded/folded.h"
#include "formats/stray-lines.h"

/* A stack key opens, as in `@name[`, or a line of `-f json` does. */
static bool is_bpftrace(struct span line)
{
	if (span_starts(line, "{\"type\":"))
		return true;
	return span_strip_prefix(&line, "@") &&
	       span_starts(span_from(line, span_leading(line, is_word)), "[");
}

/* A time in microseconds or finer, and then an event: `470.284026: 1001 cycles:`. */
static bool is_perf_header(struct span line)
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

/* `0x4011a5 : work+0xc/0x40` */
static bool is_stap_frame(struct span line)
{
	return span_starts(span_take_word(&line), "0x") && span_starts(line, " : ");
}

/* bpftrace's `@name[key]: 7` ends in a count too. */
static bool is_folded(struct span line)
{
	struct span stack;
	weight_t count;

	return !is_blank(line.ptr[0]) && folded_split(line, &stack, &count) &&
	       !(is_bpftrace(line) && span_contains(line, "]: "));
}

enum format format_guess(struct span head)
{
	size_t folded = 0, others = 0;
	unsigned signs = 0;
	bool after_frame = false;
	struct lines lines;

	lines_init(&lines, head);
	for (struct span line; lines_next(&lines, &line);) {
		bool count_alone = span_all(span_trim_start(line), is_digit);

		if (!count_alone && stray_line_is(line))
			continue;
		if (count_alone && after_frame)
			signs |= FORMAT_BLOCKS;
		after_frame = false;
		if (line.len == 0 || count_alone)
			continue;
		if (is_folded(line)) {
			folded++;
			continue;
		}
		others++;
		after_frame = true;
		signs |= is_bpftrace(line)    ? FORMAT_BPFTRACE :
			 is_stap_frame(line)  ? FORMAT_STAP :
			 is_perf_header(line) ? FORMAT_PERF :
						0;
	}
	if (folded > others)
		return FORMAT_FOLDED;
	/* Only now, since a root frame may be named so too. */
	if (span_starts(head, "<?xml") || span_starts(head, "<svg") || span_starts(head, "<!"))
		return FORMAT_DRAWING;

	static const enum format surest_first[] = { FORMAT_BPFTRACE, FORMAT_PERF, FORMAT_STAP,
						    FORMAT_BLOCKS };

	for (size_t i = 0; i < COUNT_OF(surest_first); i++)
		if (signs & surest_first[i])
			return surest_first[i];
	return FORMAT_UNKNOWN;
}

const char *format_advice(enum format format)
{
	switch (format) {
	case FORMAT_FOLDED:
		return "folded stacks; draw them with flamegraph, or merge them with collapse-generic";
	case FORMAT_PERF:
		return "the output of perf script; fold it with collapse-perf";
	case FORMAT_BPFTRACE:
		return "the output of bpftrace; fold it with collapse-bpftrace";
	case FORMAT_STAP:
		return "the output of SystemTap; fold it with collapse-stap";
	case FORMAT_BLOCKS:
		return "the output of DTrace or bcc; fold it with collapse-generic";
	case FORMAT_DRAWING:
		return "an SVG or HTML file; open it in a browser";
	case FORMAT_UNKNOWN:
		break;
	}
	return NULL;
}

bool format_check_text(const struct input *in, struct error *error)
{
	struct span inner = span_trim(in->head);

	if (span_starts(in->head, "PERFILE2") || span_starts(in->head, "2ELIFREP"))
		return error_set(error, "%s is a perf.data recording; fold it with collapse-perf",
				 in->name);
	if (span_has(in->head, '\0'))
		return error_set(
			error,
			"%s is binary, not text. If it is UTF-16, as PowerShell's > writes, "
			"convert it with 'iconv -f UTF-16 -t UTF-8'; if it is compressed "
			"other than by gzip, unpack it with zstdcat, xzcat, bzcat or unzip",
			in->name);
	if (span_has(inner, '\r') && !span_has(span_before(inner, inner.len - 1), '\n') &&
	    span_find(inner, '\r') + 2 < inner.len)
		return error_set(error,
				 "%s ends its lines with CR alone; convert it with tr '\\r' '\\n'",
				 in->name);
	return true;
}
