/* memleak.h - reads the reports of bcc's memleak, where the value comes before the frames.
 * Each report replaces the one before it, so a file's last one is what counts. */
#ifndef FORMATS_BLOCKS_MEMLEAK_H
#define FORMATS_BLOCKS_MEMLEAK_H

#include "formats/shared/reading.h"

/* Takes a file's first bytes. */
bool memleak_wrote(struct span head);

bool memleak_read(struct load *load, struct input *in, struct error *error);

#endif
