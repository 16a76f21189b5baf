#include "common/base/alloc.h"

#include <malloc.h>
#include <sys/mman.h>

#include "common/base/error.h"

#define PAGE 4096
#define LARGE_ARRAY (2 * HUGE_PAGE)

void alloc_failed(void)
{
	die("out of memory");
}

void *alloc_zeroed(size_t count, size_t size)
{
	void *memory = alloc_resize(NULL, count, size);

	/* Not calloc(), which leaves fresh pages untouched. Hash tables read before they write, and
	 * that makes each page fault twice and interrupt every other thread. */
	explicit_bzero(memory, count * size);
	return memory;
}

void *alloc_aligned(size_t size)
{
	bool huge = size % HUGE_PAGE == 0;
	void *memory;

	if (posix_memalign(&memory, huge ? HUGE_PAGE : CACHE_LINE, size) != 0)
		alloc_failed();
	if (huge)
		madvise(memory, size, MADV_HUGEPAGE); /* A refusal costs only speed. */
	return memory;
}

void *alloc_resize(void *array, size_t count, size_t size)
{
	/* Asking for no bytes may give NULL, which would pass for a failure. */
	char *memory = reallocarray(array, count ? count : 1, size);

	if (!memory)
		alloc_failed();

	/* So large an array is a mapping of its own. All of that must be advised alike, or the
	 * kernel would split it, and could then no longer move it without a copy. */
	if (count * size >= LARGE_ARRAY)
		madvise(memory - (uintptr_t)memory % PAGE,
			(uintptr_t)memory % PAGE + malloc_usable_size(memory), MADV_HUGEPAGE);
	return memory;
}

char *alloc_string(struct span text)
{
	char *string = alloc_resize(NULL, text.len + 1, 1);

	memcpy(string, text.ptr, text.len);
	string[text.len] = '\0';
	return string;
}

void *alloc_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
	size_t doubled = *capacity < 8 ? 16 : *capacity * 2;

	*capacity = doubled > needed ? doubled : needed;
	return alloc_resize(array, *capacity, size);
}
