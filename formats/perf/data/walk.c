#include "formats/perf/data/walk.h"

static const struct space no_space;

static bool add_ip(struct walker *walker, const struct timeline_entry *entry)
{
	unsigned mode = entry->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	const struct space *space = mode == PERF_RECORD_MISC_USER   ? &entry->task.user :
				    mode == PERF_RECORD_MISC_KERNEL ? &entry->task.kernel :
								      &no_space;

	return walker_add(walker, space, entry->sample.ip, FROM_IP);
}

/* The highest numbers are not addresses, but say whose the next ones are. */
static bool add_chain(struct walker *walker, const struct timeline_entry *entry)
{
	const struct space *space = &entry->task.user;
	struct span chain = entry->sample.chain;
	size_t start = walker->count;
	uint64_t address;

	for (size_t at = 0; at < chain.len; at += sizeof(address)) {
		memcpy(&address, chain.ptr + at, sizeof(address));
		if (address < (uint64_t)PERF_CONTEXT_MAX) {
			if (!walker_add(walker, space, address, FROM_CHAIN))
				return false;
		} else if (address == (uint64_t)PERF_CONTEXT_USER) {
			space = &entry->task.user;
		} else if (address == (uint64_t)PERF_CONTEXT_KERNEL) {
			space = &entry->task.kernel;
		} else if (address == (uint64_t)PERF_CONTEXT_HV) {
			space = &no_space;
		} else { /* Junk, for which perf gives up the whole chain. */
			walker->count = start;
			break;
		}
	}
	return true;
}

static bool add_unwound(struct walker *walker, const struct timeline_entry *entry)
{
	/* DWARF's numbers in perf's order: AX BX CX DX SI DI BP SP IP, seven others, R8 to R15. */
	static const int8_t numbers[] = { 0,  3,  2,  1,  4, 5, 6,  7,	16, -1, -1, -1,
					  -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15 };
	const struct space *space = &entry->task.user;
	struct cursor values = cursor_over(entry->sample.registers);
	struct unwinding state = { .interrupted = true,
				   .stack = entry->sample.stack,
				   .maps = space->maps };

	for (size_t bit = 0; bit < COUNT_OF(numbers); bit++) {
		bool present = entry->sampler->attr.sample_regs_user >> bit & 1;
		uint64_t value = take_u64_if(&values, present);

		if (present && numbers[bit] >= 0)
			unwinding_set(&state, (unsigned)numbers[bit], value);
	}
	state.stack_address = state.registers[REGISTER_SP];
	return walker_unwind(walker, space, &state, sampler_depth(entry->sampler));
}

bool walk_sample(struct walker *walker, const struct timeline_entry *entry)
{
	const struct raw_sample *sample = &entry->sample;

	if (!sampler_has(entry->sampler, PERF_SAMPLE_CALLCHAIN))
		return !entry->sampler->shows_ip || add_ip(walker, entry);
	return add_chain(walker, entry) &&
	       (!sample->registers.len || !sample->stack.len || add_unwound(walker, entry));
}
