/* text.c - the profiles in text. jemalloc's has a line for all threads and one for each,
 *
 *	heap_v2/524288
 *	@ 0x401136 0x401180
 *	  t*: 3: 6144 [5: 8192]
 *	  t0: 3: 6144 [5: 8192]
 *
 * with the objects and bytes in use, and then all that were allocated. That of gperftools has
 *
 *	heap profile: 3: 6144 [5: 8192] @ heapprofile
 *	3: 6144 [5: 8192] @ 0x401136 0x401180
 *
 * Both end with the mappings. Go's `debug=1` is like the second, but names its frames in comments,
 * and has cycles and a count in its profiles of contention. `jeprof --raw` puts names first. */

#include <math.h>

#include "common/model/shaping/name.h"
#include "formats/legacy-pprof/records.h"
#include "formats/shared/binaries.h"

#define DEFAULT_RATE (128 << 10)
#define MOST_TITLE_LINES 8

enum { SPACE, OBJECTS, ALL_SPACE, ALL_OBJECTS };
enum { DELAY, CONTENTIONS };

static const struct record_metric heap_metrics[RECORD_VALUES] = {
	{ "inuse_space", "bytes" },
	{ "inuse_objects", "objects" },
	{ "alloc_space", "bytes" },
	{ "alloc_objects", "objects" },
};
static const struct record_metric contention_metrics[RECORD_VALUES] = {
	{ "delay", "ns" },
	{ "contentions", "contentions" },
};

struct parser {
	struct load *load;
	const struct input *in;
	struct records records;
	enum { BEFORE, IN_SYMBOLS, IN_RECORDS, IN_MAPPINGS } place;
	uint64_t size, rate, cycles_per_second, period;
	struct dict threads; /* By jemalloc's number for a thread: its `thread` in a record. */

	struct record stack; /* The latest. */
	size_t shared; /* The index of its record for all threads, plus one; or 0. */
	double scales[RECORD_VALUES]; /* Of that record. */
	uint64_t unshared[RECORD_VALUES]; /* What no thread has claimed of it, before scaling. */
	bool has_comments; /* Go's, which name its frames, and replace its addresses. */
	struct buffer text;
	struct error error;
};

static bool is_punctuation(char c)
{
	return is_blank(c) || c == ':' || c == '[' || c == ']';
}

static bool take_number(struct span *line, uint64_t *number)
{
	span_take(line, is_punctuation);
	return span_to_decimal(span_take(line, is_digit), number);
}

/* `3: 6144 [5: 8192]` */
static bool take_heap_values(struct span *line, uint64_t *values)
{
	return take_number(line, &values[OBJECTS]) && take_number(line, &values[SPACE]) &&
	       take_number(line, &values[ALL_OBJECTS]) && take_number(line, &values[ALL_SPACE]) &&
	       span_strip_prefix(line, "]");
}

static bool read_stack(struct parser *parser, struct span line)
{
	struct records *records = &parser->records;
	uint64_t address;

	parser->stack = (struct record){ .first = records->stacks.depth };
	parser->has_comments = false;
	parser->shared = 0;
	if (!span_is(span_take_word(&line), "@"))
		return false;
	for (struct span word; (word = span_take_word(&line)).len; parser->stack.depth++) {
		if (!span_to_address(word, &address)) {
			parser->stack.depth = 0;
			return false;
		}
		records_push_address(records, address - 1);
	}
	return true;
}

/* Cut to a whole number, as jeprof and pprof do. */
static uint64_t scaled(uint64_t value, double scale)
{
	double product = (double)value * scale;

	return scale == 1 ? value : product < 0x1p64 ? (uint64_t)product : UINT64_MAX;
}

/* An object of some size is sampled with the chance 1 - exp(-size / rate). */
static void add_heap_record(struct parser *parser, const uint64_t *values)
{
	struct record record = parser->stack;

	for (size_t i = 0; i < RECORD_VALUES; i++) {
		uint64_t bytes = values[i < ALL_SPACE ? SPACE : ALL_SPACE];
		uint64_t objects = values[i < ALL_SPACE ? OBJECTS : ALL_OBJECTS];

		parser->scales[i] = 1;
		if (parser->rate && objects && bytes)
			parser->scales[i] =
				-1 / expm1(-(double)bytes / (double)objects / (double)parser->rate);
		parser->unshared[i] = values[i];
		record.values[i] = scaled(values[i], parser->scales[i]);
	}
	LIST_ADD(parser->records.all, record);
	parser->shared = parser->records.all.count;
}

/* Moves a thread's part out of the record for all, so that the sum stays what it was. */
static void add_thread_record(struct parser *parser, uint32_t thread, const uint64_t *values)
{
	struct record *shared = &parser->records.all.items[parser->shared - 1];
	struct record record = parser->stack;

	record.thread = thread;
	for (size_t i = 0; i < RECORD_VALUES; i++) {
		parser->unshared[i] -= lesser(values[i], parser->unshared[i]);
		record.values[i] = shared->values[i] -
				   scaled(parser->unshared[i], parser->scales[i]);
		shared->values[i] -= record.values[i];
	}
	LIST_ADD(parser->records.all, record);
}

/* `t0: 3: 6144 [5: 8192] name`, of which the name stands only in the summary at the top. */
static bool read_thread_line(struct parser *parser, struct span line)
{
	struct span number = span_split(&line, ':');
	uint64_t values[RECORD_VALUES];

	if (!take_heap_values(&line, values))
		return false;
	if (span_is(number, "*")) {
		if (parser->stack.depth)
			add_heap_record(parser, values);
		return true;
	}

	uint32_t *thread = dict_add(&parser->threads, number, sizeof(*thread));

	if (!*thread) {
		parser->text.len = 0;
		buffer_printf(&parser->text, "thread %.*s", SPAN_ARG(number));
		*thread = 1 + intern_add(&parser->records.threads,
					 line.len ? span_trim(line) : buffer_span(&parser->text));
	}
	if (parser->shared)
		add_thread_record(parser, *thread, values);
	return true;
}

/* `#	0x4de5b1	main.grab+0x51	/src/shop.go:5`. Go omits its runtime's frames here. */
static void read_comment(struct parser *parser, struct span line)
{
	struct records *records = &parser->records;
	uint64_t address, number = 0;

	if (!span_to_address(span_take_word(&line), &address) || !records->all.count ||
	    records->all.items[records->all.count - 1].first != parser->stack.first)
		return;

	struct record *record = &records->all.items[records->all.count - 1];
	struct frame frame = { .name = name_without_offset(span_take_word(&line)) };

	if (!parser->has_comments) {
		records->stacks.depth = record->first;
		record->depth = parser->stack.depth = 0;
	}
	parser->has_comments = true;
	frame.file = span_trim(line);
	span_strip_number(&frame.file, ":", &number);
	frame.line = (unsigned)number;
	if (frame.name.len)
		records_name_address(records, parser->load->profile, address, &frame, 1);
	records_push_address(records, address);
	record->depth++;
}

/* `0x401135 main--helper`, the caller first. Where jeprof has no lines, it adds `<401120>`. */
static struct span take_symbol(struct span *line)
{
	size_t end = span_search(*line, "--");

	if (span_ends(span_before(*line, end), "operator") && end < line->len)
		end += strlen("--") + span_search(span_from(*line, end + strlen("--")), "--");

	struct span name = span_before(*line, end);
	struct span suffix = span_from(name, span_find_last(name, '<'));

	*line = span_from(*line, end);
	span_strip_prefix(line, "--");
	if (span_starts(suffix, "<0000"))
		name.len -= suffix.len;
	return name_without_arguments(name_without_version(name));
}

static bool read_symbol(struct parser *parser, struct span line)
{
	struct frame frames[MOST_INLINED];
	size_t count = 0;
	uint64_t address;

	if (!span_to_address(span_take_word(&line), &address))
		return false;
	for (line = span_trim(line); line.len && count < MOST_INLINED;)
		frames[count++] = (struct frame){ .name = take_symbol(&line) };
	if (!count || line.len)
		return false;
	records_name_address(&parser->records, parser->load->profile, address, frames, count);
	return true;
}

static bool read_record_line(struct parser *parser, struct span line)
{
	uint64_t values[RECORD_VALUES];

	if (span_strip_prefix(&line, "#")) {
		read_comment(parser, line);
		return true;
	}
	if (parser->records.is_heap) {
		if (span_strip_prefix(&line, "t"))
			return read_thread_line(parser, line);
		if (span_starts(line, "@"))
			return read_stack(parser, line);
		if (!take_heap_values(&line, values) || !read_stack(parser, line))
			return false;
		add_heap_record(parser, values);
		return true;
	}
	if (span_strip_prefix(&line, "cycles/second="))
		return span_to_decimal(line, &parser->cycles_per_second);
	if (span_strip_prefix(&line, "sampling period="))
		return span_to_decimal(line, &parser->period);
	if (!parser->cycles_per_second || !take_number(&line, &values[DELAY]) ||
	    !take_number(&line, &values[CONTENTIONS]) || !read_stack(parser, line))
		return false;
	parser->stack.values[DELAY] = scaled(values[DELAY],
					     1e9 / (double)parser->cycles_per_second);
	parser->stack.values[CONTENTIONS] = values[CONTENTIONS];
	LIST_ADD(parser->records.all, parser->stack);
	return true;
}

/* Go scales a sampled profile of mutexes itself from 1.20 on, which makes each count a multiple. */
static void scale_by_period(struct records *records, uint64_t period)
{
	bool is_scaled = true;

	for (size_t i = 0; i < records->all.count; i++)
		is_scaled &= records->all.items[i].values[CONTENTIONS] % period == 0;
	for (size_t i = 0; !is_scaled && i < records->all.count; i++)
		for (size_t column = DELAY; column <= CONTENTIONS; column++)
			records->all.items[i].values[column] =
				scaled(records->all.items[i].values[column], (double)period);
}

static bool end_profile(struct parser *parser)
{
	if (parser->period)
		scale_by_period(&parser->records, parser->period);
	dict_release(&parser->threads);
	parser->threads = (struct dict){ 0 };
	parser->stack.depth = parser->shared = parser->period = 0;
	return records_add(&parser->records, parser->load, parser->in, parser->size,
			   &parser->error);
}

/* Returns the profile's metrics, or NULL for any other line. The rate is the mean of the bytes
 * between two samples, or 0 if all are counted. */
static const struct record_metric *parse_heading(struct span line, uint64_t *rate)
{
	uint64_t values[RECORD_VALUES];

	*rate = 0;
	if (span_is(line, "--- contention:") || span_is(line, "--- mutex:"))
		return contention_metrics;
	if (span_strip_prefix(&line, "heap_v2/"))
		return span_to_decimal(line, rate) ? heap_metrics : NULL;
	if (!span_strip_prefix(&line, "heap profile:") || !take_heap_values(&line, values))
		return NULL;

	struct span kind = span_split(&line, '/');

	if (span_ends(kind, "_v2") && !span_to_decimal(line, rate))
		*rate = DEFAULT_RATE;
	else if (span_ends(kind, " heap") && span_to_decimal(line, rate))
		*rate = *rate > 2 ? *rate / 2 : 0; /* Go gives twice its rate. */
	return heap_metrics;
}

static bool read_line(struct parser *parser, struct span line)
{
	uint64_t rate;
	const struct record_metric *metrics = parse_heading(line, &rate);

	if (metrics || span_is(line, "--- symbol")) {
		if (parser->place >= IN_RECORDS)
			end_profile(parser);
		parser->place = metrics ? IN_RECORDS : IN_SYMBOLS;
		parser->records.metrics = metrics;
		parser->records.is_heap = metrics == heap_metrics;
		parser->rate = rate;
		return true;
	}
	if (parser->place == IN_SYMBOLS)
		return span_starts(line, "---") || span_starts(line, "binary=") ||
		       read_symbol(parser, line);
	if (parser->place == BEFORE)
		return false;
	if (span_is(line, "MAPPED_LIBRARIES:") || span_is(line, "--- Memory map: ---")) {
		parser->place = IN_MAPPINGS;
		return true;
	}
	return parser->place == IN_RECORDS ?
		       read_record_line(parser, line) :
		       records_add_mapping(&parser->records, line) || span_starts(line, "build=");
}

static void parse(void *context, struct chunk *chunk)
{
	struct parser *parser = context;

	parser->size += chunk->lines.text.len;
	input_check_growth(parser->in, &parser->error);
	for (struct span line; !*parser->error.text && lines_next(&chunk->lines, &line);)
		if (line.len && !read_line(parser, span_trim_start(line)))
			chunk_skip(chunk, "of what is neither a record nor a mapping");
	if (*parser->error.text)
		chunk_fail(chunk, parser->error.text);
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	struct parser parser = { .load = load, .in = in };
	bool ok = load_lines(load, in, parse, &parser, error) && end_profile(&parser);

	if (*parser.error.text)
		*error = parser.error;
	else if (ok && parser.place == IN_SYMBOLS)
		ok = error_set(error, "%s has names, but no heap profile after them", in->name);
	records_release(&parser.records);
	dict_release(&parser.threads);
	buffer_release(&parser.text);
	return ok;
}

/* A prompt or a title may stand above it. */
static enum fit probe(struct span head)
{
	struct lines lines;
	uint64_t rate;

	lines_init(&lines, head);
	for (struct span line; lines.number < MOST_TITLE_LINES && lines_next(&lines, &line);)
		if (parse_heading(span_trim_start(line), &rate) || span_is(line, "--- symbol"))
			return FIT_CERTAIN;
	return FIT_NONE;
}

const struct format legacy_pprof_format = {
	.names = "jemalloc gperftools",
	.description = "a profile in the text of jemalloc, gperftools or Go",
	.probe = probe,
	.read = read_file,
	.wanted = "record",
};
