/* xctrace.c - a table of samples that Xcode's xctrace has exported as XML.
 *
 *	<row><sample-time id="1">57246708</sample-time><thread ref="2"/><weight ref="9"/>
 *	  <backtrace id="10"><frame id="11" name="main"><binary ref="12"/></frame>
 *	    <frame ref="13"/></backtrace></row>
 *
 * An element is written out once, with an id, and after that only referred to. Either way it yields
 * a value, which goes into the elements that are open around it. */

#include <expat.h>

#include "common/base/limits.h"
#include "common/tables/dict.h"
#include "formats/shared/allowance.h"
#include "formats/shared/collector.h"
#include "formats/trees/apple-name.h"

enum kind {
	OTHER,
	ROW,
	TIME,
	WEIGHT,
	CYCLES,
	THREAD,
	TID,
	CORE,
	STATE,
	STACK,
	FRAME,
	BINARY,
	SOURCE,
	PATH,
	RAW
};

static const struct {
	const char *tag;
	enum kind kind;
	const char *attribute; /* That has its text; NULL for its content. */
} elements[] = {
	{ "frame", FRAME, "name" },
	{ "binary", BINARY, "name" },
	{ "row", ROW, NULL },
	{ "sample-time", TIME, NULL },
	{ "weight", WEIGHT, NULL },
	{ "cycle-weight", CYCLES, NULL },
	{ "thread", THREAD, "fmt" },
	{ "tid", TID, NULL },
	{ "core", CORE, NULL },
	{ "thread-state", STATE, "fmt" },
	{ "backtrace", STACK, NULL },
	{ "tagged-backtrace", STACK, NULL },
	{ "source", SOURCE, "line" },
	{ "path", PATH, NULL },
	{ "text-addresses", RAW, NULL },
	{ NULL, OTHER, NULL },
};

struct value {
	enum kind kind;
	union {
		uint64_t number; /* A frame's id, or a text's for a binary, a path or a state. */
		struct {
			uint32_t title; /* A thread's, among `texts`. */
			int64_t tid;
		};
		struct {
			size_t start, depth; /* In `stacks`. */
		};
	};
};

struct element {
	struct value value;
	struct buffer id, text;
	bool is_reference;
};

struct parser {
	struct load *load;
	struct collector collector;
	XML_Parser xml;
	struct element open[LIMIT_NESTING];
	size_t depth;
	struct dict by_id; /* Of values. */
	struct intern texts;
	struct path stacks; /* One after another, each with its leaf first. */
	struct value latest[RAW]; /* By kind, within the open row; OTHER where there is none. */
	struct buffer scratch;
	struct allowance allowance;
	bool has_stacks;
	struct error error;
};

static void fail(struct parser *parser, const char *cause)
{
	if (cause && !*parser->error.text)
		error_set(&parser->error, "%s", cause);
	XML_StopParser(parser->xml, XML_FALSE);
}

static bool may_spend(struct parser *parser, size_t cost)
{
	if (!allowance_spend(&parser->allowance, cost))
		fail(parser, ALLOWANCE_MESSAGE);
	return !*parser->error.text;
}

static struct span find_attribute(const char **attributes, const char *name)
{
	for (; name && *attributes; attributes += 2)
		if (strcmp(attributes[0], name) == 0)
			return span_of(attributes[1]);
	return SPAN("");
}

/* Returns NULL if there is none. */
static const struct value *take_latest(struct parser *parser, enum kind kind)
{
	bool is_there = parser->latest[kind].kind == kind;

	parser->latest[kind].kind = OTHER;
	return is_there ? &parser->latest[kind] : NULL;
}

static struct span take_text(struct parser *parser, enum kind kind)
{
	const struct value *value = take_latest(parser, kind);

	return value ? parser->texts.texts[value->number] : SPAN("");
}

static uint32_t make_frame(struct parser *parser, struct span symbol)
{
	const struct value *source = take_latest(parser, SOURCE);
	struct frame frame = {
		.name = symbol.len ? apple_name(symbol, &parser->scratch) : SPAN("[unknown]"),
		.module = take_text(parser, BINARY),
		.file = take_text(parser, PATH),
		.line = source ? (unsigned)source->number : 0,
	};

	may_spend(parser, frame.module.len + frame.file.len);
	return profile_add_frame(parser->load->profile, frame);
}

/* -1 if there is none. */
static int64_t take_id(struct parser *parser, enum kind kind)
{
	const struct value *id = take_latest(parser, kind);

	return id && id->number <= INT64_MAX ? (int64_t)id->number : -1;
}

/* A thread's title is `Main Thread 0x8480c1 (shop, pid: 49374)`, or has its id in brackets. */
static void label_row(struct parser *parser)
{
	const struct value *thread = take_latest(parser, THREAD);
	struct span title = thread ? parser->texts.texts[thread->title] : SPAN("");
	struct span name =
		span_before(title, lesser(span_search(title, " (0x"), span_search(title, " 0x")));
	struct span rest = span_from(title, name.len);

	span_take_word(&rest);
	span_split(&rest, '(');

	struct span process = span_split_at(&rest, ", pid: ");
	int64_t pid = span_strip_suffix(&rest, ")") ? span_to_id(rest) : -1;
	struct span state = take_text(parser, STATE);
	const struct label labels[] = {
		label_text("thread", span_trim(name)),
		label_id("tid", thread ? thread->tid : -1),
		label_text("process", pid >= 0 ? process : SPAN("")),
		label_id("pid", pid),
		label_id("cpu", take_id(parser, CORE)),
		label_text("state", state),
	};

	if (may_spend(parser, title.len + state.len))
		collector_label(&parser->collector, labels, COUNT_OF(labels));
}

static void add_weight(struct parser *parser, const char *name, const char *unit, uint64_t weight)
{
	uint32_t metric = metrics_add(&parser->load->metrics, name, unit);

	if (!collector_add(&parser->collector, metric, weight_of(weight), &parser->error))
		fail(parser, NULL);
}

static void add_row(struct parser *parser)
{
	const struct value *stack = take_latest(parser, STACK), *time = take_latest(parser, TIME);
	const struct value *weight;
	struct collector *collector = &parser->collector;
	size_t depth = stack ? stack->depth : 0;

	if (!may_spend(parser, depth))
		return;
	parser->has_stacks |= stack != NULL;
	collector->path.depth = 0;
	while (depth--)
		path_push(&collector->path, parser->stacks.frames[stack->start + depth]);
	collector->time = time ? time->number : SAMPLE_NO_TIME;
	if (parser->load->profile->wants & WANTS_LABELS)
		label_row(parser);
	if ((weight = take_latest(parser, WEIGHT)))
		add_weight(parser, "time", "ns", weight->number);
	if ((weight = take_latest(parser, CYCLES)))
		add_weight(parser, "cycles", "cycles", weight->number);
	add_weight(parser, "samples", "samples", 1);
}

/* Works out the value of an element that was written out, now that it is complete. */
static void evaluate(struct parser *parser, struct value *value, struct span text)
{
	switch (value->kind) {
	case ROW:
		add_row(parser);
		break;
	case THREAD:
		value->title = intern_add(&parser->texts, text);
		value->tid = take_id(parser, TID);
		break;
	case STACK:
		value->depth = parser->stacks.depth - value->start;
		/* A tagged backtrace may only wrap a plain one. */
		if (parser->latest[STACK].kind == STACK)
			*value = parser->latest[STACK];
		break;
	case FRAME:
		value->number = make_frame(parser, text);
		break;
	case BINARY:
	case PATH:
	case STATE:
		value->number = intern_add(&parser->texts, text);
		break;
	default:
		if (!span_to_decimal(span_trim(text), &value->number) && value->kind != SOURCE &&
		    value->kind != CORE)
			fail(parser, "a time, a weight or a thread's id is no whole number");
	}
}

static void on_start(void *context, const char *tag, const char **attributes)
{
	struct parser *parser = context;
	size_t row = 0;

	while (elements[row].tag && strcmp(elements[row].tag, tag) != 0)
		row++;
	if (parser->depth == LIMIT_NESTING)
		fail(parser, "elements are nested past the limit of 100 levels");
	if (elements[row].kind == RAW)
		fail(parser, "the stacks are bare addresses; a newer Xcode exports their names");
	if (*parser->error.text)
		return;

	struct element *element = &parser->open[parser->depth++];
	struct span reference = find_attribute(attributes, "ref");

	element->value = (struct value){ .kind = elements[row].kind };
	element->is_reference = reference.len;
	buffer_set(&element->id, reference.len ? reference : find_attribute(attributes, "id"));
	buffer_set(&element->text, find_attribute(attributes, elements[row].attribute));
	if (element->value.kind == STACK) {
		element->value.start = parser->stacks.depth;
		take_latest(parser, STACK);
	}
}

static void on_text(void *context, const char *text, int len)
{
	struct parser *parser = context;

	if (*parser->error.text)
		return;

	struct element *element = &parser->open[parser->depth - 1];
	enum kind kind = element->value.kind;

	if (kind != TIME && kind != WEIGHT && kind != CYCLES && kind != TID && kind != CORE &&
	    kind != PATH)
		return;
	buffer_add(&element->text, (struct span){ text, (size_t)len });
	if (element->text.len > LIMIT_TEXT)
		fail(parser, "a text is longer than the limit of 128 MiB");
}

static void on_end(void *context, const char *tag)
{
	struct parser *parser = context;

	if (*parser->error.text || parser->open[--parser->depth].value.kind == OTHER)
		return;

	struct element *element = &parser->open[parser->depth];
	struct span id = buffer_span(&element->id);
	struct value value = element->value;

	if (element->is_reference) {
		const struct value *earlier = dict_find(&parser->by_id, id);

		if (!earlier || earlier->kind != value.kind) {
			error_set(&parser->error, "no earlier <%s> has the id '%.*s'", tag,
				  SPAN_ARG(id));
			fail(parser, NULL);
			return;
		}
		value = *earlier;
	} else {
		evaluate(parser, &value, buffer_span(&element->text));
		if (id.len)
			*(struct value *)dict_add(&parser->by_id, id, sizeof(value)) = value;
	}
	if (value.kind == FRAME)
		path_push(&parser->stacks, (uint32_t)value.number);
	parser->latest[value.kind] = value;
}

/* xctrace writes none, and its entities could stand for gigabytes. */
static void on_doctype(void *parser, const char *name, const char *system, const char *public,
		       int has_subset)
{
	fail(parser, "a DOCTYPE has no place in xctrace's XML");
}

static void parse(void *context, struct chunk *chunk)
{
	struct parser *parser = context;
	struct span text = chunk->lines.text;

	for (size_t start = 0;
	     !*parser->error.text && lines_next(&chunk->lines, &(struct span){ 0 });) {
		size_t end = lesser(chunk->lines.start, text.len);

		parser->allowance.size += end - start;
		if (!XML_Parse(parser->xml, text.ptr + start, (int)(end - start), XML_FALSE) &&
		    !*parser->error.text)
			error_set(&parser->error, "bad XML: %s",
				  XML_ErrorString(XML_GetErrorCode(parser->xml)));
		start = end;
	}
	if (*parser->error.text)
		chunk_fail(chunk, parser->error.text);
}

static bool end_text(struct parser *parser, const struct input *in, struct error *error)
{
	bool is_whole = XML_Parse(parser->xml, "", 0, XML_TRUE);

	if (*parser->error.text)
		return error_set(error, "%s: %s", in->name, parser->error.text);
	if (!is_whole)
		report_damage(parser->load->report, "%s is cut short, so samples are missing",
			      in->name);
	return parser->has_stacks || !is_whole ||
	       error_set(error, "%s holds no backtrace; export the table 'time-profile'", in->name);
}

static void close_parser(struct parser *parser)
{
	for (size_t i = 0; i < LIMIT_NESTING; i++) {
		buffer_release(&parser->open[i].id);
		buffer_release(&parser->open[i].text);
	}
	XML_ParserFree(parser->xml);
	collector_close(&parser->collector);
	dict_release(&parser->by_id);
	intern_release(&parser->texts);
	path_release(&parser->stacks);
	buffer_release(&parser->scratch);
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	struct parser parser = { .load = load };

	if (!(parser.xml = XML_ParserCreate(NULL)))
		alloc_failed();
	XML_SetUserData(parser.xml, &parser);
	XML_SetElementHandler(parser.xml, on_start, on_end);
	XML_SetCharacterDataHandler(parser.xml, on_text);
	XML_SetStartDoctypeDeclHandler(parser.xml, on_doctype);
	collector_open(&parser.collector, load);

	bool ok = load_lines(load, in, parse, &parser, error) && end_text(&parser, in, error);

	close_parser(&parser);
	return ok;
}

static enum fit probe(struct span head)
{
	if (span_strip_prefix(&head, "<?xml"))
		span_split(&head, '>');
	span_take(&head, is_space);
	return span_starts(head, "<trace-query-result") || span_starts(head, "<trace-toc") ?
		       FIT_CERTAIN :
		       FIT_NONE;
}

const struct format xctrace_format = {
	.names = "xctrace",
	.description = "an export by xctrace",
	.probe = probe,
	.read = read_file,
	.wanted = "backtrace",
};
