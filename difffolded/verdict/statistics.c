#include "difffolded/verdict/statistics.h"

#include <math.h>

#include "common/base/alloc.h"
#include "common/base/span.h"

#define FRACTION_TERMS 100
#define BISECTIONS 60

static int ascending(const void *left, const void *right)
{
	const double *a = left, *b = right;

	return ORDER(*a, *b);
}

double median_of(const double *values, size_t count)
{
	double *sorted = alloc_resize(NULL, count, sizeof(*sorted));

	memcpy(sorted, values, count * sizeof(*sorted));
	qsort(sorted, count, sizeof(*sorted), ascending);

	double median = sorted[(count - 1) / 2];

	free(sorted);
	return median;
}

/* The regularized incomplete beta function by its continued fraction, evaluated from the far end.
 * That converges quickly below the mean, and symmetry gives the rest. */
static double incomplete_beta(double x, double a, double b)
{
	double tail = 1;

	if (x > (a + 1) / (a + b + 2))
		return 1 - incomplete_beta(1 - x, b, a);
	for (int m = FRACTION_TERMS; m >= 0; m--) {
		double at = a + 2 * m;

		tail = 1 - (a + m) * (a + b + m) * x / (at * (at + 1)) / tail;
		if (m > 0)
			tail = 1 + m * (b - m) * x / ((at - 1) * at) / tail;
	}
	return exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)) / (a * tail);
}

double student_tails(double t, double freedom)
{
	if (isinf(freedom))
		return erfc(fabs(t) / M_SQRT2);
	return incomplete_beta(freedom / (freedom + t * t), freedom / 2, 0.5);
}

double student_bound(double chance, double freedom)
{
	double low = 0, high = 1;

	while (student_tails(high, freedom) > chance)
		high *= 2;
	for (int i = 0; i < BISECTIONS; i++) {
		double middle = (low + high) / 2;

		*(student_tails(middle, freedom) > chance ? &low : &high) = middle;
	}
	return high;
}
