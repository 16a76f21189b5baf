/* tidy.h - --tidy: takes out of names what differs between runs or builds of the same code. */
#ifndef COMMON_MODEL_SHAPING_TIDY_H
#define COMMON_MODEL_SHAPING_TIDY_H

#include "common/model/view/view.h"

/* Takes a sealed profile. Frames keep their kinds and places. */
void tidy_view(struct view *view);

#endif
