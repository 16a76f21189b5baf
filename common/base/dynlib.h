/* dynlib.h - a shared library that is loaded on first use, so that it slows no other start.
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
#include <pthread.h>

#include "common/base/error.h"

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

/* For a library that every build has. Defines the struct `library`, and library_load(), which any
 * thread may call any number of times. A static program has the functions within it. */
#ifdef DYNLIB_STATIC
#define DYNLIB_ADDRESS(function) function,
#define DYNLIB_REQUIRED(library, soname, FUNCTIONS) \
	static struct {                             \
		FUNCTIONS(DYNLIB_POINTER)           \
	}(library) = { FUNCTIONS(DYNLIB_ADDRESS) }; \
	static void library##_load(void)            \
	{                                           \
	}
#else
#define DYNLIB_REQUIRED(library, soname, FUNCTIONS)                                         \
	static struct {                                                                     \
		FUNCTIONS(DYNLIB_POINTER)                                                   \
	}(library);                                                                         \
	static void library##_open(void)                                                    \
	{                                                                                   \
		if (!dynlib_load(soname, (const char *[]){ FUNCTIONS(DYNLIB_NAME) NULL },   \
				 &(library)))                                               \
			die("cannot load " soname ", which this needs; please install it"); \
	}                                                                                   \
	static void library##_load(void)                                                    \
	{                                                                                   \
		static pthread_once_t once = PTHREAD_ONCE_INIT;                             \
		pthread_once(&once, library##_open);                                        \
	}
#endif

#endif
