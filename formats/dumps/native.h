/* native.h - the frames of compiled code, as gdb and eu-stack print them. */
#ifndef FORMATS_DUMPS_NATIVE_H
#define FORMATS_DUMPS_NATIVE_H

#include "formats/dumps/text.h"

/* Takes `#12 ` off the line, and an address if one follows. False if there is no such number, or
 * one too low for the thread's next frame. */
bool native_take_number(const struct dump *dump, struct span *line, bool *has_address);

/* Names the frame as perf's are named: demangled, with no arguments and no symbol version. */
void native_add_frame(struct dump_text *text, struct span symbol, struct span module);

#endif
