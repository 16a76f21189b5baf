#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "common/base/utf8.h"
#include "flamegraph/number.h"

static void assert_prints_as_printf(double value)
{
	struct buffer ours = { 0 };
	char expected[400];

	for (int decimals = 0; decimals <= 2; decimals++) {
		ours.len = 0;
		number_add_fixed(&ours, value, decimals);
		snprintf(expected, sizeof(expected), "%.*f", decimals, value);
		assert_string_equal(buffer_string(&ours), expected);
		if (fabs(value) < 1e13)
			assert_true(number_round(value, decimals) == strtod(expected, NULL));
	}
	buffer_release(&ours);
}

static void fixed_numbers_round_as_printf_does(void **state)
{
	/* Every tie of each precision, and the doubles on both sides of it. */
	for (int step = -400; step < 20000; step++) {
		double value = step / 200.0;

		assert_prints_as_printf(value);
		assert_prints_as_printf(nextafter(value, INFINITY));
		assert_prints_as_printf(nextafter(value, -INFINITY));
	}
	for (int exponent = -20; exponent < 40; exponent++)
		assert_prints_as_printf(0.999995 * pow(10, exponent));
}

static void valid_sequences_decode(void **state)
{
	struct span text = SPAN("\x7F\xC2\x80\xDF\xBF\xE0\xA0\x80\xED\x9F\xBF\xF4\x8F\xBF\xBF");
	const uint32_t codes[] = { 0x7F, 0x80, 0x7FF, 0x800, 0xD7FF, 0x10FFFF };

	for (size_t i = 0; i < COUNT_OF(codes); i++)
		assert_int_equal(utf8_take(&text), codes[i]);
	assert_int_equal(text.len, 0);
}

static void each_invalid_byte_is_one_character(void **state)
{
	/* Overlong twice, a surrogate, past U+10FFFF, five bytes, and cut short. */
	struct span text = SPAN("\xC0\xAF\xE0\x9F\xBF\xED\xA0\x80\xF4\x90\x80\x80"
				"\xF8\x88\x80\x80\x80\xE2\x82");

	for (size_t left = text.len; left > 0; left--) {
		assert_int_equal(text.len, left);
		assert_int_equal(utf8_take(&text), UTF8_REPLACEMENT);
	}
}

static void both_directions_see_the_same_characters(void **state)
{
	const char bytes[] = "a\x80\x9F\xBF\xC3\xE2\xED\xF0";
	char text[5];

	for (unsigned choice = 0; choice < 1U << 3 * sizeof(text); choice++) {
		struct span forward = { text, sizeof(text) }, backward = forward;
		uint32_t codes[sizeof(text)];
		size_t count = 0;

		for (size_t i = 0; i < sizeof(text); i++)
			text[i] = bytes[choice >> 3 * i & 7];
		while (forward.len)
			codes[count++] = utf8_take(&forward);
		while (count)
			assert_int_equal(utf8_take_last(&backward), codes[--count]);
		assert_int_equal(backward.len, 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(fixed_numbers_round_as_printf_does),
		cmocka_unit_test(valid_sequences_decode),
		cmocka_unit_test(each_invalid_byte_is_one_character),
		cmocka_unit_test(both_directions_see_the_same_characters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
