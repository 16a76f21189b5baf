/* allocator.c - a malloc to preload, which passes each call on with a header's worth more. */
#include <stdlib.h>

void *next_malloc(size_t size) __asm__("__libc_malloc");
void *next_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

void *malloc(size_t size)
{
	return next_malloc(size + 16);
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
	*memptr = next_memalign(alignment, size);
	return *memptr == NULL;
}
