/* program.h - finds a program that has another name after the change: old/bench, new/bench-2. */
#ifndef DIFFFOLDED_PROGRAM_H
#define DIFFFOLDED_PROGRAM_H

#include "common/model/view/view.h"

/* Two of the profile's frames. */
struct renaming {
	uint32_t before, after;
};

/* Looks at the heaviest root that only the side before has, and at its like after. They are one
 * program if they mostly call the same functions. */
bool program_find_renaming(const struct view *view, struct renaming *renaming);

/* Gives the new name to the root, and to the frames that name its file: `[bench]`, bench`main. */
void program_rename(struct view *view, struct renaming renaming);

#endif
