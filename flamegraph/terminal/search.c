#include "flamegraph/terminal/search.h"

#include "common/cli/pattern.h"
#include "flamegraph/label.h"

#define ELLIPSIS "…"

/* One way to read what the user typed. */
struct reading {
	struct span text;
	bool is_literal, ignores_case;
	bool has_marks; /* Marks are not shown, so they count only where the text spells one. */
	bool is_anchored; /* To the ends of the whole name, which a short label has lost. */
};

static void start(struct search *search, const struct view *view, struct span text)
{
	search_clear(search);
	buffer_add(&search->text, text);
	search->matches = alloc_zeroed(view_locations(view), sizeof(bool));
}

static void weigh(struct search *search, const struct view *view)
{
	for (size_t i = 0; i < view->count; i++) {
		const struct stack *stack = view->stacks[i];
		size_t at = 0;

		while (at < stack->depth && !search->matches[stack->frames[at]])
			at++;
		search->weight += at < stack->depth ? stack->weight : 0;
	}
}

/* Marks such as _[k] may follow each other, as on a kernel frame that is off the CPU. */
static struct span without_marks(struct span name)
{
	while (frame_strip_mark(&name))
		continue;
	return name;
}

/* This and try_pattern() return whether any name is found. */
static bool try_whole_name(struct search *search, const struct view *view, struct span text)
{
	bool any = false;

	for (uint32_t id = 0; id < view_locations(view); id++) {
		struct span name = profile_title(view->profile, id);

		search->matches[id] = name.len && (span_equal(name, text) ||
						   span_equal(without_marks(name), text));
		any |= search->matches[id];
	}
	return any;
}

/* A pattern that is bad, or takes too long, leaves an error. */
static bool try_pattern(struct search *search, const struct view *view, struct reading how,
			struct error *error)
{
	struct buffer source = { 0 }, room = { 0 };
	bool any = false, ok;

	buffer_printf(&source, "%s%s%.*s", how.ignores_case ? "(?i)" : "",
		      how.is_literal ? "\\Q" : "", SPAN_ARG(how.text));

	struct pattern *pattern = pattern_compile(buffer_span(&source), error);

	ok = pattern;
	for (uint32_t id = 0; ok && id < view_locations(view); id++) {
		struct span name = profile_title(view->profile, id), bare = without_marks(name);
		bool *found = &search->matches[id];

		ok = !name.len || pattern_match(pattern, how.has_marks ? name : bare, found, error);
		if (ok && !*found && !how.is_anchored) {
			struct span label = label_shorten(bare, &room).scoped;

			ok = !label.len || pattern_match(pattern, label, found, error);
		}
		any |= *found;
	}
	pattern_free(pattern);
	buffer_release(&source);
	buffer_release(&room);
	return ok && any;
}

static struct span without_ellipses(struct span text)
{
	size_t length = strlen(ELLIPSIS);

	if (text.len > length && span_starts(text, ELLIPSIS))
		text = span_from(text, length);
	if (text.len > length && span_ends(text, ELLIPSIS))
		text.len -= length;
	return text;
}

static bool has_capital(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] >= 'A' && text.ptr[i] <= 'Z')
			return true;
	return false;
}

bool search_for_text(struct search *search, const struct view *view, struct span text,
		     struct error *error)
{
	struct reading as_pattern = {
		.text = text,
		.ignores_case = !has_capital(text),
		.has_marks = span_contains(text, "_\\["),
		.is_anchored = span_contains(text, "^") || span_contains(text, "$"),
	};
	struct reading as_part = {
		.text = without_ellipses(text),
		.is_literal = true,
		.ignores_case = as_pattern.ignores_case,
		.has_marks = span_contains(text, "_["),
	};

	start(search, view, text);
	error_set(error, "no name matches '%.*s'", SPAN_ARG(text));
	if (try_whole_name(search, view, text) || try_whole_name(search, view, span_trim(text)) ||
	    try_pattern(search, view, as_pattern, error) ||
	    try_pattern(search, view, as_part, error)) {
		weigh(search, view);
		return true;
	}
	search_clear(search);
	return false;
}

void search_for_name(struct search *search, const struct view *view, uint32_t name)
{
	start(search, view, profile_title(view->profile, name));
	search->matches[name] = true;
	weigh(search, view);
}

void search_clear(struct search *search)
{
	buffer_release(&search->text);
	free(search->matches);
	*search = (struct search){ 0 };
}

static bool comes_before(const struct node *nodes, uint32_t a, uint32_t b, int direction)
{
	if (nodes[a].after == nodes[b].after)
		return direction > 0 ? a < b : a > b;
	return (nodes[a].after > nodes[b].after) == (direction > 0);
}

uint32_t search_next(const struct search *search, const struct tree *tree, uint32_t from,
		     int direction)
{
	const struct node *nodes = tree->nodes;
	uint32_t first = TREE_NONE, next = TREE_NONE;

	for (uint32_t id = 1; id < tree->count; id++) {
		if (!search_finds(search, nodes[id].name))
			continue;
		if (first == TREE_NONE || comes_before(nodes, id, first, direction))
			first = id;
		if (comes_before(nodes, from, id, direction) &&
		    (next == TREE_NONE || comes_before(nodes, id, next, direction)))
			next = id;
	}
	return next != TREE_NONE && search_finds(search, nodes[from].name) ? next : first;
}
