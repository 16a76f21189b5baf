/* embed.h - puts a file of the source tree into the program. */
#ifndef COMMON_BASE_EMBED_H
#define COMMON_BASE_EMBED_H

#include "common/base/span.h"

/* At file scope, defines `static struct span name(void)`. The path starts at the project's root,
 * and the name is unique in the program. The Makefile's ASSETS says which files trigger a rebuild.
 */
#define EMBED(name, path)                                                                      \
	__asm__(".pushsection .rodata\n"                                                       \
		".globl embed_" #name ", embed_end_" #name "\n"                                \
		"embed_" #name ": .incbin \"" path "\"\n"                                      \
		"embed_end_" #name ": .byte 0\n"                                               \
		".popsection");                                                                \
	extern const char embed_##name[], embed_end_##name[];                                  \
	static struct span name(void)                                                          \
	{                                                                                      \
		return (struct span){ embed_##name,                                            \
				      (uintptr_t)embed_end_##name - (uintptr_t)embed_##name }; \
	}                                                                                      \
	static struct span name(void)

#endif
