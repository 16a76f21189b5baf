/* elf-symbols.h - fills a symtab from ELF files, whose strings it goes on using.
 * Only for code under HAVE_ELFUTILS. */
#ifndef COMMON_SYMBOLS_ELF_ELF_SYMBOLS_H
#define COMMON_SYMBOLS_ELF_ELF_SYMBOLS_H

#include "common/symbols/elf/image.h"
#include "common/symbols/symtab.h"

/* Adds the symbols of `names` by their offsets in the file `code`, which may be another copy of
 * the same build. With no `code` they go by address and stay mangled, as a kernel's do. */
void elf_symbols_load(struct symtab *table, const struct image *names, const struct image *code);

bool elf_symbols_address_of(const struct image *image, const char *name, uint64_t *address);

/* Adds NAME@plt for the stubs through which `code` calls other files. */
void elf_symbols_add_plt(struct symtab *table, const struct image *code);

/* The same as perf did it before 6.3: it knew only .plt, and took its order on trust. */
void elf_symbols_add_old_plt(struct symtab *table, const struct image *code);

#endif
