/* script.h - assembles a tracer's script from the templates in scripts/.
 * Only numbers, our own words and paths from plan_add_path() go into one, never a user's text. */
#ifndef RECORD_SOURCES_SCRIPT_H
#define RECORD_SOURCES_SCRIPT_H

#include "common/base/buffer.h"
#include "common/tables/dict.h"

struct script {
	struct buffer *text;
	struct dict blanks; /* By name, the buffer that fills {{name}}. One never set is empty. */
};

/* Returns the blank's buffer, emptied. */
struct buffer *script_reset(struct script *script, const char *blank);

#define script_set(script, blank, ...) buffer_printf(script_reset(script, blank), __VA_ARGS__)

/* Adds the template with its blanks filled as they now stand. */
void script_add(struct script *script, struct span template);

/* Releases the blanks; the text stays. */
void script_release(struct script *script);

#endif
