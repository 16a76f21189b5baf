/* elf-absent.c - stands in for elf/ in a build without elfutils. No binary is ever found. */
#include "common/symbols/binary.h"
#include "common/symbols/process/unwinding.h"

bool binary_supported(void)
{
	return false;
}

struct binary *binary_open(const struct binary_request *request)
{
	struct binary *binary = alloc_zeroed(1, sizeof(*binary));

	pthread_mutex_init(&binary->lock, NULL);
	return binary;
}

void binary_close(struct binary *binary)
{
	free(binary);
}

struct symtab *binary_symbols(struct binary *binary)
{
	return &binary->symbols;
}

bool binary_next_symbol(const struct binary *binary, struct raw_symbol *symbol)
{
	return false;
}

bool binary_offset_of(const struct binary *binary, uint64_t address, uint64_t *offset)
{
	return false;
}

bool binary_segment(const struct binary *binary, size_t index, struct file_segment *segment)
{
	return false;
}

struct span binary_bytes(const struct binary *binary, const char *section)
{
	return SPAN("");
}

struct scope *binary_scope(struct binary *binary, uint64_t offset)
{
	return NULL;
}

struct source_line binary_line(struct binary *binary, uint64_t offset, struct scope *callee)
{
	return (struct source_line){ 0 };
}

void binary_calls(struct binary *binary, uint64_t offset, struct source_calls *calls)
{
	calls->count = 0;
	LIST_ADD(*calls, (struct source_call){ .file = SPAN("") });
}

struct span binary_rule(struct binary *binary, uint64_t offset)
{
	return SPAN("");
}

bool unwinding_step(struct unwinding *state, struct span rule)
{
	return false;
}

struct span unwinding_trampoline_rule(void)
{
	return SPAN("");
}

struct span unwinding_vsyscall_rule(void)
{
	return SPAN("");
}

struct span unwinding_frame_pointer_rule(void)
{
	return SPAN("");
}

uint64_t binary_function_at(struct binary *binary, uint64_t offset)
{
	return 0;
}
