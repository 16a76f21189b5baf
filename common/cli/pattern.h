/* pattern.h - the user's regular expressions, in PCRE2's syntax and on bytes.
 * Matching is slow beside the rest: do it once for each distinct name, never for each line.
 * A pattern belongs to one thread. */
#ifndef COMMON_CLI_PATTERN_H
#define COMMON_CLI_PATTERN_H

#include "common/base/buffer.h"

struct pattern;

/* On a bad pattern returns NULL, with an error that points at the place. */
struct pattern *pattern_compile(struct span source, struct error *error);
void pattern_free(struct pattern *pattern); /* Accepts NULL. */

/* Compiles the left side of `RE=TEXT`, split at the last '=', and points *text at the right. */
struct pattern *pattern_compile_rule(const char *rule, struct span *text, struct error *error);

/* Both fail when the pattern backtracks too much, on this name or on all so far, rather than
 * hang or guess. */
bool pattern_match(struct pattern *pattern, struct span text, bool *matched, struct error *error);

/* Sets *result to the text with every match replaced. The replacement may hold $1 or ${name}. */
bool pattern_replace(struct pattern *pattern, struct span text, struct span replacement,
		     struct buffer *result, struct error *error);

/* Fails if the replacement is malformed or names a group that the pattern lacks. */
bool pattern_check_replacement(struct pattern *pattern, struct span replacement,
			       struct error *error);

#endif
