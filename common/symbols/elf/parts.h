/* parts.h - the files behind a binary, and what has been read of them so far. */
#ifndef COMMON_SYMBOLS_ELF_PARTS_H
#define COMMON_SYMBOLS_ELF_PARTS_H

#include "common/symbols/binary.h"
#include "common/symbols/elf/image.h"
#include "common/symbols/stripped/go-table.h"

/* What we want of a binary. One file may serve for several. */
enum role { NAMES, CODE, DEBUG_INFO, ROLES };

struct binary_parts {
	struct image *images[ROLES]; /* NULL where none was found. */
	bool kernel, vdso, old_plt;

	bool symbols_loaded, functions_loaded, dwarf_tried;
	LIST_OF(struct function_range {
		uint64_t start, end;
	}) functions; /* By .eh_frame, in order. */
	Dwarf *dwarf;
	Elf *unpacked; /* What it is read from, where that is not the image. */
	struct buffer unpacked_bytes;
	struct cfi_reader *idle_readers;
	struct source *source;
	struct go_table *go; /* NULL unless it is a Go program without debug information. */
	struct image *mini; /* What .gnu_debugdata holds, or NULL. */
	struct buffer mini_bytes;
};

Dwarf *parts_dwarf(struct binary_parts *parts); /* May be NULL. */

/* Makes an ELF file in an empty buffer. Returns NULL where libdw had better take the image. */
Elf *unpack_debug_info(const struct image *image, struct buffer *file);

/* Adds NAME@plt for the stubs through which `code` calls other files. */
void plt_add_symbols(struct symtab *table, const struct image *code);

/* The same as perf did it before 6.3: it knew only .plt, and took its order on trust. */
void plt_add_old_symbols(struct symtab *table, const struct image *code);

void source_close(struct source *source); /* Accepts NULL. */

#endif
