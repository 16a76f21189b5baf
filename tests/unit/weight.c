#include "tests/unit/unit.h"

#include "common/model/weight.h"

static weight_t parsed(const char *text)
{
	weight_t weight = 0;

	assert_true(weight_parse(span_of(text), &weight));
	return weight;
}

static void numbers_come_back_in_plain_decimals(void **state)
{
	static const char *const pairs[][2] = {
		{ "0", "0" },
		{ "007", "7" },
		{ "1.50", "1.5" },
		{ "3.", "3" },
		{ ".25", "0.25" },
		{ "1e3", "1000" },
		{ "1.5E+2", "150" },
		{ "25e-3", "0.025" },
		{ "0e999999999999999999999", "0" },
		{ "1e-999999999999999999999", "0" },
		{ "0.0000000000000000019", "0.000000000000000001" },
		{ "9007199254740993", "9007199254740993" },
		{ "18446744073709551615", "18446744073709551615" },
		{ "18446744073709551614.999999999999999999",
		  "18446744073709551614.999999999999999999" },
	};
	char text[WEIGHT_TEXT_SIZE];

	for (size_t i = 0; i < COUNT_OF(pairs); i++)
		assert_span(weight_format(parsed(pairs[i][0]), text), pairs[i][1]);
}

static void other_words_are_not_numbers(void **state)
{
	static const char *const words[] = { "",    ".",  "-1",	 "+1",	"1e",	 "e5",
					     "1,5", "1 ", "0x1", "nan", "1.2.3", "1e+-2" };
	weight_t weight;

	for (size_t i = 0; i < COUNT_OF(words); i++)
		assert_false(weight_parse(span_of(words[i]), &weight));
}

static void overflow_sticks(void **state)
{
	weight_t sum = 0;

	assert_true(parsed("18446744073709551616") > WEIGHT_MAX);
	assert_true(parsed("1e999999999999") > WEIGHT_MAX);
	assert_true(parsed("340282366920938463463374607431768211456") > WEIGHT_MAX);
	for (int i = 0; i < 100; i++)
		sum = weight_add(sum, WEIGHT_MAX);
	assert_true(sum == WEIGHT_MAX + 1);
}

static void decimals_add_up_exactly(void **state)
{
	assert_true(weight_add(parsed("0.1"), parsed("0.2")) == parsed("0.3"));
	assert_true(weight_to_double(parsed("4503599627370497")) == 4503599627370497.0);
	assert_true(weight_to_double(parsed("2.5")) == 2.5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_come_back_in_plain_decimals),
		cmocka_unit_test(other_words_are_not_numbers),
		cmocka_unit_test(overflow_sticks),
		cmocka_unit_test(decimals_add_up_exactly),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
