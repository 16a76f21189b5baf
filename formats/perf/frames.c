#include "formats/perf/frames.h"

#include "common/model/shaping/demangle.h"
#include "common/model/shaping/name.h"
#include "formats/perf/inline.h"
#include "formats/perf/module.h"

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

	buffer_add_byte(name, '[');
	add_tidy(name, is_unknown(frame->module) ? SPAN("unknown") : module_name(frame->module));
	if (namer->options->addrs) {
		buffer_add_string(name, " <");
		buffer_add(name, frame->address);
		buffer_add_byte(name, '>');
	}
	buffer_add_byte(name, ']');
}

static void add_module(struct frame_namer *namer, struct span module)
{
	if (!namer->options->modules || is_unknown(module))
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
	if (options->kernel &&
	    (options->compat ? module_is_kernel_to_perl : module_is_kernel)(module))
		return FRAME_KERNEL;
	if (options->jit && (options->compat ? module_is_jit_to_perl : module_is_jit)(module))
		return FRAME_JIT;
	return FRAME_PLAIN;
}

/* Makes namer->name a frame of the spelling. */
static void end_frame(struct frame_namer *namer, const struct perf_frame *from,
		      enum frame_kind kind)
{
	struct frame frame = { .name = buffer_span(&namer->name), .kind = kind };

	if (!is_unknown(from->module))
		frame.module = module_label(from->module);
	frame_spell(&namer->spelling, profile_kept_of(namer->profile, frame));
	namer->name.len = 0;
}

static void spell(struct frame_namer *namer, const struct perf_frame *frame, bool java)
{
	struct buffer *name = &namer->name;
	bool jit = module_is_jit(frame->module), whole = jit && is_from_v8(frame->symbol);
	enum frame_kind kind = kind_of(namer->options, frame->module);

	for (struct span rest = span_trim_end(frame->symbol);; kind = FRAME_INLINED) {
		struct span part = span_before(rest,
					       jit && !whole ? name_find_arrow(rest) : rest.len);
		bool last = part.len + strlen("->") >= rest.len;

		if (last)
			part = rest;
		rest = span_from(rest, last ? rest.len : part.len + strlen("->"));
		if (is_unknown(part)) {
			add_unknown(namer, frame);
		} else {
			bool class_name = java || (jit && span_has(part, ';'));

			if (!whole)
				part = name_without_arguments(part);
			add_module(namer, frame->module);
			add_tidy(name, class_name ? name_without_class_mark(part) : part);
		}
		if (last && frame->source.len)
			add_source(name, frame->source);
		end_frame(namer, frame, kind);
		if (last)
			return;
	}
}

/* Perl cuts at the first '(' of any kind, unless the name looks like a Go method's. */
static struct span cut_as_perl(struct span part)
{
	size_t receiver = span_search(part, ".(");

	if (receiver < part.len && span_contains(span_from(part, receiver + 2), ")."))
		return part;

	size_t at = span_find(part, '(');

	while (span_starts(span_from(part, at), "(anonymous namespace)"))
		at += 1 + span_find(span_from(part, at + 1), '(');
	return span_before(part, at);
}

/* Returns false for a frame that Perl drops. */
static bool spell_as_perl(struct frame_namer *namer, const struct perf_frame *frame, bool java)
{
	struct buffer *name = &namer->name;
	struct span rest = frame->symbol.len ? frame->symbol : SPAN("[unknown]");
	enum frame_kind kind = kind_of(namer->options, frame->module);

	while (span_strip_suffix(&rest, "->"))
		;
	if (rest.len == 0 || span_starts(rest, "("))
		return false;
	for (;; kind = FRAME_INLINED) {
		struct span part = span_before(rest, span_search(rest, "->"));

		rest = span_from(rest, part.len);
		if (span_is(part, "[unknown]")) {
			add_unknown(namer, frame);
		} else {
			part = cut_as_perl(part);
			add_module(namer, frame->module);
			add_tidy(name, java ? name_without_class_mark(part) : part);
		}
		/* Perl marks a kernel frame even if it has the mark already. */
		if (kind == FRAME_KERNEL)
			buffer_add_string(name, "_[k]");
		end_frame(namer, frame, kind);
		if (!span_strip_prefix(&rest, "->"))
			break;
	}
	if (frame->source.len) {
		add_source(name, frame->source);
		buffer_add_replacing(&namer->spelling, buffer_span(name), ';', ':');
	}
	return true;
}

static uint32_t name_afresh(struct frame_namer *namer, const struct perf_frame *frame, bool java)
{
	namer->name.len = namer->spelling.len = 0;
	if (!namer->options->compat)
		spell(namer, frame, java);
	else if (!spell_as_perl(namer, frame, java))
		return FRAME_DROPPED;
	return profile_name(namer->profile, buffer_span(&namer->spelling));
}

static void add_location(struct buffer *text, const struct inline_call *call)
{
	buffer_add(text, call->file ? span_basename(span_of(call->file)) : SPAN("??"));
	if (call->line)
		buffer_printf(text, ":%u", call->line);
	else
		buffer_add_string(text, ":?");
}

static void spell_call(struct frame_namer *namer, struct perf_frame frame,
		       const struct inline_call *call)
{
	struct buffer symbol = { 0 }, source = { 0 };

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
	frame_spell_name(&namer->spelling, buffer_span(&namer->name));
	namer->name.len = 0;
}

static bool name_with_inlined(struct frame_namer *namer, const struct perf_frame *frame,
			      uint32_t *id)
{
	struct inline_calls calls = { 0 };
	bool found = inliner_expand(namer->inliner, frame, &calls);

	namer->name.len = namer->spelling.len = 0;
	while (calls.count-- > 0) {
		if (namer->options->compat)
			spell_call_as_perl(namer, &calls.items[calls.count]);
		else
			spell_call(namer, *frame, &calls.items[calls.count]);
	}
	if (found)
		*id = profile_name(namer->profile, buffer_span(&namer->spelling));
	free(calls.items);
	return found;
}

uint32_t frames_name(struct frame_namer *namer, const struct perf_frame *frame, bool java)
{
	struct perf_frame bare = *frame;
	uint32_t id;

	if (namer->inliner && !frame->expanded && name_with_inlined(namer, frame, &id))
		return id;

	/* Code that a JIT keeps moving shows ever new offsets, but few symbols. */
	bare.symbol = name_without_offset(frame->symbol);

	struct fingerprint key = fingerprint_join(fingerprint_of(bare.symbol),
						  fingerprint_of(bare.module));

	if (bare.source.len)
		key = fingerprint_join(key, fingerprint_with(fingerprint_of(bare.source), 1));
	if (namer->options->addrs && is_unknown(bare.symbol))
		key = fingerprint_join(key, fingerprint_with(fingerprint_of(bare.address), 2));
	key = fingerprint_with(key, java);
	if (!memo_get(&namer->known, key, &id)) {
		id = name_afresh(namer, &bare, java);
		memo_put(&namer->known, key, id);
	}
	return id;
}

void frames_add_comm(struct buffer *name, struct span comm)
{
	size_t start = name->len;

	buffer_add_replacing(name, comm.len ? comm : SPAN("[unknown]"), ';', ':');
	for (size_t i = start; i < name->len; i++)
		if (is_blank(name->ptr[i]) || name->ptr[i] == '\n')
			name->ptr[i] = '_';
}

void frames_release(struct frame_namer *namer)
{
	memo_release(&namer->known);
	buffer_release(&namer->name);
	buffer_release(&namer->spelling);
}
