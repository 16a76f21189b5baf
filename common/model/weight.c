#include "common/model/weight.h"

/* Any larger exponent gives the same result: zero, or an overflow. */
#define LARGEST_EXPONENT INT32_MAX

static bool parse_exponent(struct span text, int64_t *exponent)
{
	uint64_t size;

	if (!span_strip_prefix(&text, "e") && !span_strip_prefix(&text, "E"))
		return false;

	bool negative = !span_strip_prefix(&text, "+") && span_strip_prefix(&text, "-");

	if (!span_all(text, is_digit))
		return false;
	if (!span_to_decimal(text, &size) || size > LARGEST_EXPONENT)
		size = LARGEST_EXPONENT;
	*exponent = negative ? -(int64_t)size : (int64_t)size;
	return true;
}

/* Shifts digits into *value until *places, the number still wanted, runs out. */
static void shift_in(weight_t *value, struct span digits, int64_t *places)
{
	for (size_t i = 0; i<digits.len && * places> 0; i++, --*places)
		*value = weight_add(*value * 10, (weight_t)(digits.ptr[i] - '0'));
}

bool weight_parse(struct span text, weight_t *weight)
{
	uint64_t count;

	if (span_to_decimal(text, &count)) {
		*weight = weight_of(count);
		return true;
	}

	struct span whole = span_take(&text, is_digit);
	struct span fraction = span_strip_prefix(&text, ".") ? span_take(&text, is_digit) :
							       SPAN("");
	int64_t exponent = 0;

	if (whole.len + fraction.len == 0 || (text.len && !parse_exponent(text, &exponent)))
		return false;

	int64_t places = (int64_t)whole.len + exponent + WEIGHT_DECIMALS;

	*weight = 0;
	shift_in(weight, whole, &places);
	shift_in(weight, fraction, &places);
	while (places > 0 && *weight != 0 && *weight <= WEIGHT_MAX)
		shift_in(weight, SPAN("0"), &places);
	return true;
}

/* Writes backwards from `end`, padding with zeros to `width`, and returns the start. */
static char *put_digits(char *end, uint64_t value, int width)
{
	for (; value || width > 0; value /= 10, width--)
		*--end = (char)('0' + value % 10);
	return end;
}

struct span weight_format(weight_t weight, char text[WEIGHT_TEXT_SIZE])
{
	uint64_t whole = (uint64_t)(weight / WEIGHT_ONE);
	uint64_t fraction = (uint64_t)(weight - weight_of(whole));
	char *end = text + WEIGHT_TEXT_SIZE - 1, *start = end;

	*end = '\0';
	if (fraction) {
		int decimals = WEIGHT_DECIMALS;

		for (; fraction % 10 == 0; fraction /= 10)
			decimals--;
		start = put_digits(start, fraction, decimals);
		*--start = '.';
	}
	start = put_digits(start, whole, 1);
	return (struct span){ start, (size_t)(end - start) };
}

double weight_to_double(weight_t weight)
{
	/* In two parts, so that a whole number converts as it would by itself. */
	uint64_t whole = (uint64_t)(weight / WEIGHT_ONE);

	return (double)whole + (double)(uint64_t)(weight - weight_of(whole)) / (double)WEIGHT_ONE;
}
