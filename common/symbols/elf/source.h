/* source.h - what a binary's debug information says of an address: the function, those that it
 * was inlined into, and the lines. Only for code under HAVE_ELFUTILS. One thread at a time. */
#ifndef COMMON_SYMBOLS_ELF_SOURCE_H
#define COMMON_SYMBOLS_ELF_SOURCE_H

#include "common/symbols/elf/binary.h"
#include "common/symbols/elf/elfutils.h"

/* A function, or one inlined copy of it. */
struct scope {
	struct scope *caller; /* What it was inlined into, or NULL. */
	const char *name; /* Not demangled. */
	bool bare; /* Just the identifier: GCC gives no more for C++ with internal linkage. */
	uint64_t entry; /* The start of its first range. */
	Dwarf_Die die;

	/* Zero at first, and the caller's to use. */
	bool asked;
	const char *alias;
};

struct source_line {
	const char *file; /* NULL if unknown. */
	unsigned number;
};

/* The binary must outlive it. One without debug information has no scopes and no lines. */
struct source *source_open(struct binary *binary);
void source_close(struct source *source); /* Accepts NULL. */

/* Addresses are the linker's, not offsets. Returns the innermost scope, or NULL. */
struct scope *source_scope(struct source *source, uint64_t address);

struct source_line source_line_at(struct source *source, uint64_t address);

/* The line in scope->caller that the scope stands for. */
struct source_line source_call_line(struct scope *scope);

#endif
