#include "formats/perf/data/walk.h"

#include "common/symbols/process/lost-bp.h"

static const struct space no_space;

static bool add_ip(struct walker *walker, const struct sequenced_record *entry)
{
	unsigned mode = entry->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	const struct space *space = mode == PERF_RECORD_MISC_USER   ? &entry->task.user :
				    mode == PERF_RECORD_MISC_KERNEL ? &entry->task.kernel :
								      &no_space;

	return walker_add(walker, space, entry->sample.ip, FROM_IP);
}

/* DWARF's number for a bit of sample_regs_user, or -1. On arm64 they are the same. */
static int dwarf_number(uint16_t machine, unsigned bit)
{
	/* AX BX CX DX SI DI BP SP IP, seven others, R8 to R15. */
	static const int8_t x86[] = { 0,  3,  2,  1,  4, 5, 6,	7,  16, -1, -1, -1,
				      -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15 };

	return machine == EM_AARCH64 ? (int)bit : bit < COUNT_OF(x86) ? x86[bit] : -1;
}

static struct unwinding first_frame(const struct sequenced_record *entry, uint16_t machine)
{
	struct cursor values = cursor_over(entry->sample.registers);
	struct unwinding state = { .interrupted = true, .stack = entry->sample.stack };

	for (uint64_t bits = entry->spec->attr.sample_regs_user; bits; bits &= bits - 1) {
		unsigned reg = unwinding_register(
			machine, (uint64_t)dwarf_number(machine, (unsigned)__builtin_ctzll(bits)));
		uint64_t value = take_u64(&values);

		if (reg < REGISTERS)
			unwinding_set(&state, reg, value);
	}
	state.stack_address = state.registers[REGISTER_SP];
	return state;
}

static bool add_unwound(struct walker *walker, const struct sequenced_record *entry,
			uint16_t machine)
{
	struct unwinding state = first_frame(entry, machine);

	state.maps = entry->task.user.maps;
	if (!(state.known >> REGISTER_BP & 1))
		return walker_unwind_without_bp(walker, &entry->task.user, &state);
	return walker_unwind(walker, &entry->task.user, &state,
			     walker->goes_deep ? SIZE_MAX : event_spec_depth(entry->spec));
}

/* Frame pointers skip the caller of a function that has made no frame. On arm64 that is in the link
 * register, which perf records for that reason; else it takes the top of the stack. With so little
 * to read, unwinding gets just so far. */
static bool add_link(struct walker *walker, const struct sequenced_record *entry, uint16_t machine,
		     uint64_t leaf, uint64_t next)
{
	struct unwinding state = first_frame(entry, machine);
	const struct code_site *site = walker_add(walker, &entry->task.user, leaf, FROM_UNWINDING);

	walker->count--;
	state.maps = entry->task.user.maps;
	unwinding_set(&state, REGISTER_IP, leaf);
	unwinding_set(&state, REGISTER_SP, state.stack_address);
	if (!site || !unwinding_step(&state, site->rule) || state.registers[REGISTER_IP] == next)
		return site;
	return walker_add(walker, &entry->task.user, state.registers[REGISTER_IP] - 1,
			  FROM_CHAIN_START);
}

/* The highest numbers are not addresses, but say whose the next ones are. */
static bool add_chain(struct walker *walker, const struct sequenced_record *entry, uint16_t machine)
{
	bool has_link = entry->sample.registers.len && !walk_unwinds(entry) &&
			(machine == EM_AARCH64 || entry->sample.stack.len);
	const struct space *space = &entry->task.user;
	enum address_source source = FROM_CHAIN_START;
	size_t start = walker->count;

	for (struct cursor chain = cursor_over(entry->sample.chain); chain.rest.len > 0;) {
		uint64_t address = take_u64(&chain);

		if (address < (uint64_t)PERF_CONTEXT_MAX) {
			if (!walker_add(walker, space, address, source) ||
			    (has_link && source == FROM_CHAIN_START && space == &entry->task.user &&
			     !add_link(walker, entry, machine, address,
				       take_u64(&(struct cursor){ chain.rest, false }))))
				return false;
			source = FROM_CHAIN;
			continue;
		}
		source = FROM_CHAIN_START;
		if (address == (uint64_t)PERF_CONTEXT_USER) {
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

bool walk_sample(struct walker *walker, const struct sequenced_record *entry, uint16_t machine)
{
	walker->ending = UNWOUND_TO_ROOT;
	if (!event_spec_has(entry->spec, PERF_SAMPLE_CALLCHAIN))
		return !entry->spec->shows_ip || add_ip(walker, entry);
	return add_chain(walker, entry, machine) &&
	       (!entry->sample.registers.len || !walk_unwinds(entry) ||
		add_unwound(walker, entry, machine));
}

static bool chain_is_full(const struct sequenced_record *entry)
{
	size_t most = entry->spec->attr.sample_max_stack, frames = 0;

	if (!most || entry->sample.chain.len < most * sizeof(uint64_t))
		return false;
	for (struct cursor chain = cursor_over(entry->sample.chain); chain.rest.len > 0;)
		frames += take_u64(&chain) < (uint64_t)PERF_CONTEXT_MAX;
	return frames >= most;
}

const char *walk_missing_root(const struct walker *walker, const struct sequenced_record *entry)
{
	enum { ROOM_FOR_THE_REST = 2048 }; /* The copy gives way to the sample's other fields. */
	bool copy_is_full = entry->sample.stack.len + ROOM_FOR_THE_REST >=
			    entry->spec->attr.sample_stack_user;

	if (walker->ending == UNWOUND_TO_ROOT)
		return !walk_unwinds(entry) && chain_is_full(entry) ? "[truncated]" : NULL;
	return walker->ending == UNWOUND_PAST_COPY || copy_is_full ? "[truncated]" : "[unknown]";
}
