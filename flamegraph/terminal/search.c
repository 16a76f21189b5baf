#include "flamegraph/terminal/search.h"

#include "common/cli/pattern.h"

static void start(struct search *search, const struct profile *profile, struct span text)
{
	search_clear(search);
	buffer_add(&search->text, text);
	search->matches = alloc_zeroed(profile->names.count, sizeof(bool));
}

static void weigh(struct search *search, const struct profile *profile)
{
	for (size_t i = 0; i < profile->count; i++) {
		const struct stack *stack = profile->stacks[i];
		size_t at = 0;

		while (at < stack->depth && !search->matches[stack->frames[at]])
			at++;
		search->weight += at < stack->depth ? stack->weight : 0;
	}
}

/* Returns whether any name matches. One that fails leaves an error. */
static bool try_pattern(struct search *search, const struct profile *profile, const char *prefix,
			struct error *error)
{
	struct buffer source = { 0 };
	bool any = false, ok;

	buffer_printf(&source, "%s%s", prefix, buffer_string(&search->text));

	struct pattern *pattern = pattern_compile(buffer_span(&source), error);

	ok = pattern;
	for (uint32_t name = 0; ok && name < profile->names.count; name++) {
		struct span text = profile_text(profile, name);

		ok = !text.len || pattern_match(pattern, text, &search->matches[name], error);
		any |= search->matches[name];
	}
	pattern_free(pattern);
	buffer_release(&source);
	return ok && any;
}

static bool has_capital(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] >= 'A' && text.ptr[i] <= 'Z')
			return true;
	return false;
}

bool search_for_text(struct search *search, const struct profile *profile, struct span text,
		     struct error *error)
{
	bool exact = has_capital(text);

	start(search, profile, text);
	error_set(error, "no name matches '%.*s'", SPAN_ARG(text));
	if (try_pattern(search, profile, exact ? "\\Q" : "(?i)\\Q", error) ||
	    try_pattern(search, profile, exact ? "" : "(?i)", error)) {
		weigh(search, profile);
		return true;
	}
	search_clear(search);
	return false;
}

void search_for_name(struct search *search, const struct profile *profile, uint32_t name)
{
	start(search, profile, profile_text(profile, name));
	search->matches[name] = true;
	weigh(search, profile);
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
