/* unwinding.h - from the registers of one frame to those of its caller, on x86 and arm64.
 *
 * Reading a binary's call frame information is slow. So what it says of one address is kept as a
 * rule: a few operations, which any thread may then run for every sample that passes there. */
#ifndef COMMON_SYMBOLS_PROCESS_UNWINDING_H
#define COMMON_SYMBOLS_PROCESS_UNWINDING_H

#include <elf.h>

#include "common/base/span.h"

/* DWARF's numbers for x86-64. Those of i386 and arm64 that a caller's frame may depend on share
 * them. */
enum { REGISTER_BP = 6, REGISTER_SP = 7, REGISTER_LINK = 12, REGISTER_IP = 16, REGISTERS };

/* From DWARF's number on a machine. Gives REGISTERS for one that is not kept. */
static inline unsigned unwinding_register(uint16_t machine, uint64_t number)
{
	/* x19 to x28, which a callee saves; then the frame pointer, the link, sp and pc. */
	static const uint8_t from_x19[] = {
		0, 1, 2, 3, 4, 5, 8, 9, 10, 11, REGISTER_BP, REGISTER_LINK, REGISTER_SP, REGISTER_IP
	};
	/* eax, ecx, edx, ebx, esp, ebp, esi, edi and eip are the low halves of these. */
	static const uint8_t of_i386[] = {
		0, 2, 1, 3, REGISTER_SP, REGISTER_BP, 4, 5, REGISTER_IP
	};

	if (machine == EM_386)
		return number < COUNT_OF(of_i386) ? of_i386[number] : REGISTERS;
	if (machine == EM_AARCH64)
		return number - 19 < COUNT_OF(from_x19) ? from_x19[number - 19] : REGISTERS;
	return number < REGISTERS ? (unsigned)number : REGISTERS;
}

struct unwinding {
	uint64_t registers[REGISTERS];
	uint32_t known; /* A bit for each register. */
	bool interrupted; /* The IP is exact; otherwise it is a return address. */
	bool ran_past_copy; /* A step has failed because the return address lies beyond it. */

	struct span stack; /* The sample's copy, */
	uint64_t stack_address; /* which starts here. */
	const struct maps *maps;
};

static inline void unwinding_set(struct unwinding *state, unsigned reg, uint64_t value)
{
	state->registers[reg] = value;
	state->known |= 1U << reg;
}

/* Runs a binary_rule(). Fails, and changes no register, if the caller cannot be found. */
bool unwinding_step(struct unwinding *state, struct span rule);

/* The rule for code that only calls on, from a frame of two words. */
struct span unwinding_trampoline_rule(void);

/* The rule for i386's __kernel_vsyscall, through which every system call goes. */
struct span unwinding_vsyscall_rule(void);

/* The rule for code that keeps a frame pointer. */
struct span unwinding_frame_pointer_rule(void);

#endif
