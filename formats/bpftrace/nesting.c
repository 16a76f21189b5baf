#include "formats/bpftrace/nesting.h"

/* Takes off `.name = `, which JSON has without the blanks. */
static bool strip_field(struct span *part)
{
	struct span rest = span_trim_start(*part);

	if (!span_strip_prefix(&rest, ".") || !span_take(&rest, is_word).len)
		return false;
	rest = span_trim_start(rest);
	if (!span_strip_prefix(&rest, "="))
		return false;
	*part = span_trim_start(rest);
	return true;
}

static bool strip_record_opening(struct span *part)
{
	struct span rest = *part;

	if (!span_strip_prefix(&rest, "{") || !strip_field(&rest))
		return false;
	*part = rest;
	return true;
}

/* In JSON, bpftrace 0.23 writes a tuple as an array. */
static bool opens_tuple(char c)
{
	return c == '(' || c == '[';
}

static bool closes_tuple(char c)
{
	return c == ')' || c == ']';
}

static size_t count_of(struct span text, bool (*in_class)(char))
{
	size_t count = 0;

	for (size_t i = 0; i < text.len; i++)
		count += in_class(text.ptr[i]);
	return count;
}

/* The brackets on one line that have no partner there, and so go around a stack. */
struct unpaired {
	size_t closing, opening;
};

static struct unpaired find_unpaired(struct span text)
{
	struct unpaired found = { 0 };

	for (size_t i = 0; i < text.len; i++) {
		if (opens_tuple(text.ptr[i]))
			found.opening++;
		else if (closes_tuple(text.ptr[i]) && found.opening)
			found.opening--;
		else if (closes_tuple(text.ptr[i]))
			found.closing++;
	}
	return found;
}

static struct span without_openings(struct nesting *nesting, struct span part, size_t *tuples)
{
	size_t opened = count_of(part, opens_tuple), closed = count_of(part, closes_tuple);

	if (nesting->records)
		strip_field(&part);
	for (;;) {
		if (strip_record_opening(&part)) {
			nesting->records++;
		} else if (*tuples && opened > closed && part.len && opens_tuple(part.ptr[0])) {
			part = span_from(part, 1);
			nesting->tuples++;
			--*tuples;
			opened--;
		} else {
			return part;
		}
	}
}

static struct span without_closings(struct nesting *nesting, struct span part, size_t *tuples)
{
	for (; part.len; part = span_trim_end(span_before(part, part.len - 1))) {
		char last = part.ptr[part.len - 1];

		if (nesting->records && last == '}') {
			nesting->records--;
		} else if (nesting->tuples && *tuples && closes_tuple(last)) {
			nesting->tuples--;
			--*tuples;
		} else {
			break;
		}
	}
	return part;
}

struct span nesting_flatten(struct nesting *nesting, struct span text, const char *separator,
			    bool stack_follows)
{
	if (!nesting->records && !nesting->tuples && !span_has(text, '{') && !span_has(text, '(') &&
	    !span_has(text, '['))
		return text;

	struct unpaired unpaired = find_unpaired(text);

	if (!stack_follows)
		unpaired.opening = 0;
	nesting->flat.len = 0;
	for (bool more = true; more;) {
		struct span part = span_until(text, separator);
		bool in_tuple = nesting->tuples;

		text = span_from(text, part.len);
		more = span_strip_prefix(&text, separator);
		part = without_openings(nesting, part, &unpaired.opening);
		in_tuple |= nesting->tuples > 0;
		part = without_closings(nesting, part, &unpaired.closing);
		if (in_tuple && span_strip_prefix(&part, "\""))
			span_strip_suffix(&part, "\"");
		buffer_add(&nesting->flat, part);
		buffer_add_string(&nesting->flat, more ? separator : "");
	}
	return buffer_span(&nesting->flat);
}
