#include "formats/perf/text/text.h"

#include "common/base/limits.h"
#include "formats/perf/events.h"
#include "formats/perf/text/frame-line.h"
#include "formats/perf/text/header-memo.h"
#include "formats/perf/text/layout.h"
#include "formats/perf/text/other-lines.h"
#include "formats/shared/frame-memo.h"

#define NOT_PERF "that perf script does not print"
#define NO_HEADER "of frames with no sample's header above"
#define UNFINISHED "of an unfinished last sample (--compat drops it as Perl does)"

struct file {
	struct perf_run *run;
	struct layout layout;
};

enum state {
	BETWEEN_SAMPLES,
	MAYBE_HEADER, /* After a HEADER_BARE. */
	IN_SAMPLE,
};

struct parser {
	const struct perf_options *options;
	struct layout layout;
	struct sink *sink;
	struct frame_namer namer;
	struct frame_memo frame_lines;
	struct memo symbols; /* The same lines without their offsets. */
	struct header_memo headers;
	bool ignores_addresses;
	struct chunk *chunk;

	enum state state;
	struct perf_sample sample;
	struct span header;
	size_t header_number;
	bool java;
	struct path frames;
	struct span last_frame; /* Its line; empty until the sample has one. */
	bool last_dropped, drops_frames;
	struct span flat_source; /* For the frame on the header's own line. */
	char *held[3]; /* Copies of the open sample's lines, across a pause. */
};

/* A usual frame is known by what follows its address, which is the same in every process. */
static struct span after_address(struct span line)
{
	return span_starts(line, "\t") && frame_line_has_padded_address(line) ?
		       span_from(line, ADDRESS_COLUMNS) :
		       SPAN("");
}

static void open_parser(void *memory, void *context)
{
	const struct file *file = context;
	struct parser *parser = memory;

	parser->options = perf_run_options(file->run);
	parser->layout = file->layout;
	parser->sink = sink_open(file->run);
	parser->namer = perf_run_namer(file->run);
	parser->ignores_addresses = !frames_need_address(parser->options);
	parser->frame_lines.decisive_part = after_address;
}

static void close_parser(void *context)
{
	struct parser *parser = context;

	sink_close(parser->sink);
	frames_release(&parser->namer);
	frame_memo_release(&parser->frame_lines);
	memo_release(&parser->symbols);
	header_memo_release(&parser->headers);
	path_release(&parser->frames);
	for (size_t i = 0; i < COUNT_OF(parser->held); i++)
		free(parser->held[i]);
}

static inline void push_frame(struct parser *parser, uint32_t name, struct span line)
{
	parser->last_frame = line;
	parser->last_dropped = name == FRAME_DROPPED;
	if (name != FRAME_DROPPED)
		path_push(&parser->frames, name);
	else
		parser->drops_frames = true;
}

/* With DWARF call chains, perf itself prints the inlined calls, ahead of their frame. */
static bool follows_inlined(const struct parser *parser, struct span line)
{
	struct span previous = parser->last_frame;

	return span_ends(previous, " (inlined)") &&
	       span_equal(span_take_word(&previous), span_take_word(&line));
}

/* The digits after the last "+0x", which are likely to be the symbol's offset. */
static struct span likely_offset(struct span text)
{
	for (size_t end = text.len, plus;
	     (plus = span_find_last(span_before(text, end), '+')) < end; end = plus) {
		struct span after = span_from(text, plus);

		if (span_strip_prefix(&after, "+0x"))
			return span_before(after, span_leading(after, is_hex));
	}
	return span_from(text, text.len);
}

/* For a usual frame that the memo has missed. A function has many offsets, and code that a JIT
 * keeps moving has ever new ones, so most such lines need no parsing either. */
static void add_missed_frame(struct parser *parser, struct span line)
{
	struct span text = after_address(line), offset = likely_offset(text);
	size_t start = (size_t)(offset.ptr - text.ptr);
	struct fingerprint key = fingerprint_join(
		fingerprint_with(fingerprint_of(span_before(text, start)), parser->java),
		fingerprint_of(span_from(text, start + offset.len)));
	struct perf_frame frame;
	uint32_t name;

	if (!offset.len || !memo_get(&parser->symbols, key, &name)) {
		if (!frame_line_parse(line, &frame))
			return;
		name = frames_name(&parser->namer, &frame, parser->java);
		if (offset.len && frame.symbol.ptr + frame.symbol.len + strlen("+0x") == offset.ptr)
			memo_put(&parser->symbols, key, name);
	}
	memo_put(&parser->frame_lines.known, parser->frame_lines.missed, name);
	push_frame(parser, name, line);
}

/* For any line, keyed by all of it. Fails if it is not a frame. */
static bool add_frame(struct parser *parser, struct span line)
{
	bool expanded = follows_inlined(parser, line);
	struct fingerprint key = fingerprint_with(fingerprint_of(line),
						  parser->java + 2 * expanded + 4);
	uint32_t name;

	if (!memo_get(&parser->frame_lines.known, key, &name)) {
		struct perf_frame frame;

		if (!frame_line_parse(line, &frame))
			return false;
		frame.expanded = expanded;
		name = frames_name(&parser->namer, &frame, parser->java);
		memo_put(&parser->frame_lines.known, key, name);
	}
	push_frame(parser, name, line);
	return true;
}

/* Nearly all of the input passes through here. */
static void add_known_frames(struct parser *parser)
{
	struct path *frames = &parser->frames;
	size_t first = frames->depth;

	if (!frame_memo_take(&parser->frame_lines, parser->java, frames))
		return;
	parser->last_frame = lines_latest(&parser->chunk->lines);
	parser->last_dropped = frames->frames[frames->depth - 1] == FRAME_DROPPED;
	if (!parser->drops_frames)
		return;

	size_t end = frames->depth;

	frames->depth = first;
	for (size_t i = first; i < end; i++)
		if (frames->frames[i] != FRAME_DROPPED)
			frames->frames[frames->depth++] = frames->frames[i];
}

/* Names the latest frame again, now that its source line is known. */
static void add_source(struct parser *parser, struct span source)
{
	struct perf_frame frame;
	bool keeps_places = parser->namer.profile->wants & WANTS_PLACES && !parser->namer.inliner;

	if (!parser->options->srcline && !keeps_places)
		return;
	if (parser->last_frame.len == 0) {
		parser->flat_source = source;
	} else if (!parser->last_dropped && frame_line_parse(parser->last_frame, &frame)) {
		frame.source = source;
		frame.source_is_place = !parser->options->srcline;
		parser->frames.depth--;
		push_frame(parser, frames_name(&parser->namer, &frame, parser->java),
			   parser->last_frame);
	}
}

static void add_flat_frame(struct parser *parser)
{
	const struct perf_sample *sample = &parser->sample;
	struct perf_frame frame;

	if (!frame_line_parse_tail(sample->text, events_is_tracepoint(sample->event), &frame))
		return;
	frame.source = parser->flat_source;
	frame.source_is_place = !parser->options->srcline;
	push_frame(parser, frames_name(&parser->namer, &frame, parser->java), sample->text);
}

static void begin(struct parser *parser, enum state state, const struct perf_sample *sample,
		  struct span header)
{
	parser->state = state;
	parser->sample = *sample;
	parser->sample.position = chunk_position(parser->chunk);
	parser->header = header;
	parser->header_number = parser->chunk->lines.number;
	parser->java = frames_are_java(sample->comm);
	parser->frames.depth = 0;
	parser->last_frame = parser->flat_source = SPAN("");
}

static void pass_over(struct parser *parser, struct span line, size_t number)
{
	if (!other_line_is_remark(line))
		chunk_skip_from(parser->chunk, number, 1, NOT_PERF);
	else if (other_line_tells_of_loss(line))
		sink_lost(parser->sink, 0);
}

/* perf pads the comm only where it prints no chains. */
static bool is_padded(const struct parser *parser)
{
	return parser->sample.comm.len == 0 || parser->header.ptr[0] == ' ';
}

/* `closed` says that a blank line or a trailer follows, as one does after every call chain. */
static void end_sample(struct parser *parser, bool closed)
{
	enum state state = parser->state;

	parser->state = BETWEEN_SAMPLES;
	if (state == BETWEEN_SAMPLES)
		return;
	if (state == MAYBE_HEADER && (!closed || other_line_is_remark(parser->header))) {
		pass_over(parser, parser->header, parser->header_number);
		return;
	}
	parser->sample.has_chain = parser->last_frame.len || (closed && !is_padded(parser));
	if (!parser->sample.has_chain)
		add_flat_frame(parser);
	if (!sink_add(parser->sink, &parser->sample, &parser->frames))
		chunk_fail(parser->chunk, LIMIT_DEPTH_MESSAGE);
}

static void add_first_frame(struct parser *parser, struct span line)
{
	if (parser->state == MAYBE_HEADER) {
		parser->state = IN_SAMPLE;
	} else if (parser->layout.headers == HEADERS_NONE) {
		struct header nameless = header_parse(SPAN(""), 0);

		begin(parser, IN_SAMPLE, &nameless.sample, SPAN(""));
	} else {
		chunk_skip(parser->chunk, NO_HEADER);
		return;
	}
	add_frame(parser, line);
}

static bool follows_tabbed_frame(const struct parser *parser)
{
	return parser->state == IN_SAMPLE && span_starts(parser->last_frame, "\t");
}

/* A frame that has lost its tab. With no indent, only its module tells it from a sentence. */
static bool is_untabbed_frame(const struct parser *parser, struct span line)
{
	struct perf_frame frame;

	return frame_line_parse(line, &frame) &&
	       (frame.module.len || (is_blank(line.ptr[0]) && !follows_tabbed_frame(parser)));
}

/* Where frames have their tabs, a trailer of any kind is known by its blank. */
static bool is_trailer(const struct parser *parser, struct span line)
{
	return other_line_is_trailer(line) ||
	       (follows_tabbed_frame(parser) && line.ptr[0] == ' ' && !other_line_is_source(line));
}

/* Some options print a header that stands for no sample of its own. */
static bool is_supplement(const struct perf_sample *sample)
{
	return span_is(sample->event, "metric") ||
	       (!sample->event.len && span_contains(sample->text, "DEFERRED CALLCHAIN"));
}

static void parse_other_line(struct parser *parser, struct span line)
{
	struct perf_frame frame;

	if (line.ptr[0] == '\t' && frame_line_parse(line, &frame)) {
		add_first_frame(parser, line);
		return;
	}

	struct header header = header_memo_parse(&parser->headers, line, parser->layout.columns);
	bool in_sample = parser->state == IN_SAMPLE;
	bool may_be_header = !in_sample && parser->layout.headers == HEADERS_BARE;

	if (other_line_is_trace_error(line)) {
		sink_trace_error(parser->sink);
	} else if (layout_starts_sample(&parser->layout, line, &header)) {
		end_sample(parser, false);
		if (header.kind == HEADER_RECORD)
			other_line_add_record(parser->sink, &header.sample);
		else if (!is_supplement(&header.sample))
			begin(parser, IN_SAMPLE, &header.sample, line);
	} else if (!(may_be_header && parser->layout.tabbed) && is_untabbed_frame(parser, line)) {
		if (in_sample)
			add_frame(parser, line);
		else
			add_first_frame(parser, line);
	} else if (is_trailer(parser, line)) {
		end_sample(parser, true);
	} else if (in_sample && other_line_is_source(line)) {
		add_source(parser, line);
	} else if (may_be_header) {
		end_sample(parser, false);
		begin(parser, MAYBE_HEADER, &header.sample, line);
	} else {
		pass_over(parser, line, parser->chunk->lines.number);
	}
}

/* Whether the input ends within a call chain, or straight after the header of one. */
static bool is_unfinished(const struct parser *parser)
{
	if (parser->state != IN_SAMPLE)
		return false;
	return parser->last_frame.len || (!is_padded(parser) && parser->sample.text.len == 0);
}

/* The chunk's text is about to go, and the open sample points into it. */
static void hold_sample(struct parser *parser)
{
	struct span *lines[] = { &parser->header, &parser->last_frame, &parser->flat_source };
	uint64_t position = parser->sample.position;

	for (size_t i = 0; i < COUNT_OF(lines); i++) {
		char *copy = alloc_string(*lines[i]);

		free(parser->held[i]);
		lines[i]->ptr = parser->held[i] = copy;
	}
	if (parser->header.len)
		parser->sample = header_parse(parser->header, parser->layout.columns).sample;
	parser->sample.position = position;
	if (parser->frames.depth > LIMIT_DEPTH)
		chunk_fail(parser->chunk, LIMIT_DEPTH_MESSAGE);
}

static void parse(void *context, struct chunk *chunk)
{
	struct parser *parser = context;

	parser->chunk = chunk;
	frame_memo_begin(&parser->frame_lines, &chunk->lines);
	for (struct span line;;) {
		bool looks_up = parser->state == IN_SAMPLE && parser->ignores_addresses;

		if (looks_up)
			add_known_frames(parser);
		if (!lines_next(&chunk->lines, &line))
			break;

		bool in_chain = parser->state == IN_SAMPLE && span_starts(line, "\t");

		if (looks_up && parser->frame_lines.missed.high)
			add_missed_frame(parser, line);
		else if (line.len == 0)
			end_sample(parser, true);
		else if (!in_chain || !add_frame(parser, line))
			parse_other_line(parser, line);
	}
	if (chunk->last && parser->options->compat && is_unfinished(parser)) {
		chunk_skip_from(chunk, parser->header_number,
				chunk->lines.number - parser->header_number + 1, UNFINISHED);
		parser->state = BETWEEN_SAMPLES;
	}
	if (!chunk->paused)
		end_sample(parser, false);
	else if (parser->state != BETWEEN_SAMPLES)
		hold_sample(parser);
}

static size_t cut(void *context, struct span piece)
{
	const struct file *file = context;

	return layout_cut(&file->layout, piece);
}

bool text_read(struct perf_run *run, struct load *load, struct input *in, struct error *error)
{
	static const struct chunk_reader reader = {
		.cut = cut,
		.pause = chunks_cut_at_line,
		.parser_size = sizeof(struct parser),
		.open = open_parser,
		.close = close_parser,
		.parse = parse,
	};
	struct file file = { run, layout_of(in->head) };

	if (file.layout.doubtful)
		report_remark(
			load->report,
			"%s: its columns do not show where a thread's name ends, so the root frames "
			"may be wrong; print it with 'perf script -F comm,pid,tid,time,period,event,ip,sym,dso'",
			in->name);
	return load_text(load, in, &reader, &file, options_need_order(perf_run_options(run)),
			 error);
}
