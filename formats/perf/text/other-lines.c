#include "formats/perf/text/other-lines.h"

void other_line_add_record(struct sink *sink, const struct perf_sample *record)
{
	struct span rest = record->text;
	struct span kind = span_take_word(&rest), first = span_take_word(&rest);
	struct span second = span_take_word(&rest);
	uint64_t count = 0;

	if (span_starts(kind, "PERF_RECORD_SWITCH")) {
		sink_switch(sink, record,
			    span_is(first, "IN")       ? SWITCH_IN :
			    span_is(second, "preempt") ? SWITCH_PREEMPTED :
							 SWITCH_OUT);
	} else if (span_starts(kind, "PERF_RECORD_LOST")) {
		/* LOST_SAMPLES tells of the same loss again. */
		if (span_is(kind, "PERF_RECORD_LOST"))
			span_to_decimal(second, &count);
		sink_lost(sink, count);
	}
}

static bool starts_with_any(struct span text, const char *const *prefixes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (span_starts(text, prefixes[i]))
			return true;
	return false;
}

bool other_line_is_message(struct span line)
{
	static const char *const openings[] = {
		"[ perf record: ",
		"Warning:",
		"WARNING: ",
		"Processed ",
		"Lowering default frequency ",
		"Couldn't record kernel reference ",
		"Couldn't synthesize ",
		"Check IO/CPU overload!",
		"Failed to open ",
		"Kernel address maps ",
		"Check /proc/sys/kernel/",
		"Samples in kernel ",
		"no symbols found in ",
		"BFD: ",
		"addr2line: ",
	};

	return starts_with_any(line, openings, COUNT_OF(openings)) ||
	       span_ends(line, " out of order events recorded.") ||
	       span_ends(line, ", continuing without symbols");
}

bool other_line_is_remark(struct span line)
{
	return span_starts(line, "#") || span_starts(line, "|") || span_starts(line, "\t\t") ||
	       span_is(line, "\ttracing data:") || other_line_is_message(line);
}

bool other_line_tells_of_loss(struct span remark)
{
	return span_starts(remark, "Processed ") && span_contains(remark, " and lost ");
}

bool other_line_is_trace_error(struct span line)
{
	return span_starts(line, " instruction trace error ");
}

bool other_line_is_source(struct span line)
{
	struct span text = span_trim_start(line);

	if (text.len == line.len)
		return false;
	if (text.len + 2 == line.len)
		return true;

	/* The indent was changed, so go by the shape: `app.c:13` or `[vdso][c38]`. */
	span_strip_suffix(&text, " (inlined)");

	size_t digits = span_trailing(text, is_digit);

	return digits ? span_ends(span_before(text, text.len - digits), ":") : span_ends(text, "]");
}

bool other_line_is_trailer(struct span line)
{
	static const char *const openings[] = { "ABI:", "ilen: ", "insn: ", "IPC: " };
	struct span text = span_trim_start(line);

	if (text.len == line.len)
		return false;
	/* Branch records are `from/to/P/-/-/0`. */
	return starts_with_any(text, openings, COUNT_OF(openings)) ||
	       span_contains(span_take_word(&text), "/-/");
}
