/* statistics.h - the median, and Student's t distribution. */
#ifndef DIFFFOLDED_VERDICT_STATISTICS_H
#define DIFFFOLDED_VERDICT_STATISTICS_H

#include <stddef.h>

/* The lower one of an even count, so that it is always one of the values. There must be some. */
double median_of(const double *values, size_t count);

/* The chance of a value further from 0 than t, on either side. The degrees of freedom need not be
 * whole, and INFINITY gives the normal distribution. */
double student_tails(double t, double freedom);

/* The t for which that is `chance`. */
double student_bound(double chance, double freedom);

#endif
