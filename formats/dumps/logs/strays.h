/* strays.h - what a line looks like that no reader has used. These tests are looser than any
 * reader, and pass over any prefix, so that a new dialect loses nothing in silence. */
#ifndef FORMATS_DUMPS_LOGS_STRAYS_H
#define FORMATS_DUMPS_LOGS_STRAYS_H

#include "common/base/span.h"

enum stray {
	STRAY_NONE,
	STRAY_HEADING,
	STRAY_FRAME,
	STRAY_FOLDED, /* `main;work 7` */
	STRAY_ASIDE, /* It opens frames that are no thread's: of an exception, or of a deadlock. */
};

enum stray stray_classify(struct span line);

#endif
