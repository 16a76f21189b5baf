/* side.h - the two things that are compared. */
#ifndef DIFFFOLDED_SIDE_H
#define DIFFFOLDED_SIDE_H

enum side { BEFORE, AFTER, SIDES };

#endif
