/* dynlib.h - loads an optional library on first use, so that the commands run without it.
 *
 *	#define ZSTD_FUNCTIONS(X) X(ZSTD_createDCtx) X(ZSTD_freeDCtx)
 *	static struct { ZSTD_FUNCTIONS(DYNLIB_POINTER) } zstd;
 *	static const char *const names[] = { ZSTD_FUNCTIONS(DYNLIB_NAME) NULL };
 *
 *	dynlib_load("libzstd.so.1", names, &zstd);
 */
#ifndef COMMON_BASE_DYNLIB_H
#define COMMON_BASE_DYNLIB_H

#include <dlfcn.h>
#include <stdbool.h>

#define DYNLIB_POINTER(function) __typeof__(function) *(function);
#define DYNLIB_NAME(function) #function,

/* Fills a struct of function pointers, in the order of `names`. The library stays loaded. */
static inline bool dynlib_load(const char *soname, const char *const names[], void *functions)
{
	void *library = dlopen(soname, RTLD_LAZY), **slot = functions;

	while (library && *names && (*slot++ = dlsym(library, *names)))
		names++;
	return !*names;
}

#endif
