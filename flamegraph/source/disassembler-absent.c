#include "flamegraph/source/disassembler.h"

bool disassembler_check(struct error *error)
{
	return error_set(error, "--asm needs Capstone, and this build was made without it");
}

bool disassemble(uint16_t machine, struct span code, uint64_t address, struct instructions *list)
{
	return false;
}
