/* dynlib.h - loads an optional library on first use, so that the commands run without it.
 *
 *	#define ZSTD_FUNCTIONS(X) X(ZSTD_createDCtx) X(ZSTD_freeDCtx)
 *	static struct { ZSTD_FUNCTIONS(DYNLIB_POINTER) } zstd;
 *
 *	DYNLIB_LOAD("libzstd.so.1", ZSTD_FUNCTIONS, zstd);
 */
#ifndef COMMON_BASE_DYNLIB_H
#define COMMON_BASE_DYNLIB_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#define DYNLIB_POINTER(function) __typeof__(function) *(function);

/* Fills the struct, and says whether the library is there. A static program has it within. */
#ifdef DYNLIB_STATIC
#define DYNLIB_ADDRESS(function) function,
#define DYNLIB_LOAD(soname, FUNCTIONS, library) \
	(memcpy(&(library), &(__typeof__(library)){ FUNCTIONS(DYNLIB_ADDRESS) }, sizeof(library)))
#else
#define DYNLIB_NAME(function) #function,
#define DYNLIB_LOAD(soname, FUNCTIONS, library) \
	dynlib_load(soname, (const char *const[]){ FUNCTIONS(DYNLIB_NAME) NULL }, &(library))
#endif

/* Fills a struct of function pointers, in the order of `names`. The library stays loaded. */
static inline bool dynlib_load(const char *soname, const char *const names[], void *functions)
{
	void *library = dlopen(soname, RTLD_LAZY), **slot = functions;

	while (library && *names && (*slot++ = dlsym(library, *names)))
		names++;
	return !*names;
}

#endif
