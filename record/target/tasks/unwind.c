#include "record/target/tasks/unwind.h"

#include <fcntl.h>
#include <unistd.h>

#include "record/system/file.h"

enum { COPY_BYTES = 64 << 10, CALL_RELATIVE = 0xe8, CALL_SIZE = 5 };

static bool parse_address(struct span word, uint64_t *address)
{
	return span_strip_prefix(&word, "0x") && span_to_hex(word, address);
}

void stack_copy_take(struct stack_copy *copy, pid_t tid)
{
	struct buffer state = { 0 };
	struct span line, pc;
	int memory;

	/* The line ends in the stack pointer and the program counter. */
	file_read(PATH_OF("/proc/%d/syscall", tid), &state);
	line = buffer_span(&state);
	span_strip_suffix(&line, "\n");
	pc = span_last_word(line);
	line = span_trim_end(span_before(line, line.len - pc.len));
	if (parse_address(span_last_word(line), &copy->sp) && parse_address(pc, &copy->pc) &&
	    copy->sp && (memory = open(PATH_OF("/proc/%d/mem", tid), O_RDONLY | O_CLOEXEC)) >= 0) {
		ssize_t got = pread(memory, buffer_reserve(&copy->bytes, COPY_BYTES), COPY_BYTES,
				    (off_t)copy->sp);

		copy->bytes.len = got > 0 ? (size_t)got : 0;
		close(memory);
	}
	buffer_release(&state);
}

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

/* Whether the walk ran out of frames, rather than went astray. */
static bool has_reached_root(const struct walker *walker, const struct unwinding *state)
{
	const struct code_site *last = walker->sites[walker->count - 1];

	return !state->registers[REGISTER_IP] ||
	       (!last->rule.len && object_bytes(last->object).len);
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
		walker_unwind(walker, space, &state, CHAIN_MAX - before);
		if (needed == CERTAIN ||
		    (walker->count > before + 1 && has_reached_root(walker, &state)))
			return true;
		walker->count = before;
	}
	return false;
}

void unwind(const struct stack_copy *copy, struct spaces *spaces, const struct task_space *task,
	    struct call_chain *chain)
{
	struct walker *walker = &spaces->walker;
	const struct space *space = &task->space;
	struct unwinding state = { .interrupted = true,
				   .stack = buffer_span(&copy->bytes),
				   .stack_address = copy->sp,
				   .maps = space->maps };

	unwinding_set(&state, REGISTER_SP, copy->sp);
	unwinding_set(&state, REGISTER_IP, copy->pc);
	walker->count = 0;
	walker->shows_address[FROM_UNWINDING] = true;
	walker_unwind(walker, space, &state, CHAIN_MAX);
	if (walker->count && !search_rbp(walker, space, &state, CERTAIN))
		search_rbp(walker, space, &state, POSSIBLE);
	chain->count = 0;
	for (size_t i = 0; i < walker->count; i++)
		if (i == 0 || maps_find(space->maps, walker->sites[i]->key.shown))
			chain->addresses[chain->count++] = walker->sites[i]->key.shown;
}
