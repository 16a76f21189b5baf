#include "tests/unit/unit.h"

#include "formats/jfr/bytes.h"

static void skipping_numbers_ends_where_taking_them_does(void **state)
{
	unsigned char bytes[400];
	uint64_t random = 1;

	/* From numbers of one byte each to numbers of nine. */
	for (unsigned density = 0; density <= 32; density++) {
		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = random_below(&random, 32) < density ? 0x81 : 0x01;

		const struct cursor start =
			cursor_over((struct span){ (char *)bytes, sizeof(bytes) });
		struct cursor taken = start;

		for (uint64_t count = 1; !taken.overrun; count++) {
			struct cursor skipped = start;

			jfr_take_number(&taken);
			jfr_skip_numbers(&skipped, count);
			assert_int_equal(skipped.overrun, taken.overrun);
			assert_int_equal(skipped.rest.len, taken.rest.len);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(skipping_numbers_ends_where_taking_them_does),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
