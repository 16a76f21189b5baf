/* cfi.c - turns what the call frame information says of an address into a rule. */
#include "common/symbols/elf/parts.h"
#include "common/symbols/elf/rule.h"

/* For a stub, which has not touched the stack. */
static const struct operation stub_rule[] = {
	{ DW_OP_bregx, REGISTER_SP, 8 },
	{ OP_SET_CFA, 0, 0 },
	{ DW_OP_bregx, REGISTER_SP, 0 },
	{ OP_RESTORE, REGISTER_IP, 0 },
};

static const struct operation frame_pointer_rule[] = {
	{ OP_CHECK_BP, 0, 0 },		{ DW_OP_bregx, REGISTER_BP, 16 },
	{ OP_SET_CFA, 0, 0 },		{ DW_OP_bregx, REGISTER_BP, 8 },
	{ OP_RESTORE, REGISTER_IP, 0 }, { DW_OP_bregx, REGISTER_BP, 0 },
	{ OP_RESTORE, REGISTER_BP, 0 },
};

#define RULE(operations) ((struct span){ (const char *)(operations), sizeof(operations) })

static void emit(struct buffer *rule, unsigned code, uint64_t reg, uint64_t number)
{
	struct operation operation = { (uint8_t)code, reg < REGISTERS ? (uint8_t)reg : REGISTERS,
				       number };

	buffer_add(rule, (struct span){ (const char *)&operation, sizeof(operation) });
}

/* Spells registers and constants in one way each. Returns whether the result is a value rather
 * than the address of one. */
static bool emit_expression(struct buffer *rule, const Dwarf_Op *ops, size_t count)
{
	for (const Dwarf_Op *op = ops; op < ops + count; op++) {
		if (op->atom == DW_OP_stack_value)
			return true;
		if (op->atom == DW_OP_regx) {
			emit(rule, DW_OP_bregx, op->number, 0);
			return true;
		}
		if (op->atom == DW_OP_bregx)
			emit(rule, DW_OP_bregx, op->number, op->number2);
		else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
			emit(rule, DW_OP_bregx, op->atom - DW_OP_breg0, op->number);
		else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
			emit(rule, DW_OP_constu, 0, op->atom - DW_OP_lit0);
		else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
			emit(rule, DW_OP_constu, 0, op->number);
		else
			emit(rule, op->atom < DW_OP_lo_user ? op->atom : 0, 0, op->number);
	}
	return false;
}

/* A register that nothing is said of keeps its value, and this returns false. */
static bool emit_register(struct buffer *rule, Dwarf_Frame *frame, int column, unsigned reg)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (libdw.dwarf_frame_register(frame, column, room, &ops, &count) != 0 || count == 0)
		return false;
	emit(rule, emit_expression(rule, ops, count) ? OP_SET : OP_RESTORE, reg, 0);
	return true;
}

static struct span compile(struct binary_parts *parts, Dwarf_Frame *frame)
{
	struct buffer *rule = &parts->draft_rule;
	bool signal;
	int return_column = libdw.dwarf_frame_info(frame, NULL, NULL, &signal);
	Dwarf_Op *ops;
	size_t count;

	rule->len = 0;
	if (libdw.dwarf_frame_cfa(frame, &ops, &count) != 0)
		return SPAN("");
	emit_expression(rule, ops, count);
	emit(rule, OP_SET_CFA, 0, 0);
	if (!emit_register(rule, frame, return_column, REGISTER_IP))
		return SPAN("");
	for (unsigned reg = 0; reg < REGISTER_IP; reg++)
		emit_register(rule, frame, (int)reg, reg);
	if (signal)
		emit(rule, OP_INTERRUPTED, 0, 0);

	uint32_t id = intern_add(&parts->rules, buffer_span(rule));

	return parts->rules.texts[id];
}

/* Go, and C built without unwind tables, have only .debug_frame. */
static Dwarf_Frame *find_frame(struct binary_parts *parts, uint64_t address)
{
	Dwarf_Frame *frame;

	if (!parts->eh_frame_tried)
		parts->eh_frame = libdw.dwarf_getcfi_elf(parts->images[CODE]->elf);
	parts->eh_frame_tried = true;
	if (libdw.dwarf_cfi_addrframe(parts->eh_frame, address, &frame) == 0)
		return frame;

	Dwarf_CFI *debug_frame = libdw.dwarf_getcfi(parts_dwarf(parts));

	return libdw.dwarf_cfi_addrframe(debug_frame, address, &frame) == 0 ? frame : NULL;
}

struct span binary_rule(struct binary *binary, uint64_t offset)
{
	struct binary_parts *parts = binary->parts;
	uint64_t address;

	if (binary->machine != EM_X86_64 ||
	    !image_address_of(parts->images[CODE], offset, &address))
		return SPAN("");

	Dwarf_Frame *frame = find_frame(parts, address);

	if (!frame) {
		const struct symbol *symbol = binary_find(binary, offset);

		return symbol && symbol->plt ? RULE(stub_rule) : RULE(frame_pointer_rule);
	}

	struct span rule = compile(parts, frame);

	free(frame);
	return rule;
}
