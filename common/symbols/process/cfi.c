#ifdef HAVE_ELFUTILS
#include "common/symbols/process/cfi.h"

#include "common/symbols/elf/image.h"
#include "common/symbols/process/rule.h"

struct cfi {
	struct binary *binary;
	Dwarf_CFI *eh_frame;
	struct intern rules; /* Most functions share theirs with many others. */
	struct buffer draft;
};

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

struct cfi *cfi_open(struct binary *binary)
{
	struct cfi *cfi = alloc_zeroed(1, sizeof(*cfi));
	const struct image *code = binary_code(binary);

	cfi->binary = binary;
	cfi->eh_frame = code ? libdw.dwarf_getcfi_elf(code->elf) : NULL;
	return cfi;
}

void cfi_close(struct cfi *cfi)
{
	if (!cfi)
		return;
	if (cfi->eh_frame)
		libdw.dwarf_cfi_end(cfi->eh_frame);
	intern_release(&cfi->rules);
	buffer_release(&cfi->draft);
	free(cfi);
}

static void emit(struct cfi *cfi, unsigned code, uint64_t reg, uint64_t number)
{
	struct operation operation = { (uint8_t)code, reg < REGISTERS ? (uint8_t)reg : REGISTERS,
				       number };

	buffer_add(&cfi->draft, (struct span){ (const char *)&operation, sizeof(operation) });
}

/* Spells registers and constants in one way each. Returns whether the result is a value rather
 * than the address of one. */
static bool emit_expression(struct cfi *cfi, const Dwarf_Op *ops, size_t count)
{
	for (const Dwarf_Op *op = ops; op < ops + count; op++) {
		if (op->atom == DW_OP_stack_value)
			return true;
		if (op->atom == DW_OP_regx) {
			emit(cfi, DW_OP_bregx, op->number, 0);
			return true;
		}
		if (op->atom == DW_OP_bregx)
			emit(cfi, DW_OP_bregx, op->number, op->number2);
		else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
			emit(cfi, DW_OP_bregx, op->atom - DW_OP_breg0, op->number);
		else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
			emit(cfi, DW_OP_constu, 0, op->atom - DW_OP_lit0);
		else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
			emit(cfi, DW_OP_constu, 0, op->number);
		else
			emit(cfi, op->atom < DW_OP_lo_user ? op->atom : 0, 0, op->number);
	}
	return false;
}

/* A register that nothing is said of keeps its value, and this returns false. */
static bool emit_register(struct cfi *cfi, Dwarf_Frame *frame, int column, unsigned reg)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (libdw.dwarf_frame_register(frame, column, room, &ops, &count) != 0 || count == 0)
		return false;
	emit(cfi, emit_expression(cfi, ops, count) ? OP_SET : OP_RESTORE, reg, 0);
	return true;
}

static struct span compile(struct cfi *cfi, Dwarf_Frame *frame)
{
	bool signal;
	int return_column = libdw.dwarf_frame_info(frame, NULL, NULL, &signal);
	Dwarf_Op *ops;
	size_t count;

	cfi->draft.len = 0;
	if (libdw.dwarf_frame_cfa(frame, &ops, &count) != 0)
		return SPAN("");
	emit_expression(cfi, ops, count);
	emit(cfi, OP_SET_CFA, 0, 0);
	if (!emit_register(cfi, frame, return_column, REGISTER_IP))
		return SPAN("");
	for (unsigned reg = 0; reg < REGISTER_IP; reg++)
		emit_register(cfi, frame, (int)reg, reg);
	if (signal)
		emit(cfi, OP_INTERRUPTED, 0, 0);

	uint32_t id = intern_add(&cfi->rules, buffer_span(&cfi->draft));

	return cfi->rules.texts[id];
}

/* Go, and C built without unwind tables, have only .debug_frame. */
static Dwarf_Frame *find_frame(struct cfi *cfi, uint64_t address)
{
	Dwarf_Frame *frame;

	if (libdw.dwarf_cfi_addrframe(cfi->eh_frame, address, &frame) == 0)
		return frame;

	Dwarf_CFI *debug_frame = libdw.dwarf_getcfi(binary_dwarf(cfi->binary));

	return libdw.dwarf_cfi_addrframe(debug_frame, address, &frame) == 0 ? frame : NULL;
}

struct span cfi_rule(struct cfi *cfi, uint64_t offset)
{
	const struct image *code = binary_code(cfi->binary);
	uint64_t address;

	if (!code || code->machine != EM_X86_64 || !image_address_of(code, offset, &address))
		return SPAN("");

	Dwarf_Frame *frame = find_frame(cfi, address);

	if (!frame) {
		const struct symbol *symbol = binary_find(cfi->binary, offset);

		return symbol && symbol->plt ? RULE(stub_rule) : RULE(frame_pointer_rule);
	}

	struct span rule = compile(cfi, frame);

	free(frame);
	return rule;
}
#endif
