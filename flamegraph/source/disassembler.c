#include "flamegraph/source/disassembler.h"

#include <capstone/capstone.h>
#include <elf.h>
#include <stdio.h>

#include "common/base/dynlib.h"

#define TEXT_OF(number) #number
#define SONAME_OF(major) "libcapstone.so." TEXT_OF(major)

/* clang-format off */
#define CAPSTONE_FUNCTIONS(X) \
	X(cs_open) X(cs_close) X(cs_option) X(cs_malloc) X(cs_free) X(cs_disasm_iter) X(cs_insn_group)

static struct { CAPSTONE_FUNCTIONS(DYNLIB_POINTER) } capstone;
/* clang-format on */

bool disassembler_check(struct error *error)
{
	return DYNLIB_LOAD(SONAME_OF(CS_API_MAJOR), CAPSTONE_FUNCTIONS, capstone) ||
	       error_set(error, "--asm needs %s, which is not installed", SONAME_OF(CS_API_MAJOR));
}

/* A direct one ends with its target, as `0x1139` or `#0x1139`. */
static uint64_t target_of(csh handle, const cs_insn *decoded)
{
	struct span operand = span_last_word(span_of(decoded->op_str));
	uint64_t target;

	span_strip_prefix(&operand, "#");
	return capstone.cs_insn_group(handle, decoded, CS_GRP_BRANCH_RELATIVE) &&
			       span_strip_prefix(&operand, "0x") && span_to_hex(operand, &target) ?
		       target :
		       0;
}

bool disassemble(uint16_t machine, struct span code, uint64_t address, struct instructions *list)
{
	const uint8_t *bytes = (const uint8_t *)code.ptr;
	bool is_x86 = machine == EM_X86_64;
	csh handle;

	if ((!is_x86 && machine != EM_AARCH64) ||
	    capstone.cs_open(is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64,
			     is_x86 ? CS_MODE_64 : CS_MODE_LITTLE_ENDIAN, &handle) != CS_ERR_OK)
		return false;
	if (is_x86) /* As perf and objdump write it. */
		capstone.cs_option(handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
	capstone.cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
	capstone.cs_option(handle, CS_OPT_SKIPDATA, CS_OPT_ON);

	cs_insn *decoded = capstone.cs_malloc(handle);

	while (decoded && capstone.cs_disasm_iter(handle, &bytes, &code.len, &address, decoded)) {
		struct instruction instruction = { decoded->address, decoded->size,
						   decoded->id ? target_of(handle, decoded) : 0,
						   "" };

		snprintf(instruction.text, sizeof(instruction.text), "%-*s %s",
			 *decoded->op_str ? 7 : 0, decoded->mnemonic, decoded->op_str);
		LIST_ADD(*list, instruction);
	}
	if (decoded)
		capstone.cs_free(decoded, 1);
	capstone.cs_close(&handle);
	return true;
}
