/* disassembler.h - machine code as text, for x86-64 and arm64. Only this knows of Capstone, which
 * is loaded on first use; disassembler-absent.c stands in for a build without it. */
#ifndef FLAMEGRAPH_SOURCE_DISASSEMBLER_H
#define FLAMEGRAPH_SOURCE_DISASSEMBLER_H

#include "common/base/buffer.h"

struct instruction {
	uint64_t address, size;
	uint64_t target; /* Of a direct call or jump, or 0. */
	char text[200];
};

/* Starts zeroed; free the items. */
struct instructions {
	struct instruction *items;
	size_t count, capacity;
};

bool disassembler_check(struct error *error);

/* Then: adds the instructions of code that lies at `address`. `machine` is such as EM_X86_64.
 * Returns false for one that we do not know. */
bool disassemble(uint16_t machine, struct span code, uint64_t address, struct instructions *list);

#endif
