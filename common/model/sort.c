/* Sorted stacks share most of their frames, so a plain sort would compare those over and over.
 * This merge sort carries along how many each stack shares with the one before it. That settles
 * most comparisons without touching a stack, and starts the others where the stacks can differ. */
#include "common/model/sort.h"

#include <sys/param.h>

#include "common/base/alloc.h"
#include "common/base/workers.h"

#define STACKS_PER_THREAD 4096 /* Fewer are not worth starting one for. */
#define ENDING_SIZE (2 * WEIGHT_TEXT_SIZE)

struct item {
	struct stack *stack;
	uint32_t common; /* The leading `frame;` pieces that the previous item has too. */

	/* The name after those, which settles most ties without a look at the stack. */
	uint32_t name_len;
	const char *name;
};

struct sorter {
	const struct profile *profile;
	bool with_counts;
	struct item *items, *spare;
	size_t run; /* The length of the runs that are sorted, or being sorted. */
};

/* What follows a frame's name in the text that is sorted. */
static struct span ending(const struct sorter *sorter, const struct stack *stack, size_t frame,
			  char text[ENDING_SIZE])
{
	char digits[WEIGHT_TEXT_SIZE], *end = text;

	if (frame + 1 < stack->depth)
		return SPAN(";");
	if (!sorter->with_counts)
		return SPAN("");
	for (int column = !sorter->profile->differential; column < 2; column++) {
		struct span count = weight_format(column ? stack->weight : stack->before, digits);

		*end++ = ' ';
		end = mempcpy(end, count.ptr, count.len);
	}
	return (struct span){ text, (size_t)(end - text) };
}

/* Compares `a` with `b` and `b_more` put together. */
static int compare_with_joined(struct span a, struct span b, struct span b_more)
{
	if (a.len < b.len)
		return span_compare(a, b);

	int order = span_compare(span_before(a, b.len), b);

	return order ? order : span_compare(span_from(a, b.len), b_more);
}

static int compare_at(const struct sorter *sorter, const struct stack *a, const struct stack *b,
		      size_t frame)
{
	struct span name_a = profile_text(sorter->profile, a->frames[frame]);
	struct span name_b = profile_text(sorter->profile, b->frames[frame]);
	size_t len = name_a.len < name_b.len ? name_a.len : name_b.len;
	int order = name_a.ptr == name_b.ptr ? 0 : memcmp(name_a.ptr, name_b.ptr, len);

	if (order)
		return order;

	/* One name starts the other, so what follows it decides: `f;g` comes after `f.cold`. */
	char text_a[ENDING_SIZE], text_b[ENDING_SIZE];
	struct span end_a = ending(sorter, a, frame, text_a);
	struct span end_b = ending(sorter, b, frame, text_b);

	if (name_a.len == len)
		return compare_with_joined(end_a, span_from(name_b, len), end_b);
	return -compare_with_joined(end_b, span_from(name_a, len), end_a);
}

/* How far two stacks agree, up to `limit`, given that they do before `frame`. */
static size_t agreement(const struct stack *a, const struct stack *b, size_t frame, size_t limit)
{
	while (frame < limit && a->frames[frame] == b->frames[frame])
		frame++;
	return frame;
}

static struct item item_of(const struct sorter *sorter, struct stack *stack, size_t common)
{
	struct span name = profile_text(sorter->profile, stack->frames[common]);

	return (struct item){ stack, (uint32_t)common, (uint32_t)name.len, name.ptr };
}

/* Fetches what a comparison will soon read. */
static inline __attribute__((always_inline)) void prefetch_after(const struct item *item,
								 const struct item *end)
{
	if (end - item <= 2)
		return;
	__builtin_prefetch(item[2].name);
	__builtin_prefetch(&item[2].stack->depth);
	__builtin_prefetch(&item[2].stack->frames[item[2].common]);
}

/* For two items with the same `common`. The later one's comes to refer to the earlier. */
static bool comes_first(const struct sorter *sorter, struct item *a, struct item *b)
{
	int order = a->name == b->name ? 0 :
					 memcmp(a->name, b->name, MIN(a->name_len, b->name_len));

	if (order)
		return order < 0;

	size_t inner = MIN(a->stack->depth, b->stack->depth) - 1;
	size_t frame = agreement(a->stack, b->stack, a->common, inner);
	struct item *later = compare_at(sorter, a->stack, b->stack, frame) <= 0 ? b : a;

	*later = item_of(sorter, later->stack, frame);
	return later == b;
}

/* Merges from[0..middle) with from[middle..count). Both heads' `common` always refers to the
 * last item put out, so the head that has more in common with it is the smaller. */
static void merge(const struct sorter *sorter, struct item *from, size_t middle, size_t count,
		  struct item *to)
{
	struct item *a = from, *a_end = from + middle, *b = a_end, *b_end = from + count;

	while (a < a_end && b < b_end) {
		if (a->common != b->common) {
			*to++ = a->common > b->common ? *a++ : *b++;
			continue;
		}
		prefetch_after(a, a_end);
		prefetch_after(b, b_end);
		*to++ = *(comes_first(sorter, a, b) ? a++ : b++);
	}
	to = mempcpy(to, a, (size_t)(a_end - a) * sizeof(*a));
	memcpy(to, b, (size_t)(b_end - b) * sizeof(*b));
}

/* Both arrays start with the same items; `to` ends with them sorted. Depth first, so that the
 * stacks of a small run stay in the cache. */
static void sort_into(const struct sorter *sorter, struct item *from, size_t count, struct item *to)
{
	size_t middle = count / 2;

	if (count < 2)
		return;
	sort_into(sorter, to, middle, from);
	sort_into(sorter, to + middle, count - middle, from + middle);
	merge(sorter, from, middle, count, to);
}

static void sort_run(void *context, size_t index)
{
	const struct sorter *sorter = context;
	size_t start = index * sorter->run;
	size_t count = MIN(sorter->run, sorter->profile->count - start);

	for (size_t i = start; i < start + count; i++)
		sorter->items[i] = sorter->spare[i] = item_of(sorter, sorter->profile->stacks[i],
							      0);
	sort_into(sorter, sorter->spare + start, count, sorter->items + start);
}

static void merge_two_runs(void *context, size_t index)
{
	const struct sorter *sorter = context;
	size_t start = index * 2 * sorter->run;
	size_t count = MIN(2 * sorter->run, sorter->profile->count - start);

	merge(sorter, sorter->items + start, MIN(sorter->run, count), count, sorter->spare + start);
}

static size_t divide_up(size_t count, size_t size)
{
	return (count + size - 1) / size;
}

static void sort_items(struct sorter *sorter, unsigned threads)
{
	size_t count = sorter->profile->count;

	sorter->run = divide_up(count, MIN(threads, divide_up(count, STACKS_PER_THREAD)));
	workers_run(threads, divide_up(count, sorter->run), sort_run, sorter);
	for (; sorter->run < count; sorter->run *= 2) {
		struct item *merged = sorter->spare;

		workers_run(threads, divide_up(count, 2 * sorter->run), merge_two_runs, sorter);
		sorter->spare = sorter->items;
		sorter->items = merged;
	}
}

/* Puts a stack after those that are in place. `common` of its frames are known to be shared. */
static void place(struct profile *profile, struct stack *stack, size_t common, bool merging)
{
	struct stack *previous = profile->count ? profile->stacks[profile->count - 1] : NULL;

	if (previous)
		common = agreement(previous, stack, common, MIN(previous->depth, stack->depth));
	if (previous && merging && common == stack->depth && common == previous->depth) {
		previous->weight = weight_add(previous->weight, stack->weight);
		previous->before = weight_add(previous->before, stack->before);
		return;
	}
	stack->shared = (uint32_t)common;
	profile->stacks[profile->count++] = stack;
}

void profile_sort(struct profile *profile, enum profile_order order, unsigned threads)
{
	size_t count = profile->count;

	if (count == 0 || order == PROFILE_BY_ARRIVAL || order == PROFILE_BY_ARRIVAL_UNMERGED) {
		profile->count = 0;
		for (size_t i = 0; i < count; i++)
			place(profile, profile->stacks[i], 0, order == PROFILE_BY_ARRIVAL);
		return;
	}

	struct sorter sorter = {
		.profile = profile,
		.with_counts = order == PROFILE_BY_LINE,
		.items = alloc_resize(NULL, count, sizeof(struct item)),
		.spare = alloc_resize(NULL, count, sizeof(struct item)),
	};

	sort_items(&sorter, workers_count(threads));
	profile->count = 0;
	for (size_t i = 0; i < count; i++) {
		const struct item *soon = &sorter.items[MIN(i + 8, count - 1)];

		__builtin_prefetch(&soon->stack->depth);
		__builtin_prefetch(&soon->stack->frames[soon->common]);
		place(profile, sorter.items[i].stack, sorter.items[i].common, true);
	}
	free(sorter.items);
	free(sorter.spare);
}
