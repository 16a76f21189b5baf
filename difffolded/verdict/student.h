/* student.h - Student's t distribution. The degrees of freedom need not be whole, and INFINITY
 * gives the normal distribution. */
#ifndef DIFFFOLDED_VERDICT_STUDENT_H
#define DIFFFOLDED_VERDICT_STUDENT_H

/* The chance of a value further from 0 than t, on either side. */
double student_tails(double t, double freedom);

/* The t for which that is `chance`. */
double student_bound(double chance, double freedom);

#endif
