/* generic-frame.h - names a block's frames. Each function adds to `name` the text of one frame, or
 * of a run of frames (profile.h). Lines come without their indent. */
#ifndef FORMATS_BLOCKS_GENERIC_FRAME_H
#define FORMATS_BLOCKS_GENERIC_FRAME_H

#include "common/base/buffer.h"

/* Adds nothing for a label whose comm is empty. */
void generic_frame_name(struct span line, struct buffer *name);

/* The same for a frame of memleak's, which may have a [module] with no offset before it. */
void generic_frame_leak_name(struct span line, struct buffer *name);

/* A comm is never cut, but loses the b'...' that Python 3 puts around it. */
void generic_frame_comm_name(struct span comm, struct buffer *name);

/* The name that stackcollapse.pl gives, unless it would cut within the module. */
void generic_frame_perl_name(struct span line, struct buffer *name);

#endif
