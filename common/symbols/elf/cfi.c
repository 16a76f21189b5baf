/* cfi.c - turns what the call frame information says of an address into a rule. */
#include "common/symbols/elf/cfi-readers.h"
#include "common/symbols/elf/rule.h"

#define WORD 8

/* arm64's way back from a signal's handler: `mov x8, #139; svc #0`. The kernel has left x0 to x30,
 * the stack pointer and the pc on the stack, after a siginfo and the start of a ucontext. */
#define ARM64_SIGRETURN "\x68\x11\x80\xd2\x01\x00\x00\xd4"
enum { ARM64_SAVED_AT = 128 + 176 + WORD, ARM64_REGISTERS = 33 };

/* A rule in the making. */
struct draft {
	struct buffer *operations;
	uint16_t machine;
};

static void emit(struct draft draft, unsigned code, unsigned reg, uint64_t number)
{
	if (draft.machine == EM_386)
		code = code == OP_RESTORE  ? OP_RESTORE_HALF :
		       code == DW_OP_deref ? OP_DEREF_HALF :
					     code;

	struct operation operation = { (uint8_t)code, (uint8_t)reg, number };

	buffer_add(draft.operations, (struct span){ (const char *)&operation, sizeof(operation) });
}

/* Ends with `code` an expression that is a register plus a number. */
static void emit_sum(struct draft draft, unsigned code, unsigned reg, unsigned base,
		     uint64_t number)
{
	emit(draft, DW_OP_bregx, base, number);
	emit(draft, code, reg, 0);
}

/* Spells registers and constants in one way each. Returns whether the result is a value rather
 * than the address of one. */
static bool emit_expression(struct draft draft, const Dwarf_Op *ops, size_t count)
{
	uint16_t machine = draft.machine;

	for (const Dwarf_Op *op = ops; op < ops + count; op++) {
		if (op->atom == DW_OP_stack_value)
			return true;
		if (op->atom == DW_OP_regx) {
			emit(draft, DW_OP_bregx, unwinding_register(machine, op->number), 0);
			return true;
		}
		if (op->atom == DW_OP_bregx)
			emit(draft, DW_OP_bregx, unwinding_register(machine, op->number),
			     op->number2);
		else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
			emit(draft, DW_OP_bregx,
			     unwinding_register(machine, op->atom - DW_OP_breg0), op->number);
		else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
			emit(draft, DW_OP_constu, 0, op->atom - DW_OP_lit0);
		else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
			emit(draft, DW_OP_constu, 0, op->number);
		else
			emit(draft, op->atom < DW_OP_lo_user ? op->atom : 0, 0, op->number);
	}
	return false;
}

enum saving { SAVED, UNCHANGED, LOST };

/* A register that is not SAVED keeps its value. */
static enum saving emit_register(struct draft draft, Dwarf_Frame *frame, int column, unsigned reg)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (libdw.dwarf_frame_register(frame, column, room, &ops, &count) != 0)
		return LOST;
	if (count == 0)
		return ops ? LOST : UNCHANGED;
	emit(draft, emit_expression(draft, ops, count) ? OP_SET : OP_RESTORE, reg, 0);
	return SAVED;
}

/* Fails where the stack ends. */
static bool draft_from_frame(struct draft draft, Dwarf_Frame *frame)
{
	bool signal;
	int return_column = libdw.dwarf_frame_info(frame, NULL, NULL, &signal);
	Dwarf_Op *ops;
	size_t count;

	if (libdw.dwarf_frame_cfa(frame, &ops, &count) != 0)
		return false;
	emit_expression(draft, ops, count);
	emit(draft, OP_SET_CFA, 0, 0);

	enum saving saving = emit_register(draft, frame, return_column, REGISTER_IP);

	if (saving == UNCHANGED && draft.machine == EM_AARCH64)
		emit_sum(draft, OP_SET, REGISTER_IP,
			 unwinding_register(draft.machine, (uint64_t)return_column), 0);
	else if (saving != SAVED)
		return false;
	for (int column = 0; column < ARM64_REGISTERS; column++) {
		unsigned reg = unwinding_register(draft.machine, (uint64_t)column);

		if (reg < REGISTER_IP)
			emit_register(draft, frame, column, reg);
	}
	if (signal)
		emit(draft, OP_INTERRUPTED, 0, 0);
	return true;
}

static void draft_for_no_frame(struct draft draft)
{
	if (draft.machine == EM_AARCH64) {
		emit_sum(draft, OP_SET, REGISTER_IP, REGISTER_LINK, 0);
		return;
	}
	emit_sum(draft, OP_SET_CFA, 0, REGISTER_SP, draft.machine == EM_386 ? WORD / 2 : WORD);
	emit_sum(draft, OP_RESTORE, REGISTER_IP, REGISTER_SP, 0);
}

static void draft_for_i386_frame_pointer(struct draft draft)
{
	emit(draft, OP_CHECK_BP, 0, 0);
	emit_sum(draft, OP_SET_CFA, 0, REGISTER_BP, WORD);
	emit_sum(draft, OP_RESTORE, REGISTER_IP, REGISTER_BP, WORD / 2);
	emit_sum(draft, OP_RESTORE, REGISTER_BP, REGISTER_BP, 0);
}

static void draft_for_sigreturn(struct draft draft)
{
	for (uint64_t number = 0; number < ARM64_REGISTERS; number++) {
		unsigned reg = unwinding_register(EM_AARCH64, number);

		if (reg < REGISTERS)
			emit_sum(draft, OP_RESTORE, reg, REGISTER_SP,
				 ARM64_SAVED_AT + number * WORD);
	}
	emit(draft, OP_INTERRUPTED, 0, 0);
}

/* A caller's offset is that of the byte before its return address. */
static bool is_sigreturn(const struct image *code, uint64_t offset)
{
	struct span wanted = SPAN(ARM64_SIGRETURN);

	return code->machine == EM_AARCH64 && offset + 1 + wanted.len <= code->bytes.len &&
	       memcmp(code->bytes.ptr + offset + 1, wanted.ptr, wanted.len) == 0;
}

/* For code without call frame information. arm64's vdso has none, and makes no frames. */
static bool has_no_frame(struct binary *binary, uint64_t offset)
{
	const struct symbol *symbol = binary_find(binary, offset);

	return (symbol && symbol->plt) || (binary->parts->vdso && binary->machine == EM_AARCH64) ||
	       (binary->parts->go && go_table_has_no_frame(binary->parts->go, offset));
}

/* Go, and C built without unwind tables, have only .debug_frame. */
static bool draft_without_eh_frame(struct draft draft, struct binary *binary, uint64_t offset,
				   uint64_t address)
{
	Dwarf_Frame *frame = NULL;
	bool goes_on = true;

	pthread_mutex_lock(&binary->lock);
	if (libdw.dwarf_cfi_addrframe(libdw.dwarf_getcfi(parts_dwarf(binary->parts)), address,
				      &frame) == 0)
		goes_on = draft_from_frame(draft, frame);
	else if (has_no_frame(binary, offset))
		draft_for_no_frame(draft);
	else if (draft.machine == EM_386)
		draft_for_i386_frame_pointer(draft);
	else
		buffer_add(draft.operations, unwinding_frame_pointer_rule());
	pthread_mutex_unlock(&binary->lock);
	free(frame);
	return goes_on;
}

static struct span read_rule(struct cfi_reader *reader, struct binary *binary, uint64_t offset,
			     uint64_t address)
{
	struct draft draft = { &reader->draft, binary->machine };
	Dwarf_Frame *frame = NULL;
	bool goes_on = true;

	draft.operations->len = 0;
	if (is_sigreturn(binary->parts->images[CODE], offset))
		draft_for_sigreturn(draft);
	else if (libdw.dwarf_cfi_addrframe(reader->eh_frame, address, &frame) == 0)
		goes_on = draft_from_frame(draft, frame);
	else
		goes_on = draft_without_eh_frame(draft, binary, offset, address);
	free(frame);
	if (!goes_on)
		return SPAN("");
	if (draft.machine == EM_AARCH64)
		emit(draft, OP_UNSIGN_IP, 0, 0);
	rule_simplify(draft.operations);

	uint32_t id = intern_add(&reader->rules, buffer_span(draft.operations));

	return reader->rules.texts[id];
}

struct span binary_rule(struct binary *binary, uint64_t offset)
{
	struct binary_parts *parts = binary->parts;
	uint64_t address;

	if ((binary->machine != EM_X86_64 && binary->machine != EM_386 &&
	     binary->machine != EM_AARCH64) ||
	    !image_address_of(parts->images[CODE], offset, &address))
		return SPAN("");

	struct cfi_reader *reader = cfi_readers_take(binary);
	struct span rule = read_rule(reader, binary, offset, address);

	cfi_readers_give_back(binary, reader);
	return rule;
}
