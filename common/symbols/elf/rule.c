#include "common/symbols/elf/rule.h"

#include <dwarf.h>

#include "common/symbols/process/maps.h"

#define VALUES_MAX 16
#define ARM64_ADDRESS_BITS ((UINT64_C(1) << 48) - 1)
#define STACK_MAX ((uint64_t)1 << 30)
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
static inline bool read_word(const struct unwinding *state, uint64_t address, uint64_t *value)
{
	uint64_t offset = address - state->stack_address;

	*value = 0;
	if (offset >= state->stack.len || state->stack.len - offset <= sizeof(*value))
		return maps_find(state->maps, address);
	memcpy(value, state->stack.ptr + offset, sizeof(*value));
	return true;
}

static uint64_t read_memory(struct evaluator *evaluator, uint64_t address)
{
	uint64_t value;

	evaluator->failed |= !read_word(evaluator->callee, address, &value);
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
	case OP_DEREF_HALF:
		push(evaluator, (uint32_t)read_memory(evaluator, pop(evaluator)));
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
		case OP_RESTORE_HALF:
			assign(&evaluator, state, op->reg,
			       (uint32_t)read_memory(&evaluator, pop(&evaluator)));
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

/* Nothing in it reads a register but the first operation, so it runs in place. */
static bool run_plain(const struct operation *op, const struct operation *end,
		      struct unwinding *state)
{
	uint64_t *registers = state->registers;
	uint64_t cfa = registers[op->reg] + op->number, ip;

	if (!(state->known >> op->reg & 1))
		return false;
	if (!read_word(state, cfa + op[1].number, &ip)) {
		state->ran_past_copy = cfa > registers[REGISTER_SP] &&
				       cfa - registers[REGISTER_SP] < STACK_MAX;
		return false;
	}
	if (end[-1].code == OP_UNSIGN_IP) {
		ip &= ARM64_ADDRESS_BITS;
		end--;
	}
	if (ip == registers[REGISTER_IP] && cfa == registers[REGISTER_SP])
		return false;
	unwinding_set(state, REGISTER_IP, ip);
	unwinding_set(state, REGISTER_SP, cfa);
	state->interrupted = false;
	for (op += 2; op < end; op++) {
		state->known |= 1U << op->reg;
		if (!read_word(state, cfa + op->number, &registers[op->reg]))
			state->known &= ~(1U << op->reg);
	}
	return true;
}

bool unwinding_step(struct unwinding *state, struct span rule)
{
	const struct operation *first = (const void *)rule.ptr;

	if (rule.len > 0 && first->code == OP_PLAIN_FRAME)
		return run_plain(first, (const void *)(rule.ptr + rule.len), state);

	const struct unwinding callee = *state;

	if (run(rule, &callee, state))
		return true;
	*state = callee;
	return false;
}

void rule_simplify(struct buffer *rule)
{
	const struct operation *op = (const void *)rule->ptr, *end = op + rule->len / sizeof(*op);
	struct operation plain[1 + REGISTERS + 1];
	size_t count = 0;

	if (end - op < 2 || op[0].code != DW_OP_bregx || op[0].reg == REGISTERS ||
	    op[1].code != OP_SET_CFA)
		return;
	plain[count++] = (struct operation){ OP_PLAIN_FRAME, op->reg, op->number };
	/* For each register: the frame's address, perhaps a distance, and what the sum is. */
	for (op += 2; end - op >= 2 && op->code == DW_OP_call_frame_cfa; op++) {
		bool has_distance = end - op >= 3 && op[1].code == DW_OP_plus_uconst;
		uint64_t distance = has_distance ? op[1].number : 0;

		op += 1 + has_distance;
		if (op->code == OP_RESTORE && op->reg != REGISTER_SP)
			plain[count++] = (struct operation){ OP_SAVED, op->reg, distance };
		else if (op->code != OP_SET || op->reg != REGISTER_SP || distance != 0)
			return;
	}
	if (op < end && op->code == OP_UNSIGN_IP)
		plain[count++] = *op++;
	if (op == end && count > 1 && plain[1].reg == REGISTER_IP) {
		rule->len = 0;
		buffer_add(rule, (struct span){ (const char *)plain, count * sizeof(*plain) });
	}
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

/* It has pushed ecx, edx and ebp. */
struct span unwinding_vsyscall_rule(void)
{
	static const struct operation rule[] = {
		{ DW_OP_bregx, REGISTER_SP, 16 }, { OP_SET_CFA, 0, 0 },
		{ DW_OP_bregx, REGISTER_SP, 12 }, { OP_RESTORE_HALF, REGISTER_IP, 0 },
		{ DW_OP_bregx, REGISTER_SP, 0 },  { OP_RESTORE_HALF, REGISTER_BP, 0 },
	};

	return (struct span){ (const char *)rule, sizeof(rule) };
}

struct span unwinding_frame_pointer_rule(void)
{
	static const struct operation rule[] = {
		{ OP_CHECK_BP, 0, 0 },		{ DW_OP_bregx, REGISTER_BP, 16 },
		{ OP_SET_CFA, 0, 0 },		{ DW_OP_bregx, REGISTER_BP, 8 },
		{ OP_RESTORE, REGISTER_IP, 0 }, { DW_OP_bregx, REGISTER_BP, 0 },
		{ OP_RESTORE, REGISTER_BP, 0 },
	};

	return (struct span){ (const char *)rule, sizeof(rule) };
}
