#ifdef HAVE_ELFUTILS
#include "common/symbols/process/rule.h"

#include <dwarf.h>

#include "common/symbols/process/cfi.h"

#define VALUES_MAX 16
#define FRAME_MAX 0x4000 /* A BP further than this above SP is taken for an ordinary number. */

struct machine {
	const struct unwinding *callee;
	uint64_t cfa;
	uint64_t values[VALUES_MAX];
	size_t depth;
	bool failed; /* The expression in hand has no result. */
};

static void push(struct machine *machine, uint64_t value)
{
	if (machine->depth < VALUES_MAX)
		machine->values[machine->depth++] = value;
	else
		machine->failed = true;
}

static uint64_t pop(struct machine *machine)
{
	machine->failed |= machine->depth == 0;
	return machine->depth ? machine->values[--machine->depth] : 0;
}

static uint64_t read_register(struct machine *machine, unsigned reg)
{
	machine->failed |= !(machine->callee->known >> reg & 1);
	return reg < REGISTERS ? machine->callee->registers[reg] : 0;
}

/* As in perf, mapped memory outside the copy reads as 0, the last word of the copy included.
 * A stack that was copied only in part thus ends in [unknown] rather than in a false root. */
static uint64_t read_memory(struct machine *machine, uint64_t address)
{
	const struct unwinding *callee = machine->callee;
	uint64_t offset = address - callee->stack_address, value = 0;

	if (offset < callee->stack.len && callee->stack.len - offset > sizeof(value))
		memcpy(&value, callee->stack.ptr + offset, sizeof(value));
	else
		machine->failed |= !maps_find(callee->maps, address);
	return value;
}

/* What compilers and libc use, for the PLT and for frames that realign the stack. */
static uint64_t combine(struct machine *machine, unsigned code)
{
	uint64_t b = pop(machine), a = pop(machine);

	switch (code) {
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_ge:
		return (int64_t)a >= (int64_t)b;
	default:
		machine->failed = true;
		return 0;
	}
}

static void evaluate(struct machine *machine, struct operation op)
{
	switch (op.code) {
	case DW_OP_call_frame_cfa:
		push(machine, machine->cfa);
		break;
	case DW_OP_plus_uconst:
		push(machine, pop(machine) + op.number);
		break;
	case DW_OP_bregx:
		push(machine, read_register(machine, op.reg) + op.number);
		break;
	case DW_OP_constu:
		push(machine, op.number);
		break;
	case DW_OP_deref:
		push(machine, read_memory(machine, pop(machine)));
		break;
	case DW_OP_drop:
		pop(machine);
		break;
	default:
		push(machine, combine(machine, op.code));
	}
}

/* Ends an expression. */
static void assign(struct machine *machine, struct unwinding *caller, unsigned reg, uint64_t value)
{
	caller->registers[reg] = value;
	caller->known = (caller->known & ~(1U << reg)) | (uint32_t)!machine->failed << reg;
	machine->depth = 0;
	machine->failed = false;
}

bool cfi_step(struct span rule, struct unwinding *state)
{
	const struct operation *op = (const void *)rule.ptr, *end = op + rule.len / sizeof(*op);
	const struct unwinding callee = *state;
	struct machine machine = { .callee = &callee };

	state->interrupted = false;
	for (; op < end; op++) {
		switch (op->code) {
		case OP_SET_CFA:
			machine.cfa = pop(&machine);
			if (machine.failed)
				return false;
			assign(&machine, state, REGISTER_SP, machine.cfa);
			break;
		case OP_SET:
			assign(&machine, state, op->reg, pop(&machine));
			break;
		case OP_RESTORE:
			assign(&machine, state, op->reg, read_memory(&machine, pop(&machine)));
			break;
		case OP_INTERRUPTED:
			state->interrupted = true;
			break;
		case OP_CHECK_BP:
			if (callee.registers[REGISTER_BP] - callee.registers[REGISTER_SP] >
			    FRAME_MAX)
				return false;
			break;
		default:
			evaluate(&machine, *op);
		}
	}
	return state->known >> REGISTER_IP & 1 &&
	       (state->registers[REGISTER_IP] != callee.registers[REGISTER_IP] ||
		state->registers[REGISTER_SP] != callee.registers[REGISTER_SP]);
}
#endif
