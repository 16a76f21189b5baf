/* speedscope.h - speedscope's own file format. Its frames may come last, so a file is gathered
 * first, and then added. A zeroed one is empty. */
#ifndef FORMATS_JSON_SPEEDSCOPE_H
#define FORMATS_JSON_SPEEDSCOPE_H

#include "formats/json/reader.h"

struct speedscope {
	struct calls calls; /* Their frames are indexes of `frames` until the file is added. */
	LIST_OF(uint32_t) frames;
	LIST_OF(struct track) tracks;
};

/* Takes the value of a member of the file, and says so, if the key is one of speedscope's. */
bool speedscope_read_member(struct reader *reader, struct speedscope *file, struct span key);

/* Adds what was gathered, once. Times are converted to the unit of the first. */
bool speedscope_add(struct reader *reader, struct speedscope *file);

void speedscope_release(struct speedscope *file);

/* The `write` of its format. */
bool speedscope_write(struct output *out, struct view *view, unsigned threads, struct error *error);

#endif
