#include "formats/perf/text/header.h"

#include "formats/perf/events.h"
#include "formats/perf/text/frame-line.h"

#define RECORD_PREFIX "PERF_RECORD_"
#define TIME_MAX (UINT64_MAX / 1000000) /* In seconds. */

/* The least widths of perf's columns. */
enum {
	ID_WIDTH = 5,
	WIDE_ID_WIDTH = 7, /* From perf 6.5. */
	LATENCY_CPU_WIDTH = 3,
	MISC_WIDTH = 5,
	TIME_WIDTH = 13,
	PERIOD_WIDTH = 10,
	ADDRESS_WIDTH = ADDRESS_COLUMNS - 1,
};

/* What adds to a likeness. A hint, such as a number without its padding, only breaks a tie. */
enum { HINT = 1, SIGN = HEADER_SIGN };

bool header_parse_time(struct span text, uint64_t *microseconds)
{
	uint64_t time = 0, unit = 1000000;
	size_t at = 0;

	for (; at < text.len && is_digit(text.ptr[at]) && time < TIME_MAX; at++)
		time = time * 10 + (uint64_t)(text.ptr[at] - '0');
	if (at == 0 || time >= TIME_MAX ||
	    (at < text.len && (text.ptr[at++] != '.' || at == text.len)))
		return false;
	for (time *= unit; at < text.len && is_digit(text.ptr[at]); at++)
		time += (unit /= 10) * (uint64_t)(text.ptr[at] - '0');
	*microseconds = time;
	return at == text.len;
}

/* Reads columns from left to right. */
struct scanner {
	struct header header; /* Its text is what is left. */
	struct span word, after; /* The first word of that, and the rest. */
	size_t width; /* Of the word with its padding, but not the blank that parts two columns. */
};

/* `not_ours` of the blanks before the next word belong to the column before it. */
static inline void look_ahead(struct scanner *scanner, struct span text, size_t not_ours)
{
	scanner->header.sample.text = scanner->after = text;
	scanner->word = span_take_word(&scanner->after);

	size_t padding = text.len - scanner->after.len - scanner->word.len;

	scanner->width = scanner->word.len + (padding > not_ours ? padding - not_ours : 0);
}

static void accept(struct scanner *scanner, enum column column, int likeness, size_t padding_after)
{
	scanner->header.columns |= column;
	scanner->header.likeness += likeness;
	look_ahead(scanner, scanner->after, padding_after + 1);
}

static bool has(const struct scanner *scanner, unsigned any_of)
{
	return scanner->header.columns & any_of;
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

/* `[003]`, or `[-01]` where it was not recorded. */
static bool is_cpu(struct span word, size_t least_digits)
{
	return span_strip_prefix(&word, "[") && span_strip_suffix(&word, "]") &&
	       word.len >= least_digits && parse_id(word, &(int64_t){ 0 });
}

static bool is_time(struct span word, uint64_t *time)
{
	return span_strip_suffix(&word, ":") && header_parse_time(word, time) &&
	       span_has(word, '.');
}

static bool starts_with_cpu_or_time(struct span text)
{
	struct span word = span_take_word(&text);

	return is_cpu(word, 1) || is_time(word, &(uint64_t){ 0 });
}

/* `tid`, or `pid/tid` with the padding of the tid after it. */
static void take_ids(struct scanner *scanner)
{
	struct span tid = scanner->word, pid = span_split(&tid, '/');
	bool pair = pid.len < scanner->word.len;
	size_t width = scanner->width - scanner->word.len + pid.len;
	size_t tid_width = width < WIDE_ID_WIDTH ? ID_WIDTH : WIDE_ID_WIDTH;
	int64_t ids[] = { SAMPLE_NO_ID, SAMPLE_NO_ID };

	if (!parse_id(pid, &ids[!pair]) || (pair && !parse_id(tid, &ids[1])))
		return;

	/* An empty comm is padded too. */
	bool padded = width >= ID_WIDTH &&
		      (width < PERIOD_WIDTH ||
		       (!has(scanner, COLUMN_COMM) && width >= ADDRESS_COLUMNS + ID_WIDTH));

	if (!padded &&
	    !((pair || has(scanner, COLUMN_COMM)) && starts_with_cpu_or_time(scanner->after)))
		return;
	scanner->header.sample.pid = ids[0];
	scanner->header.sample.tid = ids[1];
	accept(scanner, COLUMN_IDS, padded || pair ? SIGN : HINT,
	       pair && tid.len < tid_width ? tid_width - tid.len : 0);
}

/* `perf script -L` prints it as a bare number. */
static void take_cpu(struct scanner *scanner)
{
	bool after_ids = has(scanner, COLUMN_IDS);
	struct span digits = scanner->word;

	if (is_cpu(digits, after_ids ? 1 : 3))
		digits = span_slice(digits, 1, digits.len - 1);
	else if (!after_ids || scanner->width != LATENCY_CPU_WIDTH || !span_all(digits, is_digit))
		return;
	scanner->header.sample.has_cpu = span_to_decimal(digits, &scanner->header.sample.cpu);
	accept(scanner, COLUMN_CPU, SIGN, 0);
}

static bool is_misc_letter(char c)
{
	return c == 'K' || c == 'U' || c == 'H' || c == 'G' || c == 'g' || c == 'M' || c == 'E' ||
	       c == 'S' || c == 'p';
}

/* Straight after a comm, it takes its padding to tell it from a part of that. */
static void take_misc(struct scanner *scanner)
{
	struct span word = scanner->word, after = scanner->after;

	if (word.len > MISC_WIDTH || !span_all(word, is_misc_letter))
		return;

	size_t padding = MISC_WIDTH - word.len;

	if (has(scanner, COLUMN_IDS | COLUMN_CPU) || span_leading(after, is_blank) > padding ||
	    (!after.len && (span_is(word, "U") || span_is(word, "K"))))
		accept(scanner, COLUMN_MISC, SIGN / 4, padding);
}

/* `2026-01-31 10:59:47.069123` */
static void take_date(struct scanner *scanner)
{
	struct span date = scanner->word, after = scanner->after;

	if (date.len != 10 || date.ptr[4] != '-' || date.ptr[7] != '-')
		return;

	struct span clock = span_take_word(&after);

	if (clock.len < 10 || clock.ptr[2] != ':' || clock.ptr[5] != ':')
		return;
	scanner->after = after;
	accept(scanner, COLUMN_DATE, SIGN, 0);
}

static void take_time(struct scanner *scanner)
{
	struct perf_sample *sample = &scanner->header.sample;

	sample->has_time = is_time(scanner->word, &sample->time);
	if (sample->has_time)
		accept(scanner, COLUMN_TIME, scanner->width >= TIME_WIDTH ? 2 * SIGN : SIGN, 0);
}

static bool is_event(struct span word)
{
	if (!span_ends(word, ":") || span_starts(word, RECORD_PREFIX))
		return false;
	for (size_t i = 0; i < word.len; i++)
		if (is_letter(word.ptr[i]))
			return true;
	return false;
}

/* An address or a weight may be all digits too, but is wider. */
static void take_period(struct scanner *scanner)
{
	struct perf_sample *sample = &scanner->header.sample;
	struct span after = scanner->after;
	bool narrow = scanner->width < ADDRESS_WIDTH,
	     padded = narrow && scanner->width >= PERIOD_WIDTH;
	bool plausible = padded ||
			 (sample->has_time && (narrow || is_event(span_take_word(&after))));

	sample->has_period = plausible && span_to_decimal(scanner->word, &sample->period);
	if (sample->has_period)
		accept(scanner, COLUMN_PERIOD, padded ? SIGN : HINT, 0);
}

/* Whether nothing follows, or only what starts with an address. */
static bool is_end_of_columns(struct span rest)
{
	return rest.len == 0 || frame_line_starts(rest);
}

static void take_event(struct scanner *scanner)
{
	if (!is_event(scanner->word))
		return;

	struct span name = span_before(scanner->word, scanner->word.len - 1);

	/* With -F trace but no event, a system call's `fd: 0x00000003` stands where that would. */
	if (span_starts(scanner->after, " 0x") && !span_has(name, ':'))
		return;
	/* `tmux: server` is a comm. */
	if (!has(scanner, ~(unsigned)COLUMN_COMM) && !is_end_of_columns(scanner->after) &&
	    !events_is_tracepoint(name))
		return;
	scanner->header.sample.event = name;
	accept(scanner, COLUMN_EVENT, SIGN, 0);
}

/* Reads the line as if its comm ended there. Fails if nothing of perf's follows. */
static bool scan(struct scanner *scanner, struct span line, size_t comm_end)
{
	struct header *header = &scanner->header;
	struct span comm = span_trim_start(span_before(line, comm_end));

	*header = (struct header){
		.sample = { comm, SPAN(""), .pid = SAMPLE_NO_ID, .tid = SAMPLE_NO_ID },
		.columns = comm.len ? COLUMN_COMM : 0,
		.likeness = comm.len > COMM_MAX ? -3 * SIGN / 2 : 0,
	};
	look_ahead(scanner, span_from(line, comm_end), comm.len > 0);
	take_ids(scanner);
	take_cpu(scanner);
	take_misc(scanner);
	take_date(scanner);
	take_time(scanner);
	take_period(scanner);
	take_event(scanner);
	if (!has(scanner, COLUMN_EVENT) && span_starts(scanner->word, RECORD_PREFIX)) {
		header->kind = HEADER_RECORD;
		header->sample.text = span_trim_start(header->sample.text);
	} else if (!is_end_of_columns(header->sample.text)) {
		return has(scanner, ~(unsigned)COLUMN_COMM);
	}
	header->likeness += SIGN / 8;
	return true;
}

/* Tracepoints have no period, and perf's records no event either. */
static unsigned common_part(unsigned columns)
{
	columns &= ~(unsigned)COLUMN_PERIOD;
	return columns & ~(unsigned)(COLUMN_COMM | COLUMN_EVENT) ?
		       columns & ~(unsigned)COLUMN_EVENT :
		       columns;
}

static enum header_kind kind_of(const struct header *header)
{
	const struct perf_sample *sample = &header->sample;

	if (header->kind == HEADER_RECORD)
		return HEADER_RECORD;
	if (sample->has_time ||
	    (sample->event.len && header->columns & ~(unsigned)(COLUMN_COMM | COLUMN_EVENT)))
		return HEADER_SURE;
	return frame_line_find(sample->text) < sample->text.len ? HEADER_FLAT : HEADER_BARE;
}

/* A guest's samples start with `VM:  812 VCPU:001 `. */
static struct span without_guest(struct span line)
{
	static const char *const labels[] = { "VM:", "VCPU:" };

	for (size_t i = 0; i < COUNT_OF(labels); i++) {
		struct span rest = line;

		if (line.len > COMM_MAX && span_strip_prefix(&rest, labels[i]) &&
		    parse_id(span_take_word(&rest), &(int64_t){ 0 }) && rest.len)
			line = span_from(rest, 1);
	}
	return line;
}

/* A quick test, which spares most words of a comm the scan. */
static bool may_be_column(struct span word)
{
	return !word.len || !is_letter(word.ptr[0]) || span_ends(word, ":") ||
	       span_all(word, is_hex) || span_all(word, is_misc_letter) ||
	       span_starts(word, RECORD_PREFIX);
}

struct header header_parse(struct span line, unsigned columns)
{
	struct scanner scanners[2], *best = NULL, *next = scanners;
	bool best_fits = false;

	line = without_guest(line);
	for (struct span rest = line, after = line;; rest = after) {
		if (!may_be_column(span_take_word(&after)))
			continue;

		const struct header *header = &next->header;
		bool valid = scan(next, line, line.len - rest.len);
		bool is_long = header->sample.comm.len > COMM_MAX;
		bool fits = !is_long && common_part(header->columns) == columns;

		if (valid &&
		    (!best ||
		     (fits != best_fits ? fits : header->likeness >= best->header.likeness))) {
			best = next;
			best_fits = fits;
			next = &scanners[best == scanners];
		}
		/* No comm is long enough to hold an id and a whole time. */
		if ((valid && fits && columns & COLUMN_IDS && header->sample.has_time &&
		     header->likeness >= 3 * SIGN) ||
		    (best_fits && is_long) || (best && is_end_of_columns(rest)))
			break;
	}
	best->header.kind = kind_of(&best->header);
	best->header.columns = common_part(best->header.columns);
	return best->header;
}
