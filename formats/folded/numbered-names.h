/* numbered-names.h - tells a differential profile from one whose leaves all end in a number.
 * Both have lines such as `nginx, 812 700`. */
#ifndef FORMATS_FOLDED_NUMBERED_NAMES_H
#define FORMATS_FOLDED_NUMBERED_NAMES_H

#include "common/model/view/view.h"

/* Takes a view that was read as differential and is not yet sorted. */
bool numbered_names_are_likely(const struct view *view);

#endif
