#include "formats/perf/compat.h"

#include "formats/perf/naming/module.h"

bool compat_is_kernel(struct span module)
{
	return (span_starts(module, "[") || span_ends(module, "vmlinux")) &&
	       !span_contains(module, "unknown");
}

bool compat_is_jit(struct span module)
{
	return span_contains(module, "/tmp/perf-") && module_is_perf_map(module);
}

struct span compat_symbol(struct span symbol)
{
	if (!symbol.len)
		return SPAN("[unknown]");
	while (span_strip_suffix(&symbol, "->"))
		;
	return span_starts(symbol, "(") ? SPAN("") : symbol;
}

/* Perl cuts at the first '(' of any kind, unless the name looks like a Go method's. */
static struct span without_arguments(struct span part)
{
	size_t receiver = span_search(part, ".(");

	if (receiver < part.len && span_contains(span_from(part, receiver + 2), ")."))
		return part;

	size_t at = span_find(part, '(');

	while (span_starts(span_from(part, at), "(anonymous namespace)"))
		at += 1 + span_find(span_from(part, at + 1), '(');
	return span_before(part, at);
}

struct symbol_part compat_take_part(struct span *rest, bool java)
{
	struct span name = span_before(*rest, span_search(*rest, "->"));

	*rest = span_from(*rest, name.len);
	return (struct symbol_part){ without_arguments(name), span_is(name, "[unknown]"), java };
}

/* Perl marks a kernel frame even if it has the mark already, and puts a source after any mark. */
enum frame_kind compat_mark(struct buffer *name, enum frame_kind kind, bool source_follows)
{
	const char *mark = kind == FRAME_KERNEL ? "_[k]" : kind == FRAME_JIT ? "_[j]" : "_[i]";

	if (kind == FRAME_KERNEL ||
	    (kind != FRAME_PLAIN && source_follows && !span_contains(buffer_span(name), mark)))
		buffer_add_string(name, mark);
	return source_follows ? FRAME_PLAIN : kind;
}

/* Perl finds the event and the period only between a time and the end of the line. */
bool compat_hides_event(const struct perf_sample *sample)
{
	return sample->has_chain &&
	       (!sample->has_time || !sample->event.len || sample->text.len || sample->layout);
}

uint64_t compat_period(const struct perf_sample *sample)
{
	return sample->period && !compat_hides_event(sample) ? sample->period : 1;
}

/* Perl takes a tid of 0 for none, and then the pid for the tid. */
void compat_shift_ids(int64_t *pid, int64_t *tid)
{
	if (*tid == 0 && *pid != SAMPLE_NO_ID) {
		*tid = *pid;
		*pid = SAMPLE_NO_ID;
	}
}
