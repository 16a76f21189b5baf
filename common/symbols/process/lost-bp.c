#include "common/symbols/process/lost-bp.h"

enum { CALL_RELATIVE = 0xe8, CALL_SIZE = 5 };

enum evidence { IMPOSSIBLE, POSSIBLE, CERTAIN };

/* Judges by the instruction before a return address whether it called the function of `callee`. */
static enum evidence weigh_caller(const struct space *space, uint64_t return_address,
				  const struct code_site *callee)
{
	const struct mapping *mapping = maps_find(space->maps, return_address);
	struct cursor code = cursor_over(mapping ? object_bytes(mapping->object) : SPAN(""));
	uint64_t offset = mapping ? return_address - mapping->bias : 0;

	take_bytes(&code, offset - CALL_SIZE);

	struct span opcode = take_bytes(&code, 1);
	int32_t distance = (int32_t)take_u32(&code);

	if (code.overrun)
		return IMPOSSIBLE;
	if ((uint8_t)opcode.ptr[0] != CALL_RELATIVE || mapping->object != callee->object ||
	    !callee->name)
		return POSSIBLE;
	return offset + (uint64_t)distance == callee->key.offset - callee->distance ? CERTAIN :
										      IMPOSSIBLE;
}

/* Code with frame pointers needs rbp. It points at a saved rbp and a return address, so each such
 * pair in the last frame and above is tried. A call that is only possible must lead further. */
static bool search_rbp(struct walker *walker, const struct space *space,
		       const struct unwinding *stuck, enum evidence needed)
{
	size_t before = walker->count;
	struct code_site *callee = walker->sites[before - 1];
	struct cursor stack = cursor_over(stuck->stack);
	uint64_t rbp = stuck->registers[REGISTER_SP];

	take_bytes(&stack, rbp - stuck->stack_address + sizeof(rbp));
	for (; stack.rest.len >= sizeof(rbp); rbp += sizeof(rbp)) {
		struct unwinding state = *stuck;

		unwinding_set(&state, REGISTER_BP, rbp);
		if (weigh_caller(space, take_u64(&stack), callee) != needed ||
		    !unwinding_step(&state, callee->rule))
			continue;
		walker_unwind(walker, space, &state, SIZE_MAX);
		if (needed == CERTAIN ||
		    (walker->count > before + 1 && walker->ending == UNWOUND_TO_ROOT))
			return true;
		walker->count = before;
	}
	return false;
}

bool walker_unwind_without_bp(struct walker *walker, const struct space *space,
			      struct unwinding *state)
{
	size_t before = walker->count;

	if (walker->hurried)
		return false;
	walker_unwind(walker, space, state, SIZE_MAX);

	enum unwinding_end ending = walker->ending;

	if (walker->count > before && ending != UNWOUND_TO_ROOT &&
	    !search_rbp(walker, space, state, CERTAIN) &&
	    !search_rbp(walker, space, state, POSSIBLE))
		walker->ending = ending;
	return true;
}
