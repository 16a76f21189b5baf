/* document.c - the rows of the JSON formats. The member that tells them apart may lie anywhere in a
 * file, so most have one reader, which gives each member to the format that has its key. The probes
 * only choose how a file is described. */
#include "formats/json/firefox/firefox.h"
#include "formats/json/speedscope.h"
#include "formats/json/trace.h"

extern const struct format other_json_format;

struct document {
	struct v8_profile v8;
	struct trace trace;
	struct speedscope speedscope;
};

/* A trace's samples are objects, and those of a CPU profile are ids. */
static void read_samples(struct reader *reader, struct document *document)
{
	struct tokens *tokens = &reader->tokens;

	FOR_EACH_ITEM(tokens)
		if (tokens_peek(tokens) == TOKEN_OBJECT)
			trace_read_event(reader, &document->trace);
		else
			LIST_ADD(document->v8.samples, tokens_index(tokens));
}

static void read_member(struct reader *reader, struct document *document, struct span key)
{
	if (span_is(key, "traceEvents")) {
		reader->recognized = true;
		trace_read_events(reader, &document->trace, false);
	} else if (span_is(key, "stackFrames")) {
		trace_read_stack_frames(reader, &document->trace);
	} else if (span_is(key, "samples")) {
		read_samples(reader, document);
	} else if (span_is(key, "profile")) { /* The inspector's whole answer. */
		if (tokens_is_or_skip(&reader->tokens, TOKEN_OBJECT))
			v8_read(reader, &document->v8);
	} else if (!v8_read_member(reader, &document->v8, key) &&
		   !speedscope_read_member(reader, &document->speedscope, key)) {
		tokens_skip(&reader->tokens);
	}
}

/* A trace's events stand alone, so those before the damage are of use. */
static void salvage_trace(struct reader *reader, struct trace *trace)
{
	struct tokens *tokens = &reader->tokens;
	struct error damage = *tokens->error;
	uint64_t spent = reader->frames_spent;

	tokens->fault = FAULT_NONE;
	if (trace_add(reader, trace) && reader->frames_spent > spent) {
		report_damage(reader->load->report, "%s; only the events that are whole were kept",
			      damage.text);
		*tokens->error = ERROR_INIT;
	} else {
		tokens->fault = FAULT_SYNTAX;
		*tokens->error = damage;
	}
}

static void read_document(struct reader *reader)
{
	struct tokens *tokens = &reader->tokens;
	struct document document = { 0 };

	if (tokens_peek(tokens) == TOKEN_ARRAY)
		trace_read_events(reader, &document.trace, true);
	else
		FOR_EACH_MEMBER(tokens, key)
			read_member(reader, &document, key);

	if (tokens->fault == FAULT_SYNTAX)
		salvage_trace(reader, &document.trace);
	else if (!tokens->fault && reader->recognized &&
		 v8_add(reader, &document.v8, SPAN(""), -1) && trace_add(reader, &document.trace))
		speedscope_add(reader, &document.speedscope);
	v8_release(&document.v8);
	trace_release(&document.trace);
	speedscope_release(&document.speedscope);
}

/* Several documents may follow one another, as after `cat`. */
static bool read_file(struct load *load, struct input *in, struct error *error)
{
	struct reader reader;

	reader_open(&reader, load, in, error);
	while (tokens_peek(&reader.tokens) != TOKEN_END)
		read_document(&reader);

	enum fault fault = reader.tokens.fault;
	bool is_foreign = !reader.recognized && (!fault || (fault == FAULT_CONTENT &&
							    load->format == &other_json_format));

	reader_close(&reader);
	if (!is_foreign)
		return !fault;
	load->report->refused = load->profile->additions == 0;
	return error_set(
		error,
		"%s looks like JSON, but of no profiler that we know; 'man 7 flamekit' lists the formats",
		in->name);
}

static bool is_opening(char c)
{
	return c == '{' || c == '[' || is_space(c);
}

static bool starts_with_colon(struct span text)
{
	span_take(&text, is_space);
	return span_starts(text, ":");
}

/* Brackets, and then a key with its colon. */
static enum fit probe_json(struct span head)
{
	if (!span_has(span_take(&head, is_opening), '{') || !span_strip_prefix(&head, "\""))
		return FIT_NONE;
	span_split(&head, '"');
	return starts_with_colon(head) ? FIT_LIKELY : FIT_NONE;
}

/* Whether it is JSON with one of these quoted keys, which have blanks between them. */
static enum fit probe_keys(struct span head, const char *keys)
{
	for (struct span rest = span_of(probe_json(head) ? keys : ""); rest.len;) {
		struct span key = span_take_word(&rest);
		const char *found = memmem(head.ptr, head.len, key.ptr, key.len);

		if (found &&
		    starts_with_colon(span_from(head, (size_t)(found - head.ptr) + key.len)))
			return FIT_CERTAIN;
	}
	return FIT_NONE;
}

static enum fit probe_trace(struct span head)
{
	return probe_keys(head, "\"traceEvents\" \"ph\" \"stackFrames\"");
}

static enum fit probe_speedscope(struct span head)
{
	return probe_keys(head, "\"startValue\" \"endValue\" \"activeProfileIndex\"");
}

static enum fit probe_heap(struct span head)
{
	return probe_keys(head, "\"selfSize\"");
}

static enum fit probe_cpu(struct span head)
{
	return probe_keys(head, "\"callFrame\" \"hitCount\" \"timeDeltas\"");
}

/* It has "timeDeltas" too, so its row comes before V8's. The older developer tools put their
 * markers first. */
static enum fit probe_firefox(struct span head)
{
	if (span_starts(head, "{\"label\":") && span_contains(head, ",\"markers\":["))
		return FIT_CERTAIN;
	return probe_keys(
		head, "\"preprocessedProfileVersion\" \"stackwalk\" \"breakpadId\" \"stackTable\"");
}

#define READ_AS_JSON .read = read_file, .wanted = "sample"

const struct format trace_events_format = {
	.names = "trace-events chrome",
	.description = "trace events",
	.probe = probe_trace,
	READ_AS_JSON,
};

const struct format speedscope_format = {
	.names = "speedscope",
	.description = "a speedscope file",
	.probe = probe_speedscope,
	READ_AS_JSON,
	.write = speedscope_write,
	.suffixes = ".speedscope.json .speedscope",
	.wants = WANTS_SAMPLES | WANTS_PLACES,
};

const struct format heapprofile_format = {
	.names = "heapprofile",
	.description = "a V8 heap profile",
	.probe = probe_heap,
	READ_AS_JSON,
};

const struct format cpuprofile_format = {
	.names = "cpuprofile",
	.description = "a V8 CPU profile",
	.probe = probe_cpu,
	READ_AS_JSON,
};

const struct format firefox_format = {
	.names = "firefox samply",
	.description = "the JSON of the Firefox Profiler or samply",
	.probe = probe_firefox,
	.read = firefox_read,
	.wanted = "sample",
};

const struct format other_json_format = {
	.names = "json",
	.description = "JSON",
	.probe = probe_json,
	READ_AS_JSON,
};
