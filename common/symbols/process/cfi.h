/* cfi.h - from the registers of one x86-64 frame to those of its caller.
 *
 * libdw reads a binary's call frame information, which is slow. What it says of one address is
 * kept as a rule: a few operations, which are then run for every sample that passes there. */
#ifndef COMMON_SYMBOLS_PROCESS_CFI_H
#define COMMON_SYMBOLS_PROCESS_CFI_H

#include "common/symbols/elf/binary.h"
#include "common/symbols/process/maps.h"
#include "common/tables/intern.h"

/* By DWARF's numbers. */
enum { REGISTER_BP = 6, REGISTER_SP = 7, REGISTER_IP = 16, REGISTERS };

struct unwinding {
	uint64_t registers[REGISTERS];
	uint32_t known; /* A bit for each register. */
	bool interrupted; /* The IP is exact; otherwise it is a return address. */

	struct span stack; /* The sample's copy, */
	uint64_t stack_address; /* which starts here. */
	const struct maps *maps;
};

/* The binary must outlive it. It belongs to one thread at a time; its rules to any. */
struct cfi *cfi_open(struct binary *binary);
void cfi_close(struct cfi *cfi); /* Accepts NULL. */

/* The rule at an offset in the file, valid until cfi_close(). It is empty where a stack ends. */
struct span cfi_rule(struct cfi *cfi, uint64_t offset);

/* Fails if the caller cannot be found. */
bool cfi_step(struct span rule, struct unwinding *state);

#endif
