/* search.h - the names that the user is looking for. A zeroed search finds none. */
#ifndef FLAMEGRAPH_TERMINAL_SEARCH_H
#define FLAMEGRAPH_TERMINAL_SEARCH_H

#include "common/base/buffer.h"
#include "common/model/view/tree.h"

struct search {
	struct buffer text;
	bool *matches; /* By name, or NULL. */
	weight_t weight; /* Of the stacks that have a match. */
};

/* Reads the text as a whole name, as a pattern and as a part of a name, until one finds something,
 * as ../search.js does. In the last two, letter case counts only if the text has a capital. After a
 * failure it finds none. */
bool search_for_text(struct search *search, const struct view *view, struct span text,
		     struct error *error);
void search_for_name(struct search *search, const struct view *view, uint32_t name);
void search_clear(struct search *search);

static inline bool search_finds(const struct search *search, uint32_t name)
{
	return search->matches && search->matches[name];
}

/* Goes round the matching frames from the heaviest to the lightest, or with -1 the other way. From
 * one that is no match it starts with the first. TREE_NONE if there is none. */
uint32_t search_next(const struct search *search, const struct tree *tree, uint32_t from,
		     int direction);

#endif
