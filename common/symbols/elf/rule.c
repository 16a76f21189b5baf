#include "common/symbols/elf/rule.h"

#include <dwarf.h>

#include "common/symbols/process/maps.h"

#define VALUES_MAX 16
#define ARM64_ADDRESS_BITS ((UINT64_C(1) << 48) - 1)
#define FRAME_MAX 0x4000 /* A BP further than this above SP is taken for an ordinary number. */

struct evaluator {
	const struct unwinding *callee;
	uint64_t cfa;
	uint64_t values[VALUES_MAX];
	size_t depth;
	bool failed; /* The expression in hand has no result. */
};

static void push(struct evaluator *evaluator, uint64_t value)
{
	if (evaluator->depth < VALUES_MAX)
		evaluator->values[evaluator->depth++] = value;
	else
		evaluator->failed = true;
}

static uint64_t pop(struct evaluator *evaluator)
{
	evaluator->failed |= evaluator->depth == 0;
	return evaluator->depth ? evaluator->values[--evaluator->depth] : 0;
}

static uint64_t read_register(struct evaluator *evaluator, unsigned reg)
{
	evaluator->failed |= !(evaluator->callee->known >> reg & 1);
	return reg < REGISTERS ? evaluator->callee->registers[reg] : 0;
}

/* As in perf, mapped memory outside the copy reads as 0, the last word of the copy included.
 * A stack that was copied only in part thus ends in [unknown] rather than in a false root. */
static uint64_t read_memory(struct evaluator *evaluator, uint64_t address)
{
	const struct unwinding *callee = evaluator->callee;
	uint64_t offset = address - callee->stack_address, value = 0;

	if (offset < callee->stack.len && callee->stack.len - offset > sizeof(value))
		memcpy(&value, callee->stack.ptr + offset, sizeof(value));
	else
		evaluator->failed |= !maps_find(callee->maps, address);
	return value;
}

/* What compilers and libc use, for the PLT and for frames that realign the stack. */
static uint64_t combine(struct evaluator *evaluator, unsigned code)
{
	uint64_t b = pop(evaluator), a = pop(evaluator);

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
		evaluator->failed = true;
		return 0;
	}
}

static void evaluate(struct evaluator *evaluator, struct operation op)
{
	switch (op.code) {
	case DW_OP_call_frame_cfa:
		push(evaluator, evaluator->cfa);
		break;
	case DW_OP_plus_uconst:
		push(evaluator, pop(evaluator) + op.number);
		break;
	case DW_OP_bregx:
		push(evaluator, read_register(evaluator, op.reg) + op.number);
		break;
	case DW_OP_constu:
		push(evaluator, op.number);
		break;
	case DW_OP_deref:
		push(evaluator, read_memory(evaluator, pop(evaluator)));
		break;
	case DW_OP_drop:
		pop(evaluator);
		break;
	default:
		push(evaluator, combine(evaluator, op.code));
	}
}

/* Ends an expression. */
static void assign(struct evaluator *evaluator, struct unwinding *caller, unsigned reg,
		   uint64_t value)
{
	caller->registers[reg] = value;
	caller->known = (caller->known & ~(1U << reg)) | (uint32_t)!evaluator->failed << reg;
	evaluator->depth = 0;
	evaluator->failed = false;
}

static bool run(struct span rule, const struct unwinding *callee, struct unwinding *state)
{
	const struct operation *op = (const void *)rule.ptr, *end = op + rule.len / sizeof(*op);
	struct evaluator evaluator = { .callee = callee };

	state->interrupted = false;
	for (; op < end; op++) {
		switch (op->code) {
		case OP_SET_CFA:
			evaluator.cfa = pop(&evaluator);
			if (evaluator.failed)
				return false;
			assign(&evaluator, state, REGISTER_SP, evaluator.cfa);
			break;
		case OP_SET:
			assign(&evaluator, state, op->reg, pop(&evaluator));
			break;
		case OP_RESTORE:
			assign(&evaluator, state, op->reg,
			       read_memory(&evaluator, pop(&evaluator)));
			break;
		case OP_INTERRUPTED:
			state->interrupted = true;
			break;
		case OP_UNSIGN_IP:
			state->registers[REGISTER_IP] &= ARM64_ADDRESS_BITS;
			break;
		case OP_FOLLOW_BP:
			if (callee->registers[REGISTER_BP] == callee->registers[REGISTER_SP])
				assign(&evaluator, state, REGISTER_BP,
				       read_memory(&evaluator, callee->registers[REGISTER_SP]));
			break;
		case OP_CHECK_BP:
			if (callee->registers[REGISTER_BP] - callee->registers[REGISTER_SP] >
			    FRAME_MAX)
				return false;
			break;
		default:
			evaluate(&evaluator, *op);
		}
	}
	return state->known >> REGISTER_IP & 1 &&
	       (state->registers[REGISTER_IP] != callee->registers[REGISTER_IP] ||
		state->registers[REGISTER_SP] != callee->registers[REGISTER_SP]);
}

bool unwinding_step(struct unwinding *state, struct span rule)
{
	const struct unwinding callee = *state;

	if (run(rule, &callee, state))
		return true;
	*state = callee;
	return false;
}

struct span unwinding_trampoline_rule(void)
{
	static const struct operation rule[] = {
		{ DW_OP_bregx, REGISTER_SP, 16 }, { OP_SET_CFA, 0, 0 },
		{ DW_OP_bregx, REGISTER_SP, 8 },  { OP_RESTORE, REGISTER_IP, 0 },
		{ OP_FOLLOW_BP, 0, 0 },
	};

	return (struct span){ (const char *)rule, sizeof(rule) };
}
