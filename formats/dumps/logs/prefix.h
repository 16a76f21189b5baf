/* prefix.h - what a log puts before each line, by which its programs are told apart.
 *
 * Names must be equal, as must a number within one: `web-1`, `shop[812]`. Times may differ. Any
 * other number may be a counter, or else an id such as a rank or an IP address. Only later lines
 * tell which: an id comes back after others have stood in its place, and a counter does not. */
#ifndef FORMATS_DUMPS_LOGS_PREFIX_H
#define FORMATS_DUMPS_LOGS_PREFIX_H

#include "common/base/buffer.h"

#define LOG_MOST_PROGRAMS 64 /* At one time. docs/limits.md states it. */
#define PREFIX_MOST_NUMBERS 8 /* Later ones are taken for counters. */

/* What one log has shown of its prefixes. Starts zeroed. */
struct prefixes {
	struct buffer model; /* The caller's to set and release: any one of them. */
	struct prefix_number {
		bool is_id;
		size_t changes;
		uint64_t recent[LOG_MOST_PROGRAMS]; /* A ring of the hashes of its values. */
	} numbers[PREFIX_MOST_NUMBERS];
};

/* Looks ahead for ids, in the input's head. A chunk would not do: where it ends is a matter of
 * chance, and must not decide the result. */
void prefixes_preview(struct prefixes *prefixes, struct span head);

/* Looks for ids in the next line of the log. */
void prefixes_study(struct prefixes *prefixes, struct span line);

/* Takes the prefix off a line that has it. */
bool prefixes_strip(const struct prefixes *prefixes, struct span *line, struct span prefix);

#endif
