#include "formats/perf/data/walk.h"

static const struct space no_space;

static bool add_ip(struct walker *walker, const struct happening *happening)
{
	unsigned mode = happening->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	const struct space *space = mode == PERF_RECORD_MISC_USER   ? &happening->moment.user :
				    mode == PERF_RECORD_MISC_KERNEL ? &happening->moment.kernel :
								      &no_space;

	return walker_add(walker, space, happening->sample.ip, FROM_IP);
}

/* The highest numbers are not addresses, but say whose the next ones are. */
static bool add_chain(struct walker *walker, const struct happening *happening)
{
	const struct space *space = &happening->moment.user;
	struct span chain = happening->sample.chain;
	size_t start = walker->count;
	uint64_t entry;

	for (size_t at = 0; at < chain.len; at += sizeof(entry)) {
		memcpy(&entry, chain.ptr + at, sizeof(entry));
		if (entry < (uint64_t)PERF_CONTEXT_MAX) {
			if (!walker_add(walker, space, entry, FROM_CHAIN))
				return false;
		} else if (entry == (uint64_t)PERF_CONTEXT_USER) {
			space = &happening->moment.user;
		} else if (entry == (uint64_t)PERF_CONTEXT_KERNEL) {
			space = &happening->moment.kernel;
		} else if (entry == (uint64_t)PERF_CONTEXT_HV) {
			space = &no_space;
		} else { /* Junk, for which perf gives up the whole chain. */
			walker->count = start;
			break;
		}
	}
	return true;
}

static bool add_unwound(struct walker *walker, const struct happening *happening)
{
	/* DWARF's numbers in perf's order: AX BX CX DX SI DI BP SP IP, seven others, R8 to R15. */
	static const int8_t numbers[] = { 0,  3,  2,  1,  4, 5, 6,  7,	16, -1, -1, -1,
					  -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15 };
	const struct space *space = &happening->moment.user;
	struct cursor values = cursor_over(happening->sample.registers);
	struct unwinding state = { .interrupted = true,
				   .stack = happening->sample.stack,
				   .maps = space->maps };

	for (size_t bit = 0; bit < COUNT_OF(numbers); bit++) {
		bool present = happening->sampler->attr.sample_regs_user >> bit & 1;
		uint64_t value = take_u64_if(&values, present);

		if (present && numbers[bit] >= 0)
			unwinding_set(&state, (unsigned)numbers[bit], value);
	}
	state.stack_address = state.registers[REGISTER_SP];
	return walker_unwind(walker, space, &state, sampler_depth(happening->sampler));
}

bool walk_sample(struct walker *walker, const struct happening *happening)
{
	const struct raw_sample *sample = &happening->sample;

	if (!sampler_has(happening->sampler, PERF_SAMPLE_CALLCHAIN))
		return !happening->sampler->shows_ip || add_ip(walker, happening);
	return add_chain(walker, happening) &&
	       (!sample->registers.len || !sample->stack.len || add_unwound(walker, happening));
}
