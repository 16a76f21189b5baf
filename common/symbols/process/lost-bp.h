/* lost-bp.h - unwinds a stack of which only the stack pointer and the program counter are known. */
#ifndef COMMON_SYMBOLS_PROCESS_LOST_BP_H
#define COMMON_SYMBOLS_PROCESS_LOST_BP_H

#include "common/symbols/process/walker.h"

/* As walker_unwind(), with as many frames as are certain. Off x86-64 that may be few. */
bool walker_unwind_without_bp(struct walker *walker, const struct space *space,
			      struct unwinding *state);

#endif
