/* namesakes.h - functions whose names differ only in a line or a hash, which the next build may
 * change. Those of one side must stay apart, and yet each must match itself on the other side.
 * A profile that is no diff has only the side after. A zeroed set is empty. */
#ifndef COMMON_MODEL_SHAPING_NAMESAKES_H
#define COMMON_MODEL_SHAPING_NAMESAKES_H

#include "common/base/alloc.h"
#include "common/model/weight.h"
#include "common/tables/intern.h"

struct namesakes {
	struct intern names,
		other_names; /* The second holds the bare ones, and any that are made. */
	LIST_OF(struct namesake) functions; /* By the id of the name. */
};

/* Gives a function its id. `bare_name` is its name without the line or hash. */
uint32_t namesakes_add(struct namesakes *set, struct span name, struct span bare_name);

void namesakes_weigh(struct namesakes *set, uint32_t id, weight_t before, weight_t after);

/* Call it once, when all are added and weighed. */
void namesakes_match(struct namesakes *set);

/* The bare name, if no side has two functions of it. Else the whole name, as it is after. */
struct span namesakes_name(const struct namesakes *set, uint32_t id, bool before);

void namesakes_release(struct namesakes *set);

#endif
