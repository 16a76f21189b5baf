/* assembly.h - --asm: a function's instructions, each with its weight and its line. */
#ifndef FLAMEGRAPH_SOURCE_ASSEMBLY_H
#define FLAMEGRAPH_SOURCE_ASSEMBLY_H

#include "flamegraph/source/finder.h"
#include "flamegraph/source/sheet.h"

/* Needs disassembler_check(). What cannot be shown gets its address, and a remark. */
void assembly_add(struct sheet *sheet, struct finder *finder, const struct body *body);

#endif
