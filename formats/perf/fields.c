#include "formats/perf/fields.h"

#include <unistd.h>

static bool is_in_value(char c)
{
	return !is_blank(c) && c != ',';
}

bool fields_find(struct span text, struct span name, struct span *value)
{
	for (struct span word; (word = span_take_word(&text)).len;) {
		if (word.len <= name.len || !span_equal(span_before(word, name.len), name))
			continue;
		*value = span_from(word, name.len);
		if (span_is(*value, ":"))
			*value = span_take_word(&text);
		else if (!span_strip_prefix(value, "="))
			continue;
		value->len = span_leading(*value, is_in_value);
		return true;
	}
	return false;
}

bool fields_check(const char *formula, struct error *error)
{
	for (struct span rest = span_of(formula);; rest = span_from(rest, 1)) {
		size_t name = span_leading(rest, is_word);

		rest = span_from(rest, name);
		if (!name || (rest.len && rest.ptr[0] != ',' && rest.ptr[0] != '*'))
			return error_set(error,
					 "'%s' is not FIELD, FIELD*FIELD, or a list of those",
					 formula);
		if (!rest.len)
			return true;
	}
}

static bool find_number(struct span text, struct span name, uint64_t *number)
{
	struct span value;

	if (!fields_find(text, name, &value) ||
	    !(span_strip_prefix(&value, "0x") ? span_to_hex : span_to_decimal)(value, number))
		return false;
	if (!span_is(name, "order"))
		return true;
	if (*number >= 32)
		return false;
	*number = (uint64_t)sysconf(_SC_PAGESIZE) << *number;
	return true;
}

static bool multiply(struct span factors, struct span text, weight_t *weight)
{
	uint64_t product = 1, number;
	bool overflow = false;

	while (factors.len) {
		if (!find_number(text, span_split(&factors, '*'), &number))
			return false;
		overflow |= __builtin_mul_overflow(product, number, &product);
	}
	*weight = overflow ? WEIGHT_MAX + 1 : weight_of(product);
	return true;
}

bool fields_weigh(const char *formula, struct span text, weight_t *weight)
{
	for (struct span choices = span_of(formula); choices.len;)
		if (multiply(span_split(&choices, ','), text, weight))
			return true;
	return false;
}
