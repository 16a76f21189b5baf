/* cfi-readers.h - libdw's handle on a binary's .eh_frame is for one thread at a time, so there are
 * as many as were ever needed at once. */
#ifndef COMMON_SYMBOLS_ELF_CFI_READERS_H
#define COMMON_SYMBOLS_ELF_CFI_READERS_H

#include "common/symbols/elf/parts.h"
#include "common/tables/intern.h"

struct cfi_reader {
	struct cfi_reader *next_idle;
	Elf *elf;
	Dwarf_CFI *eh_frame; /* May be NULL. */
	struct intern rules; /* Most functions share theirs with many others. */
	struct buffer draft;
};

/* Both take the binary's lock. A reader lives as long as the binary. */
struct cfi_reader *cfi_readers_take(struct binary *binary);
void cfi_readers_give_back(struct binary *binary, struct cfi_reader *reader);

void cfi_readers_close(struct cfi_reader *first); /* Accepts NULL. */

#endif
