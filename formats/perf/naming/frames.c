#include "formats/perf/naming/frames.h"

#include <inttypes.h>

#include "common/model/shaping/demangle.h"
#include "common/model/shaping/name.h"
#include "common/tables/dict.h"
#include "formats/perf/compat.h"
#include "formats/perf/naming/inline.h"
#include "formats/perf/naming/module.h"
#include "formats/shared/line-frames.h"

static bool is_unknown(struct span text)
{
	return span_trim_end(text).len == 0 || span_is(text, "[unknown]");
}

/* These hold a regular expression or a path, where '(' and "->" mean something else. */
static bool is_from_v8(struct span symbol)
{
	static const char *const kinds[] = {
		"JS:",
		"RegExp:",
		"RegExp.",
		"LazyCompile:",
		"Function:",
		"Script:",
		"Eval:",
		"Builtin:",
		"Stub:",
		"BytecodeHandler:",
		"Handler:",
		"Callback:",
		"InterpretedFunction:",
	};

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		struct span rest = symbol;

		if (span_strip_prefix(&rest, kinds[i]) && !span_starts(rest, ":"))
			return true;
	}
	return false;
}

static void add_tidy(struct buffer *name, struct span text)
{
	char *end = buffer_reserve(name, text.len);

	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] != '"' && text.ptr[i] != '\'')
			*end++ = text.ptr[i];
	name->len = (size_t)(end - name->ptr);
}

static void add_unknown(struct frame_namer *namer, const struct perf_frame *frame)
{
	struct buffer *name = &namer->name;
	struct span module = module_name(frame->module);

	buffer_add_byte(name, '[');
	add_tidy(name, is_unknown(module) ? SPAN("unknown") : module);
	if (namer->options->addrs && frame->printed_address.len)
		buffer_printf(name, " <%.*s>", SPAN_ARG(frame->printed_address));
	else if (namer->options->addrs)
		buffer_printf(name, " <%" PRIx64 ">", frame->address);
	buffer_add_byte(name, ']');
}

static void add_module(struct frame_namer *namer, struct span module)
{
	if (!namer->options->modules || is_unknown(module_name(module)))
		return;
	add_tidy(&namer->name, module_label(module));
	buffer_add_byte(&namer->name, '`');
}

/* Where perf knows no line it prints `[vdso][c38]`, which adds nothing to the frame. */
static void add_source(struct buffer *name, struct span source)
{
	size_t start = name->len;

	span_strip_suffix(&source, " (inlined)");
	buffer_add_byte(name, ':');
	for (source = span_trim(source); source.len; span_split(&source, ']'))
		buffer_add(name, span_split(&source, '['));
	name->len = span_trim_end(buffer_span(name)).len;
	if (name->len == start + 1)
		name->len = start;
}

static enum frame_kind kind_of(const struct perf_options *options, struct span module)
{
	if (options->kernel && (options->compat ? compat_is_kernel : module_is_kernel)(module))
		return FRAME_KERNEL;
	if (options->jit && (options->compat ? compat_is_jit : module_is_jit)(module))
		return FRAME_JIT;
	return FRAME_PLAIN;
}

/* From `tree.c:12`, after which perf may remark on the line. */
static void set_line(struct frame *frame, struct span source)
{
	struct span place = span_trim(span_before(source, span_search(source, " (")));
	size_t colon = span_find_last(place, ':');
	uint64_t line;

	if (colon < place.len && span_to_decimal(span_from(place, colon + 1), &line) && line > 0 &&
	    line <= UINT32_MAX) {
		frame->file = span_before(place, colon);
		frame->line = (unsigned)line;
	}
}

static void add_frame(struct frame_namer *namer, struct frame frame)
{
	struct line_frames frames = { namer->profile, namer->location };

	line_frames_add(&frames, frame);
	namer->location = frames.location;
	namer->name.len = 0;
}

static uint32_t take_location(struct frame_namer *namer)
{
	return line_frames_take(&(struct line_frames){ namer->profile, namer->location });
}

/* Makes namer->name the callee of the frames so far. */
static void end_frame(struct frame_namer *namer, const struct perf_frame *from,
		      enum frame_kind kind, bool innermost)
{
	struct frame frame = { .name = buffer_span(&namer->name), .kind = kind };

	if (!is_unknown(from->module))
		frame.module = module_label(from->module);
	if (innermost && from->source.len)
		set_line(&frame, from->source);
	if (from->call && from->call->line) {
		frame.file = from->call->file;
		frame.line = from->call->line;
		frame.first_line = from->call->first_line;
	}
	frame.mapping = from->mapping;
	frame.address = from->linked_address;
	add_frame(namer, frame);
}

static struct symbol_part take_part(struct span *rest, struct span module, bool java)
{
	bool jit = module_is_jit(module), whole = jit && is_from_v8(*rest);
	struct span name = span_before(*rest, jit && !whole ? name_find_arrow(*rest) : rest->len);

	if (name.len + strlen("->") >= rest->len)
		name = *rest;
	*rest = span_from(*rest, name.len);
	return (struct symbol_part){
		.name = whole ? name : name_without_arguments(name),
		.unknown = is_unknown(name),
		.of_class = java || (jit && span_has(name, ';')),
	};
}

static void add_name(struct frame_namer *namer, struct symbol_part part)
{
	struct buffer java = { 0 };

	if (part.of_class)
		name_add_java(&java, part.name);
	add_tidy(&namer->name, part.of_class ? buffer_span(&java) : part.name);
	buffer_release(&java);
}

static void spell(struct frame_namer *namer, const struct perf_frame *frame, bool java)
{
	struct buffer *name = &namer->name;
	bool compat = namer->options->compat;
	bool names_source = frame->source.len && !frame->source_is_place;
	struct span rest = compat ? compat_symbol(frame->symbol) : span_trim_end(frame->symbol);
	enum frame_kind kind = kind_of(namer->options, frame->module);

	for (bool more = true; more; kind = FRAME_INLINED) {
		struct symbol_part part = compat ? compat_take_part(&rest, java) :
						   take_part(&rest, frame->module, java);

		if (part.unknown) {
			add_unknown(namer, frame);
		} else {
			add_module(namer, frame->module);
			add_name(namer, part);
		}
		more = span_strip_prefix(&rest, "->");
		if (compat)
			kind = compat_mark(name, kind, !more && names_source);
		if (!more && names_source)
			add_source(name, frame->source);
		end_frame(namer, frame, kind, !more);
	}
}

static uint32_t name_afresh(struct frame_namer *namer, const struct perf_frame *frame, bool java)
{
	if (namer->options->compat && !compat_symbol(frame->symbol).len)
		return FRAME_DROPPED;
	namer->location = NO_LOCATION;
	spell(namer, frame, java);
	return take_location(namer);
}

static void add_location(struct buffer *text, const struct inline_call *call)
{
	buffer_add(text, call->file ? span_basename(span_of(call->file)) : SPAN("??"));
	if (call->line)
		buffer_printf(text, ":%u", call->line);
	else
		buffer_add_string(text, ":?");
}

/* The inliner looks past a call, as perf does, and may find other functions there. */
static const struct source_call *find_call(const struct source_calls *calls, const char *function)
{
	for (size_t i = 0; calls && i + 1 < calls->count; i++)
		if (strcmp(calls->items[i].scope->name, function) == 0)
			return &calls->items[i];
	return NULL;
}

static void spell_call(struct frame_namer *namer, struct perf_frame frame,
		       const struct inline_call *call)
{
	struct buffer symbol = { 0 }, source = { 0 };

	if (namer->location != NO_LOCATION)
		frame.call = find_call(frame.calls, call->function);
	frame.symbol = span_of(call->function);
	if (demangle(frame.symbol, &symbol))
		frame.symbol = buffer_span(&symbol);
	if (call->file)
		add_location(&source, call);
	frame.source = buffer_span(&source);
	spell(namer, &frame, false);
	buffer_release(&symbol);
	buffer_release(&source);
}

/* Perl keeps addr2line's words as they are, with the argument list. */
static void spell_call_as_perl(struct frame_namer *namer, const struct inline_call *call)
{
	if (!demangle_with_arguments(span_of(call->function), &namer->name))
		buffer_add_string(&namer->name, call->function);
	if (namer->options->context) {
		buffer_add_byte(&namer->name, ':');
		add_location(&namer->name, call);
	}
	add_frame(namer, (struct frame){ .name = buffer_span(&namer->name) });
}

static bool name_with_inlined(struct frame_namer *namer, const struct perf_frame *frame,
			      uint32_t *id)
{
	struct inline_calls calls = { 0 };
	bool found = inliner_expand(namer->inliner, frame, &calls);

	namer->location = NO_LOCATION;
	while (calls.count-- > 0) {
		if (namer->options->compat)
			spell_call_as_perl(namer, &calls.items[calls.count]);
		else
			spell_call(namer, *frame, &calls.items[calls.count]);
	}
	if (found)
		*id = take_location(namer);
	free(calls.items);
	return found;
}

uint32_t frames_name(struct frame_namer *namer, const struct perf_frame *frame, bool java)
{
	uint32_t id;

	if (namer->inliner && !frame->expanded && name_with_inlined(namer, frame, &id))
		return id;
	if (frame->call || frame->mapping)
		return name_afresh(namer, frame, java);

	/* Code that a JIT keeps moving shows ever new offsets, but few symbols. */
	struct fingerprint key = fingerprint_join(fingerprint_of(frame->symbol),
						  fingerprint_of(frame->module));

	if (frame->source.len)
		key = fingerprint_join(key, fingerprint_with(fingerprint_of(frame->source), 1));
	if (namer->options->addrs && is_unknown(frame->symbol))
		key = fingerprint_join(
			key, fingerprint_with(fingerprint_of(frame->printed_address.len ?
								     frame->printed_address :
								     DICT_KEY(frame->address)),
					      2));
	key = fingerprint_with(key, java);
	if (!memo_get(&namer->known, key, &id)) {
		id = name_afresh(namer, frame, java);
		memo_put(&namer->known, key, id);
	}
	return id;
}

void frames_add_comm(struct buffer *name, struct span comm)
{
	size_t start = name->len;

	buffer_add(name, comm.len ? comm : SPAN("[unknown]"));
	for (size_t i = start; i < name->len; i++)
		if (is_blank(name->ptr[i]) || name->ptr[i] == '\n')
			name->ptr[i] = '_';
}

void frames_release(struct frame_namer *namer)
{
	memo_release(&namer->known);
	buffer_release(&namer->name);
}
