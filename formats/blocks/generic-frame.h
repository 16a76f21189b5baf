/* generic-frame.h - names a block's frames. Each function adds the frames of one line, which
 * comes without its indent. */
#ifndef FORMATS_BLOCKS_GENERIC_FRAME_H
#define FORMATS_BLOCKS_GENERIC_FRAME_H

#include "formats/shared/line-frames.h"

/* Adds nothing for a label whose comm is empty. */
void generic_frame_name(struct span line, struct line_frames *frames);

/* The same for a frame of memleak's, which may have a [module] with no offset before it. */
void generic_frame_leak_name(struct span line, struct line_frames *frames);

/* A comm is never cut, but loses the b'...' that Python 3 puts around it. */
void generic_frame_comm_name(struct span comm, struct line_frames *frames);

/* The name that stackcollapse.pl gives, unless it would cut within the module. */
void generic_frame_perl_name(struct span line, struct line_frames *frames);

#endif
