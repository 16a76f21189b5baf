#include "common/base/arena.h"

#include <stdalign.h>

#include "common/base/alloc.h"

/* Pages double between these, so that a small job stays small and a large one wastes little. */
#define FIRST_PAGE ((size_t)16 << 10)
#define LARGEST_PAGE HUGE_PAGE

struct arena_page {
	struct arena_page *older;
	alignas(max_align_t) char bytes[];
};

static void add_page(struct arena *arena, size_t needed)
{
	size_t size = arena->size ? (sizeof(struct arena_page) + arena->size) * 2 : FIRST_PAGE;

	if (size > LARGEST_PAGE)
		size = LARGEST_PAGE;
	if (size < sizeof(struct arena_page) + needed)
		size = sizeof(struct arena_page) + needed;

	struct arena_page *page = alloc_aligned(size);

	page->older = arena->pages;
	*arena = (struct arena){ .pages = page, .size = size - sizeof(*page) };
}

static void *take(struct arena *arena, size_t size, size_t alignment)
{
	arena->used = (arena->used + alignment - 1) & ~(alignment - 1);
	if (arena->used + size >= arena->size)
		add_page(arena, size);
	arena->used += size;
	return arena->pages->bytes + arena->used - size;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	return take(arena, size, alignof(max_align_t));
}

struct span arena_copy(struct arena *arena, struct span text)
{
	return (struct span){ memcpy(take(arena, text.len, 1), text.ptr, text.len), text.len };
}

void arena_adopt(struct arena *arena, struct arena *other)
{
	struct arena_page **oldest = &other->pages;

	if (!*oldest)
		return;
	while (*oldest)
		oldest = &(*oldest)->older;
	*oldest = arena->pages;
	*arena = *other;
	*other = (struct arena){ 0 };
}

void arena_release(struct arena *arena)
{
	for (struct arena_page *page = arena->pages, *older; page; page = older) {
		older = page->older;
		free(page);
	}
	*arena = (struct arena){ 0 };
}
