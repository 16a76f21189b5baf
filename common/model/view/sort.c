/* Sorted stacks share most of their frames, so a plain sort would compare those over and over.
 * This merge sort carries along how many each stack shares with the one before it. That settles
 * most comparisons without touching a stack, and starts the others where the stacks can differ. */
#include "common/model/view/sort.h"

#include "common/base/alloc.h"
#include "common/base/workers.h"

#define STACKS_PER_THREAD 4096 /* Fewer are not worth starting one for. */
#define ENDING_SIZE (2 * WEIGHT_TEXT_SIZE)

struct item {
	struct stack *stack;
	size_t common; /* The leading frames that the previous item has too, leaves aside. */
};

struct sorter {
	const struct view *view;
	const struct span *spellings;
	const uint32_t *ranks; /* By location. NULL to go by the bytes of the folded text. */
	bool with_counts;
	struct item *items, *spare;
	size_t piece; /* The length of the pieces that are sorted, or being sorted. */
	size_t parts; /* Into which each merge of two pieces is cut, to keep all threads busy. */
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
	for (int column = !sorter->view->differential; column < 2; column++) {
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

static int compare_text_at(const struct sorter *sorter, const struct stack *a,
			   const struct stack *b, size_t frame)
{
	struct span name_a = sorter->spellings[a->frames[frame]];
	struct span name_b = sorter->spellings[b->frames[frame]];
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

static inline int compare_at(const struct sorter *sorter, const struct stack *a,
			     const struct stack *b, size_t frame)
{
	if (!sorter->ranks)
		return compare_text_at(sorter, a, b, frame);

	int order = ORDER(sorter->ranks[a->frames[frame]], sorter->ranks[b->frames[frame]]);

	return order ? order : ORDER(a->depth, b->depth);
}

/* How far two stacks agree, up to `limit`, given that they do before `frame`. */
static size_t agreement(const struct stack *a, const struct stack *b, size_t frame, size_t limit)
{
	while (frame < limit && a->frames[frame] == b->frames[frame])
		frame++;
	return frame;
}

/* Fetches what a comparison will soon read of a stack. */
static inline __attribute__((always_inline)) void prefetch_after(const struct item *item,
								 const struct item *end)
{
	if (end - item <= 2)
		return;
	__builtin_prefetch(&item[2].stack->depth);
	__builtin_prefetch(&item[2].stack->frames[item[2].common]);
}

/* Whether `a` may stand before `b`. Raises *common to all the callers that they share. */
static inline bool in_order(const struct sorter *sorter, const struct stack *a,
			    const struct stack *b, size_t *common)
{
	*common = agreement(a, b, *common, lesser(a->depth, b->depth) - 1);
	return compare_at(sorter, a, b, *common) <= 0;
}

/* Items in order. */
struct range {
	struct item *start, *end;
};

/* Both heads' `common` always refers to the last item put out, so the head that has more in common
 * with it is the smaller. */
static void merge(const struct sorter *sorter, struct range first, struct range second,
		  struct item *to)
{
	struct item *a = first.start, *a_end = first.end, *b = second.start, *b_end = second.end;

	while (a < a_end && b < b_end) {
		if (a->common != b->common) {
			*to++ = a->common > b->common ? *a++ : *b++;
			continue;
		}
		prefetch_after(a, a_end);
		prefetch_after(b, b_end);

		size_t frame = a->common;

		if (in_order(sorter, a->stack, b->stack, &frame)) {
			b->common = frame;
			*to++ = *a++;
		} else {
			a->common = frame;
			*to++ = *b++;
		}
	}
	to = mempcpy(to, a, (size_t)(a_end - a) * sizeof(*a));
	memcpy(to, b, (size_t)(b_end - b) * sizeof(*b));
}

/* Sorts the items of `count` stretches, each of which is in order and begins at its `starts`. Both
 * arrays hold them at first, and `to` the result. Depth first, so that stacks stay in the cache. */
static void sort_into(const struct sorter *sorter, struct item *from, const size_t *starts,
		      size_t count, struct item *to)
{
	size_t half = count / 2;

	if (count < 2)
		return;
	sort_into(sorter, to, starts, half, from);
	sort_into(sorter, to, starts + half, count - half, from);
	merge(sorter, (struct range){ from + starts[0], from + starts[half] },
	      (struct range){ from + starts[half], from + starts[count] }, to + starts[0]);
}

/* A folded file is mostly in order already, so the sort starts from the stretches that are. */
static void sort_piece(void *context, size_t index)
{
	const struct sorter *sorter = context;
	struct stack **stacks = sorter->view->stacks;
	size_t first = index * sorter->piece,
	       end = lesser(first + sorter->piece, sorter->view->count);
	size_t *starts = alloc_resize(NULL, end - first + 1, sizeof(*starts)), stretches = 0;

	for (size_t i = first; i < end; i++) {
		struct item item = { stacks[i], 0 };

		if (i == first || !in_order(sorter, stacks[i - 1], stacks[i], &item.common)) {
			starts[stretches++] = i;
			item.common = 0;
		}
		sorter->items[i] = sorter->spare[i] = item;
	}
	starts[stretches] = end;
	sort_into(sorter, sorter->spare, starts, stretches, sorter->items);
	free(starts);
}

/* Where a part of the merge of `a` and `b` starts in each. Ties go to `a`. */
static void find_part(const struct sorter *sorter, struct range a, struct range b, size_t part,
		      struct item *starts[2])
{
	starts[0] = a.start + (size_t)(a.end - a.start) * part / sorter->parts;
	if (part == sorter->parts)
		b.start = b.end;
	while (part && b.start < b.end) {
		struct item *middle = b.start + (b.end - b.start) / 2;

		if (in_order(sorter, starts[0]->stack, middle->stack, &(size_t){ 0 }))
			b.end = middle;
		else
			b.start = middle + 1;
	}
	starts[1] = b.start;
}

static void merge_part(void *context, size_t index)
{
	const struct sorter *sorter = context;
	size_t start = index / sorter->parts * 2 * sorter->piece, count = sorter->view->count;
	struct item *middle = sorter->items + lesser(start + sorter->piece, count);
	struct range pieces[2] = { { sorter->items + start, middle },
				   { middle,
				     sorter->items + lesser(start + 2 * sorter->piece, count) } };
	struct item *heads[2], *ends[2];

	find_part(sorter, pieces[0], pieces[1], index % sorter->parts, heads);
	find_part(sorter, pieces[0], pieces[1], index % sorter->parts + 1, ends);
	/* The item before this part is one of those before the heads: the one that shares more. */
	for (int side = 0; side < 2; side++) {
		size_t common = 0;

		if (heads[side] == ends[side] || heads[!side] == pieces[!side].start)
			continue;
		in_order(sorter, heads[!side][-1].stack, heads[side]->stack, &common);
		if (common > heads[side]->common)
			heads[side]->common = common;
	}
	merge(sorter, (struct range){ heads[0], ends[0] }, (struct range){ heads[1], ends[1] },
	      sorter->spare + (heads[0] - sorter->items) + (heads[1] - middle));
}

static size_t divide_up(size_t count, size_t size)
{
	return (count + size - 1) / size;
}

static void sort_items(struct sorter *sorter, unsigned threads)
{
	size_t count = sorter->view->count;

	threads = (unsigned)lesser(threads, divide_up(count, STACKS_PER_THREAD));
	sorter->piece = threads > 1 ? divide_up(count, threads) : count;
	workers_run(threads, divide_up(count, sorter->piece), sort_piece, sorter);
	for (; sorter->piece < count; sorter->piece *= 2) {
		struct item *merged = sorter->spare;
		size_t merges = divide_up(count, 2 * sorter->piece);

		sorter->parts = divide_up(threads, merges);
		workers_run(threads, merges * sorter->parts, merge_part, sorter);
		sorter->spare = sorter->items;
		sorter->items = merged;
	}
}

/* Puts a stack after those that are in place. `common` of its frames are known to be shared. */
static void place(struct view *view, struct stack *stack, size_t common, bool merging)
{
	struct stack *previous = view->count ? view->stacks[view->count - 1] : NULL;

	if (previous)
		common = agreement(previous, stack, common, lesser(previous->depth, stack->depth));
	if (previous && merging && common == stack->depth && common == previous->depth) {
		previous->weight = weight_add(previous->weight, stack->weight);
		previous->before = weight_add(previous->before, stack->before);
		return;
	}
	stack->shared = (uint32_t)common;
	view->stacks[view->count++] = stack;
}

static int by_location(const void *left, const void *right, void *table)
{
	return locations_compare(table, *(const uint32_t *)left, *(const uint32_t *)right);
}

static void order_locations(const struct view *view, struct path *locations)
{
	if (locations->depth)
		qsort_r(locations->frames, locations->depth, sizeof(*locations->frames),
			by_location, &view->profile->locations);
}

struct path view_rank_locations(const struct view *view)
{
	bool *is_used = alloc_zeroed(view_locations(view), sizeof(*is_used));
	struct path used = { 0 };

	for (size_t i = 0; i < view->count; i++) {
		const struct stack *stack = view->stacks[i];

		view_prefetch(view, i);
		for (size_t frame = stack->shared; frame < stack->depth; frame++)
			is_used[stack->frames[frame]] = true;
	}
	for (uint32_t id = 0; id < view_locations(view); id++)
		if (is_used[id])
			path_push(&used, id);
	order_locations(view, &used);
	free(is_used);
	return used;
}

/* Of all locations, since to find those in use would take longer. */
static uint32_t *ranks_by_location(const struct view *view)
{
	uint32_t *ranks = alloc_resize(NULL, view_locations(view), sizeof(*ranks));
	struct path all = { 0 };

	for (uint32_t id = 0; id < view_locations(view); id++)
		path_push(&all, id);
	order_locations(view, &all);
	for (uint32_t rank = 0; rank < all.depth; rank++)
		ranks[all.frames[rank]] = rank;
	path_release(&all);
	return ranks;
}

void view_sort(struct view *view, enum stack_order order, unsigned threads)
{
	bool merges = order < ORDER_BY_ARRIVAL_UNMERGED;
	size_t count = view->count;

	if (merges)
		view->samples.count = 0;
	if (count == 0 || order == ORDER_BY_ARRIVAL || order == ORDER_BY_ARRIVAL_UNMERGED) {
		view->count = 0;
		for (size_t i = 0; i < count; i++)
			place(view, view->stacks[i], 0, merges);
		return;
	}

	uint32_t *ranks = order == ORDER_BY_LOCATIONS ? ranks_by_location(view) : NULL;
	struct sorter sorter = {
		.view = view,
		.spellings = view->profile->locations.spellings,
		.ranks = ranks,
		.with_counts = order == ORDER_BY_LINE,
		.items = alloc_resize(NULL, count, sizeof(struct item)),
		.spare = alloc_resize(NULL, count, sizeof(struct item)),
	};

	sort_items(&sorter, workers_count(threads));
	view->count = 0;
	for (size_t i = 0; i < count; i++) {
		const struct item *soon = &sorter.items[lesser(i + 12, count - 1)];
		const struct item *after = &sorter.items[lesser(i + 13, count - 1)];

		__builtin_prefetch(&soon->stack->depth);
		__builtin_prefetch(&soon->stack->frames[soon->common]);
		__builtin_prefetch(&soon->stack->frames[after->common]);
		place(view, sorter.items[i].stack, sorter.items[i].common, merges);
	}
	free(ranks);
	free(sorter.items);
	free(sorter.spare);
}
