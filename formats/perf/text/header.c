#include "formats/perf/text/header.h"

#include "formats/perf/events.h"
#include "formats/perf/text/frame-line.h"

#define RECORD_PREFIX "PERF_RECORD_"

/* The least widths of perf's columns. */
enum { COMM_WIDTH = 16, ID_WIDTH = 5, LATENCY_CPU_WIDTH = 3, PERIOD_WIDTH = 10 };

bool header_parse_time(struct span text, uint64_t *microseconds)
{
	size_t whole = span_leading(text, is_digit);
	struct span decimals = span_from(text, whole);
	uint64_t time;

	if (!span_to_decimal(span_before(text, whole), &time) || time >= UINT64_MAX / 1000000)
		return false;
	if (decimals.len && !(span_strip_prefix(&decimals, ".") && span_all(decimals, is_digit)))
		return false;
	for (size_t i = 0; i < 6; i++)
		time = time * 10 + (i < decimals.len ? (uint64_t)(decimals.ptr[i] - '0') : 0);
	*microseconds = time;
	return true;
}

/* The last word of some columns, and what is before it. */
struct column {
	struct span word, before;
	size_t width; /* With its padding, but not the blank that parts it from its neighbour. */
};

static struct column last_column(struct span text)
{
	text = span_trim_end(text);

	struct span word = span_last_word(text);
	struct span before = span_trim_end(span_before(text, text.len - word.len));

	return (struct column){ word, before, text.len - before.len - (before.len > 0) };
}

static bool parse_id(struct span text, int64_t *id)
{
	bool negative = span_strip_prefix(&text, "-");
	uint64_t value;

	if (!span_to_decimal(text, &value) || value > UINT32_MAX)
		return false;
	*id = negative ? -(int64_t)value : (int64_t)value;
	return true;
}

/* `tid` or `pid/tid`. */
static bool parse_ids(struct span word, int64_t *pid, int64_t *tid)
{
	int64_t first;

	if (parse_id(word, tid))
		return true;
	if (!parse_id(span_split(&word, '/'), &first) || !parse_id(word, tid))
		return false;
	*pid = first;
	return true;
}

static bool is_ids(struct span word)
{
	int64_t pid, tid;

	return parse_ids(word, &pid, &tid);
}

/* `[003]`, or `[-01]` where it was not recorded. */
static bool is_cpu(struct column column)
{
	struct span number = column.word;
	int64_t cpu;

	return span_strip_suffix(&number, "]") && span_strip_prefix(&number, "[") &&
	       parse_id(number, &cpu) &&
	       (number.len >= 3 || is_ids(last_column(column.before).word));
}

static bool is_misc_letter(char c)
{
	return c && strchr("KUHGgMESp", c);
}

static bool is_misc(struct column column)
{
	if (!span_all(column.word, is_misc_letter))
		return false;

	struct column previous = last_column(column.before);

	return is_cpu(previous) || (is_ids(previous.word) && previous.width >= ID_WIDTH);
}

/* `2026-01-31 10:59:47.069123` */
static bool is_time_of_day(struct column column)
{
	if (column.word.len < 10 || column.word.ptr[2] != ':' || column.word.ptr[5] != ':')
		return false;

	struct span date = last_column(column.before).word;

	return date.len == 10 && date.ptr[4] == '-' && date.ptr[7] == '-';
}

/* `perf script -L` prints the CPU as a bare number. */
static bool is_latency_cpu(struct column column)
{
	if (column.width != LATENCY_CPU_WIDTH || !span_all(column.word, is_digit))
		return false;

	struct column previous = last_column(column.before);

	return is_ids(previous.word) && previous.width >= ID_WIDTH;
}

/* A guest's samples start with `VM:  812 VCPU:001 `. */
static struct span without_guest(struct span text)
{
	struct span rest = text;

	if (!span_strip_prefix(&rest, "VM:") || !is_ids(span_take_word(&rest)))
		rest = text;
	text = rest = span_trim_start(rest);
	return span_strip_prefix(&rest, "VCPU:") && is_ids(span_take_word(&rest)) ? rest : text;
}

/* Reads all before the time, or before the event if there is no time. Returns whether that ends
 * in any of perf's columns. Where nothing else tells a number from the comm, its width does. */
static bool parse_task(struct span text, bool by_width, struct perf_sample *sample)
{
	struct column column = last_column(text);
	bool anchored = sample->has_time;
	size_t len = span_trim_end(text).len;

	if (!sample->has_time && column.width >= PERIOD_WIDTH &&
	    span_to_decimal(column.word, &sample->period) &&
	    (column.before.len || column.width != COMM_WIDTH)) {
		sample->has_period = true;
		column = last_column(text = column.before);
	}
	if (is_time_of_day(column))
		column = last_column(text = last_column(column.before).before);
	if (is_misc(column))
		column = last_column(text = column.before);
	if (is_cpu(column) || is_latency_cpu(column)) {
		column = last_column(text = column.before);
		anchored = true;
	}

	size_t width = column.width - column.word.len + span_find(column.word, '/');
	bool may_be_id = column.before.len ? (anchored && !by_width) || width >= ID_WIDTH :
					     width >= ID_WIDTH && width != COMM_WIDTH;

	if (may_be_id && parse_ids(column.word, &sample->pid, &sample->tid))
		text = column.before;
	sample->comm = span_trim(text.len >= COMM_WIDTH ? without_guest(text) : text);
	return span_trim_end(text).len < len;
}

static bool is_event(struct span word)
{
	if (!span_ends(word, ":"))
		return false;
	for (size_t i = 0; i < word.len; i++)
		if (is_letter(word.ptr[i]))
			return true;
	return false;
}

/* With -F trace but no event, a system call's `fd: 0x00000003` stands where the event would. */
static bool is_argument(struct span word, struct span after)
{
	return span_starts(after, " 0x") && span_find(word, ':') + 1 == word.len;
}

/* Where a comm such as `tmux: server` may reach, an event must be followed by what perf puts
 * there: nothing, an address, or a tracepoint's text. */
static bool is_event_within_comm(struct span name, struct span after)
{
	return after.len == 0 || frame_line_find(after) == 0 || events_is_tracepoint(name);
}

/* Reads what follows the time. */
static void parse_after_time(struct span text, struct perf_sample *sample)
{
	struct span rest = text, word = span_take_word(&rest);

	sample->text = text;
	if (span_to_decimal(word, &sample->period)) {
		struct span after_period = rest;

		word = span_take_word(&rest);
		/* An address may be all digits too. */
		sample->has_period = is_event(word) ||
				     text.len - after_period.len < ADDRESS_COLUMNS;
		if (sample->has_period)
			sample->text = after_period;
	}
	if (is_event(word) && !span_starts(word, RECORD_PREFIX) && !is_argument(word, rest)) {
		sample->event = span_before(word, word.len - 1);
		sample->text = rest;
	}
}

/* Finds the time, else the event: a word that ends in ':', which may occur within a comm too.
 * Returns it without the colon, or an empty span. */
static struct span find_anchor(struct span line, struct perf_sample *sample)
{
	struct span text = span_trim_start(line), anchor = span_from(line, line.len);

	for (size_t at = 0; (at += span_find(span_from(text, at), ':')) < text.len; at++) {
		if (at + 1 < text.len && !is_blank(text.ptr[at + 1]))
			continue;

		struct span word = span_last_word(span_before(text, at));
		size_t decimals = span_trailing(word, is_digit);
		bool past_comm = at >= COMM_WIDTH;

		if (decimals < word.len && header_parse_time(word, &sample->time)) {
			sample->has_time = true;
			anchor = word;
			if (past_comm || decimals >= 6)
				break;
		} else if (is_event((struct span){ word.ptr, word.len + 1 })) {
			if (!anchor.len &&
			    (past_comm || is_event_within_comm(word, span_from(text, at + 1))))
				anchor = word;
			if (past_comm)
				break;
		}
	}
	return anchor;
}

static enum header_kind parse_untimed(struct span line, struct span event, bool by_width,
				      struct perf_sample *sample)
{
	size_t event_at = (size_t)(event.ptr - line.ptr);
	size_t frame_at = frame_line_find(line), record_at = span_search(line, RECORD_PREFIX);

	if (record_at < line.len && record_at <= event_at && record_at < frame_at) {
		parse_task(span_before(line, record_at), by_width, sample);
		sample->text = span_from(line, record_at);
		return HEADER_RECORD;
	}
	if (frame_at < event_at) {
		parse_task(span_before(line, frame_at), by_width, sample);
		sample->text = span_from(line, frame_at);
		return HEADER_FLAT;
	}
	sample->event = event;
	sample->text = span_from(line, event.len ? event_at + event.len + 1 : line.len);
	if (parse_task(span_before(line, event_at), by_width, sample) && event.len)
		return HEADER_SURE;
	return frame_at < line.len ? HEADER_FLAT : HEADER_BARE;
}

static enum header_kind parse(struct span line, bool by_width, struct perf_sample *sample)
{
	*sample =
		(struct perf_sample){ .event = SPAN(""), .pid = SAMPLE_NO_ID, .tid = SAMPLE_NO_ID };

	struct span anchor = find_anchor(line, sample);

	if (!sample->has_time)
		return parse_untimed(line, anchor, by_width, sample);

	size_t time_at = (size_t)(anchor.ptr - line.ptr);

	parse_task(span_before(line, time_at), by_width, sample);
	parse_after_time(span_from(line, time_at + anchor.len + 1), sample);
	if (sample->event.len || !span_starts(span_trim_start(sample->text), RECORD_PREFIX))
		return HEADER_SURE;
	sample->text = span_trim_start(sample->text);
	return HEADER_RECORD;
}

enum header_kind header_parse(struct span line, struct perf_sample *sample)
{
	return parse(line, false, sample);
}

enum header_kind header_parse_by_width(struct span line, struct perf_sample *sample)
{
	return parse(line, true, sample);
}
