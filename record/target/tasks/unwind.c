#include "record/target/tasks/unwind.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/symbols/process/lost-bp.h"
#include "record/system/file.h"

enum { COPY_BYTES = 64 << 10 };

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
	if (span_to_address(span_last_word(line), &copy->sp) && span_to_address(pc, &copy->pc) &&
	    copy->sp && (memory = open(PATH_OF("/proc/%d/mem", tid), O_RDONLY | O_CLOEXEC)) >= 0) {
		ssize_t got = pread(memory, buffer_reserve(&copy->bytes, COPY_BYTES), COPY_BYTES,
				    (off_t)copy->sp);

		copy->bytes.len = got > 0 ? (size_t)got : 0;
		close(memory);
	}
	buffer_release(&state);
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
	walker_unwind_without_bp(walker, space, &state);
	chain->count = 0;
	for (size_t i = 0; i < walker->count && chain->count < CHAIN_MAX; i++)
		if (i == 0 || maps_find(space->maps, walker->sites[i]->key.shown))
			chain->addresses[chain->count++] = walker->sites[i]->key.shown;
}
