#include "formats/perf/text/header-memo.h"

#define LONGEST_LINE 128
#define MOST_SHAPES 1024
#define TOO_MANY_DIGITS "0000000000" /* An id of that many may be too large to be one. */

typedef unsigned char sixteen_bytes __attribute__((vector_size(16)));

/* A part of a line. It is empty for a column that the line lacks. */
struct part {
	uint8_t start, len;
};

struct shape {
	struct header header;
	struct part comm, pid, tid, cpu, time, period, event;
};

static void zero_digits(char *to, const char *from)
{
	sixteen_bytes bytes;

	memcpy(&bytes, from, sizeof(bytes));
	bytes -= (bytes - '0') & (sixteen_bytes)(bytes - '0' < 10);
	memcpy(to, &bytes, sizeof(bytes));
}

/* The line with 0 for each digit. The last step overlaps the one before. */
static struct span outline_of(struct span line, char outline[LONGEST_LINE])
{
	size_t last = line.len - sizeof(sixteen_bytes);

	for (size_t at = 0; at < last; at += sizeof(sixteen_bytes))
		zero_digits(outline + at, line.ptr + at);
	zero_digits(outline + last, line.ptr + last);
	return (struct span){ outline, line.len };
}

/* Whether every line of this outline has the same columns. After a colon, `0x` has a meaning. */
static bool is_typical(const struct header *header, struct span outline)
{
	return header->kind == HEADER_SURE && header->sample.has_time &&
	       header->sample.text.len == 0 && !span_contains(outline, TOO_MANY_DIGITS) &&
	       !span_contains(outline, ": 0x");
}

static struct part part_of(struct span line, struct span text)
{
	return (struct part){ text.len ? (uint8_t)(text.ptr - line.ptr) : 0, (uint8_t)text.len };
}

static struct span take_last_word(struct span *text)
{
	struct span word = span_last_word(span_trim_end(*text));

	text->len = (size_t)(word.ptr - text->ptr);
	return word;
}

static struct shape shape_of(const struct header *header, struct span line)
{
	const struct perf_sample *sample = &header->sample;
	struct span rest = span_from(line,
				     (size_t)(sample->comm.ptr - line.ptr) + sample->comm.len);
	struct shape shape = { *header, part_of(line, sample->comm),
			       .event = part_of(line, sample->event) };

	if (sample->event.len)
		take_last_word(&rest);
	if (sample->has_period)
		shape.period = part_of(line, take_last_word(&rest));
	shape.time = part_of(line, take_last_word(&rest));
	shape.time.len -= strlen(":");
	if (header->columns & COLUMN_IDS) {
		struct span tid = span_take_word(&rest);

		if (span_has(tid, '/'))
			shape.pid = part_of(line, span_split(&tid, '/'));
		shape.tid = part_of(line, tid);
	}
	if (sample->has_cpu) {
		struct span cpu = span_take_word(&rest);

		span_strip_prefix(&cpu, "[");
		shape.cpu = part_of(line, span_before(cpu, span_leading(cpu, is_digit)));
	}
	return shape;
}

static struct span text_at(struct span line, struct part part)
{
	return (struct span){ line.ptr + part.start, part.len };
}

static int64_t number_at(struct span line, struct part part, int64_t absent)
{
	struct span digits = text_at(line, part);
	int64_t sign = span_strip_prefix(&digits, "-") ? -1 : 1, number = 0;

	for (size_t at = 0; at < digits.len; at++)
		number = number * 10 + (digits.ptr[at] - '0');
	return part.len ? sign * number : absent;
}

static struct header read_as(const struct shape *shape, struct span line)
{
	struct header header = shape->header;
	struct perf_sample *sample = &header.sample;

	sample->comm = text_at(line, shape->comm);
	sample->event = text_at(line, shape->event);
	sample->text = span_from(line, line.len);
	sample->pid = number_at(line, shape->pid, SAMPLE_NO_ID);
	sample->tid = number_at(line, shape->tid, SAMPLE_NO_ID);
	sample->cpu = (uint64_t)number_at(line, shape->cpu, 0);
	sample->period = (uint64_t)number_at(line, shape->period, 0);
	header_parse_time(text_at(line, shape->time), &sample->time);
	return header;
}

struct header header_memo_parse(struct header_memo *memo, struct span line, unsigned columns)
{
	if (line.len < sizeof(sixteen_bytes) || line.len > LONGEST_LINE || !span_ends(line, ":"))
		return header_parse(line, columns);

	char room[LONGEST_LINE];
	struct span outline = outline_of(line, room);
	struct shape *shape = dict_find(&memo->shapes, outline);

	if (shape)
		return read_as(shape, line);

	struct header header = header_parse(line, columns);

	if (memo->shapes.count < MOST_SHAPES && is_typical(&header, outline)) {
		shape = dict_add(&memo->shapes, outline, sizeof(*shape));
		*shape = shape_of(&header, line);
	}
	return header;
}

void header_memo_release(struct header_memo *memo)
{
	dict_release(&memo->shapes);
}
