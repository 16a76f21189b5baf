/* rule.h - the operations of a rule: what cfi.c writes and rule.c runs.
 * They are those of DWARF's stack machine, and a few of our own. */
#ifndef COMMON_SYMBOLS_ELF_RULE_H
#define COMMON_SYMBOLS_ELF_RULE_H

#include "common/base/buffer.h"
#include "common/symbols/process/unwinding.h"

/* In the range that DWARF leaves to vendors. */
enum {
	OP_SET_CFA = 0xe8, /* Pops the frame's address. */
	OP_SET, /* Pops the caller's value of a register. */
	OP_RESTORE, /* Pops the address at which that value was saved. */
	OP_RESTORE_HALF, /* The same for i386, whose words have 32 bits. */
	OP_DEREF_HALF, /* Likewise DW_OP_deref. */
	OP_INTERRUPTED, /* This is a signal's frame. */
	OP_UNSIGN_IP, /* Clears the signature that arm64 may keep in a return address. */
	OP_CHECK_BP, /* Fails unless BP looks like a frame pointer. */
	OP_FOLLOW_BP, /* Restores BP if the frame has saved it at its very top. */

	/* Nearly every frame needs only these, which rule_simplify() makes. */
	OP_PLAIN_FRAME, /* Comes first. The frame's address is the register plus the number. */
	OP_SAVED, /* The register lies so far from that address. The first is the IP. */
};

struct __attribute__((packed)) operation {
	uint8_t code, reg;
	uint64_t number;
};

/* Rewrites a rule in a form that runs faster, if there is one. */
void rule_simplify(struct buffer *rule);

#endif
