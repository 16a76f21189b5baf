#include "difffolded/verdict/statistics.h"

#include <math.h>

#include "tests/unit/unit.h"

/* With one and with two degrees of freedom, the tails have closed forms. */
static void tails_match_closed_forms(void **state)
{
	for (int step = -8; step < 40; step++) {
		double t = pow(1.3, step);

		assert_true(fabs(student_tails(t, 1) / (2 * atan(1 / t) / M_PI) - 1) < 1e-6);
		assert_true(fabs(student_tails(-t, 2) / (1 - t / sqrt(2 + t * t)) - 1) < 1e-6);
	}
	assert_true(student_tails(INFINITY, 8) == 0);
	assert_true(student_tails(0, 8) == 1);
}

static void bounds_match_the_tables(void **state)
{
	static const struct {
		double chance, freedom, t;
	} table[] = { { 0.05, 4, 2.776 },   { 0.05, 8, 2.306 },	   { 0.001, 8, 5.041 },
		      { 0.01, 30, 2.750 },  { 0.05, 1000, 1.962 }, { 0.05, INFINITY, 1.960 },
		      { 0.001, 120, 3.373 } };

	for (size_t i = 0; i < COUNT_OF(table); i++)
		assert_true(fabs(student_bound(table[i].chance, table[i].freedom) - table[i].t) <
			    1e-3);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tails_match_closed_forms),
		cmocka_unit_test(bounds_match_the_tables),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
