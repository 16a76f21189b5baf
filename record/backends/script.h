/* script.h - assembles a tracer's script from the templates in scripts/.
 * Only numbers, our own words and paths from plan_add_path() go into one, never a user's text. */
#ifndef RECORD_BACKENDS_SCRIPT_H
#define RECORD_BACKENDS_SCRIPT_H

#include "common/base/buffer.h"

/* The {{names}} that templates may hold. A zeroed set has all of them empty. */
enum blank {
	BLANK_ALSO,
	BLANK_CALLER,
	BLANK_ENTRIES,
	BLANK_FOLLOWED,
	BLANK_FREQUENCY,
	BLANK_LONGEST,
	BLANK_RECORDER,
	BLANK_RETURNS,
	BLANK_SIGNAL,
	BLANK_TARGETS,
	BLANK_WEIGHT,
	BLANK_COUNT,
};

struct script {
	struct buffer *text;
	struct buffer blanks[BLANK_COUNT];
};

/* Returns the blank's buffer, emptied. */
struct buffer *script_reset(struct script *script, enum blank blank);

#define script_set(script, blank, ...) buffer_printf(script_reset(script, blank), __VA_ARGS__)

/* Adds the template with its blanks filled as they now stand. */
void script_add(struct script *script, struct span template);

/* Releases the blanks; the text stays. */
void script_release(struct script *script);

#endif
