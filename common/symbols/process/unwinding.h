/* unwinding.h - from the registers of one x86-64 frame to those of its caller.
 *
 * Reading a binary's call frame information is slow. So what it says of one address is kept as a
 * rule: a few operations, which any thread may then run for every sample that passes there. */
#ifndef COMMON_SYMBOLS_PROCESS_UNWINDING_H
#define COMMON_SYMBOLS_PROCESS_UNWINDING_H

#include "common/base/span.h"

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

static inline void unwinding_set(struct unwinding *state, unsigned reg, uint64_t value)
{
	state->registers[reg] = value;
	state->known |= 1U << reg;
}

/* Runs a binary_rule(). Fails, and changes nothing, if the caller cannot be found. */
bool unwinding_step(struct unwinding *state, struct span rule);

#endif
