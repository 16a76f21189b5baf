/* malloc.h - what only some C libraries let a program ask of malloc(). */
#ifndef COMMON_SYSTEM_MALLOC_H
#define COMMON_SYSTEM_MALLOC_H

#include <malloc.h>

/* Gives the kernel the free pages amid the heap, which glibc, unlike musl, keeps for good. */
static inline void malloc_return_free_pages(void)
{
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}

#endif
