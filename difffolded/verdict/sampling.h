/* sampling.h - what one sample weighs. A function of 400 samples is 20 off by chance alone, and
 * that is 5% whether a file says 400 or, in nanoseconds, 400,400,400. */
#ifndef DIFFFOLDED_VERDICT_SAMPLING_H
#define DIFFFOLDED_VERDICT_SAMPLING_H

#include "common/model/view/view.h"

struct sampling {
	double period;
	bool known; /* Otherwise the period is a guess, which only keeps rare functions quiet. */
};

/* Takes the unshaped stacks of one side's runs, which must have some weight. */
struct sampling sampling_of(const struct view *side, size_t runs);

#endif
