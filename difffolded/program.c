#include "difffolded/program.h"

struct sums {
	weight_t before, after;
};

static bool outweighs(const struct view *view, uint32_t a, weight_t a_weight, uint32_t b,
		      weight_t b_weight)
{
	if (a_weight != b_weight)
		return a_weight > b_weight;
	return a_weight && span_compare(profile_spelling(view->profile, a),
					profile_spelling(view->profile, b)) < 0;
}

/* Fills in the heaviest roots that one side lacks, and returns their weights. */
static struct sums find_lone_roots(const struct view *view, struct renaming *roots)
{
	struct sums *sums = alloc_zeroed(view_locations(view), sizeof(*sums)), most = { 0 };

	for (size_t i = 0; i < view->count; i++) {
		sums[view->stacks[i]->frames[0]].before += view->stacks[i]->before;
		sums[view->stacks[i]->frames[0]].after += view->stacks[i]->weight;
	}
	*roots = (struct renaming){ 0 };
	for (uint32_t id = 0; id < view_locations(view); id++) {
		if (!sums[id].after &&
		    outweighs(view, id, sums[id].before, roots->before, most.before)) {
			roots->before = id;
			most.before = sums[id].before;
		}
		if (!sums[id].before &&
		    outweighs(view, id, sums[id].after, roots->after, most.after)) {
			roots->after = id;
			most.after = sums[id].after;
		}
	}
	free(sums);
	return most;
}

/* The weight under each root whose first callee, or else whose leaf, the other root has too. */
static struct sums weigh_common_work(const struct view *view, struct renaming roots, bool at_leaf)
{
	struct sums *sums = alloc_zeroed(view_locations(view), sizeof(*sums)), common = { 0 };

	for (size_t i = 0; i < view->count; i++) {
		const struct stack *stack = view->stacks[i];

		if (stack->depth > 1 &&
		    (stack->frames[0] == roots.before || stack->frames[0] == roots.after)) {
			struct sums *sum = &sums[stack->frames[at_leaf ? stack->depth - 1 : 1]];

			sum->before += stack->before;
			sum->after += stack->weight;
		}
	}
	for (uint32_t id = 0; id < view_locations(view); id++) {
		common.before += sums[id].after ? sums[id].before : 0;
		common.after += sums[id].before ? sums[id].after : 0;
	}
	free(sums);
	return common;
}

bool program_find_renaming(const struct view *view, struct renaming *renaming)
{
	struct sums lone = find_lone_roots(view, renaming);

	/* Either end of the stacks may bear the program's name too, so one of them is enough. */
	for (int at_leaf = 0; at_leaf <= 1 && lone.before && lone.after; at_leaf++) {
		struct sums common = weigh_common_work(view, *renaming, at_leaf);

		if (common.before > lone.before / 2 && common.after > lone.after / 2)
			return true;
	}
	return false;
}

/* Renames the program where a frame has it as its module: [old] or old`f. */
static uint32_t with_file_renamed(struct view *view, uint32_t id, struct renaming renaming)
{
	struct span old = profile_spelling(view->profile, renaming.before),
		    text = profile_spelling(view->profile, id);
	bool bracketed = span_strip_prefix(&text, "[");
	struct buffer renamed = { 0 };

	if (text.len <= old.len || !span_equal(span_before(text, old.len), old) ||
	    text.ptr[old.len] != (bracketed ? ']' : '`'))
		return id;
	buffer_add_string(&renamed, bracketed ? "[" : "");
	buffer_add(&renamed, profile_spelling(view->profile, renaming.after));
	buffer_add(&renamed, span_from(text, old.len));
	id = profile_name(view->profile, buffer_span(&renamed));
	buffer_release(&renamed);
	return id;
}

void program_rename(struct view *view, struct renaming renaming)
{
	size_t count = view_locations(view);
	uint32_t *ids = alloc_resize(NULL, count, sizeof(*ids));

	for (uint32_t id = 0; id < count; id++)
		ids[id] = with_file_renamed(view, id, renaming);
	for (size_t i = 0; i < view->count; i++) {
		struct stack *stack = view->stacks[i];

		if (stack->frames[0] != renaming.before)
			continue;
		stack->frames[0] = renaming.after;
		for (size_t frame = 1; frame < stack->depth; frame++)
			stack->frames[frame] = ids[stack->frames[frame]];
	}
	free(ids);
}
