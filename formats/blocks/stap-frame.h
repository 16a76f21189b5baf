/* stap-frame.h - names the frames that SystemTap's backtrace printers write, such as
 * `0x4011a5 : work+0xc/0x40 at app.c:9 [/opt/app] (inexact)`. Lines come without their indent. */
#ifndef FORMATS_BLOCKS_STAP_FRAME_H
#define FORMATS_BLOCKS_STAP_FRAME_H

#include "formats/shared/line-frames.h"

/* Whether the line is in a form that only SystemTap writes. */
bool stap_frame_is(struct span line);

/* Adds the demangled symbol, or else [module], or else the address. A line of several
 * addresses gives a frame for each. Any other text is its own name. */
void stap_frame_name(struct span line, struct line_frames *frames);

/* The name that stackcollapse-stap.pl gives, unless it would cut within the module. */
void stap_frame_perl_name(struct span line, struct line_frames *frames);

#endif
