/* late-names.h - frames that were counted under a stand-in, because their names came only later:
 * a JVM writes its perf map when it is asked to, or as it exits. It starts zeroed. */
#ifndef FORMATS_PERF_NAMING_LATE_NAMES_H
#define FORMATS_PERF_NAMING_LATE_NAMES_H

#include "common/model/view/view.h"
#include "common/tables/dict.h"

struct late_names {
	struct dict by_stand_in; /* Locations, by the name that stood for them. */
};

void late_names_add(struct late_names *names, struct span stand_in, uint32_t location);

/* Puts each in the place of its stand-in. */
void late_names_give(const struct late_names *names, struct view *view);

void late_names_release(struct late_names *names);

#endif
