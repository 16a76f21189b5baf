#include "formats/folded/numbered-names.h"

#include "common/tables/dict.h"
#include "common/tables/hash.h"

/* A pid or an index is a whole number. A weight of 0 after is a stack that has gone. */
static bool could_all_be_names(const struct view *view)
{
	for (size_t i = 0; i < view->count; i++)
		if (view->stacks[i]->before % WEIGHT_ONE || view->stacks[i]->weight == 0)
			return false;
	return true;
}

/* `nginx,` and `pid:` are names with their ends missing. */
static size_t count_dangling(const struct view *view)
{
	size_t dangling = 0;

	for (size_t i = 0; i < view->count; i++) {
		const struct stack *stack = view->stacks[i];
		struct span leaf = profile_title(view->profile, stack->frames[stack->depth - 1]);

		dangling += leaf.len && strchr(",:#=-", leaf.ptr[leaf.len - 1]);
	}
	return dangling;
}

/* difffolded prints each stack once, but `worker 1` and `worker 2` both become `worker`. */
static size_t count_repeated(const struct view *view)
{
	struct intern seen = { 0 };

	for (size_t i = 0; i < view->count; i++) {
		const struct stack *stack = view->stacks[i];
		uint64_t key = hash_bytes(stack->frames, stack->depth * sizeof(stack->frames[0]));

		intern_add(&seen, DICT_KEY(key));
	}

	size_t repeated = view->count - seen.count;

	intern_release(&seen);
	return repeated;
}

bool numbered_names_are_likely(const struct view *view)
{
	return view->count && could_all_be_names(view) &&
	       (count_dangling(view) * 2 > view->count ||
		(!view->profile->in_sequence && count_repeated(view) * 3 >= view->count));
}
