#include "flamegraph/html/rows.h"

#include "common/model/tree.h"

#define UNLISTED UINT32_MAX

struct lister {
	struct rows *rows;
	struct profile *profile;
	bool mark_wakers;
	size_t capacity;
	struct path marked;
};

static void add_entry(struct lister *lister, struct stack *stack, bool counts)
{
	struct rows *rows = lister->rows;
	struct entry entry = { .frames = stack->frames, .stack = stack, .counts = counts };

	if (lister->mark_wakers) {
		tree_mark_wakers(lister->profile, stack, &lister->marked);
		size_t size = lister->marked.depth * sizeof(*entry.frames);

		entry.frames = memcpy(arena_alloc(&rows->memory, size), lister->marked.frames,
				      size);
		entry.depth = (uint32_t)lister->marked.depth;
	} else {
		entry.depth = (uint32_t)tree_named_depth(lister->profile, stack);
	}
	stack->shared = 0;
	ARRAY_RESERVE(rows->entries, lister->capacity, rows->entry_count + 1);
	rows->entries[rows->entry_count++] = entry;
}

static void list_entries(struct rows *rows, struct profile *profile, bool mark_wakers)
{
	struct lister lister = { .rows = rows, .profile = profile, .mark_wakers = mark_wakers };
	const struct samples *samples = &profile->samples;

	for (size_t i = 0; i < samples->count; i++)
		samples->items[i].stack->shared = UNLISTED;
	for (size_t i = 0; i < profile->count; i++)
		add_entry(&lister, profile->stacks[i], true);
	for (size_t i = 0; i < profile->aside_count; i++)
		add_entry(&lister, profile->aside[i], true);
	for (size_t i = 0; i < samples->count; i++)
		if (samples->items[i].stack->shared == UNLISTED)
			add_entry(&lister, samples->items[i].stack, false);
	path_release(&lister.marked);
}

static int by_name_and_place(const void *left, const void *right)
{
	const struct site *a = left, *b = right;
	int order = span_compare(a->name, b->name);

	order = order ? order : span_compare(a->frame.module, b->frame.module);
	order = order ? order : span_compare(a->frame.file, b->frame.file);
	return order ? order : ORDER(a->frame.line, b->frame.line);
}

static void number_sites(struct rows *rows, const struct profile *profile)
{
	uint32_t *site_of = alloc_zeroed(profile->names.count, sizeof(*site_of));
	struct site *sites = alloc_zeroed(profile->names.count + 1, sizeof(*sites));
	size_t count = 1;

	sites[0].name = SPAN("all");
	for (size_t i = 0; i < rows->entry_count; i++)
		for (uint32_t depth = 0; depth < rows->entries[i].depth; depth++)
			site_of[rows->entries[i].frames[depth]] = 1;
	for (uint32_t id = 0; id < profile->names.count; id++) {
		struct span text = profile_text(profile, id);

		if (site_of[id])
			sites[count++] = (struct site){ frame_without_place(text), frame_of(text),
							id };
	}
	qsort(sites + 1, count - 1, sizeof(*sites), by_name_and_place);
	for (uint32_t site = 1; site < count; site++)
		site_of[sites[site].id] = site;

	rows->sites = sites;
	rows->site_count = count;
	rows->site_of = site_of;
}

static uint32_t shared_frames(const struct entry *a, const struct entry *b)
{
	uint32_t most = a->depth < b->depth ? a->depth : b->depth, shared = 0;

	while (shared < most && a->frames[shared] == b->frames[shared])
		shared++;
	return shared;
}

static int by_sites(const void *left, const void *right, void *context)
{
	const struct entry *a = left, *b = right;
	const uint32_t *site_of = context;
	uint32_t at = shared_frames(a, b);

	if (at == a->depth || at == b->depth)
		return ORDER(a->depth, b->depth);
	return ORDER(site_of[a->frames[at]], site_of[b->frames[at]]);
}

void rows_build(struct rows *rows, struct profile *profile, bool in_input_order, bool mark_wakers)
{
	*rows = (struct rows){ 0 };
	list_entries(rows, profile, mark_wakers);
	number_sites(rows, profile);
	if (!in_input_order)
		qsort_r(rows->entries, rows->entry_count, sizeof(*rows->entries), by_sites,
			rows->site_of);

	for (size_t i = 0; i < rows->entry_count; i++) {
		struct entry *entry = &rows->entries[i];

		entry->shared = i > 0 ? shared_frames(entry - 1, entry) : 0;
		rows->count += i == 0 || entry->shared < entry->depth ||
			       entry->shared < entry[-1].depth;
		entry->stack->shared = (uint32_t)rows->count - 1;
	}
}

void rows_release(struct rows *rows)
{
	free(rows->entries);
	free(rows->sites);
	free(rows->site_of);
	arena_release(&rows->memory);
}
