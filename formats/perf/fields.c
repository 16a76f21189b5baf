#include "formats/perf/fields.h"

#include <unistd.h>

#include "common/io/cursor.h"

/* The bits of sched:sched_switch's prev_state. */
#define STATE_NOT_RUNNABLE 0xff
#define STATE_DEAD 0x30

static bool is_in_value(char c)
{
	return !is_blank(c) && c != ',';
}

/* The value runs to the next blank or comma. */
static bool find_in_text(struct span text, struct span name, struct span *value)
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

static bool read_field(const struct field *field, struct span bytes, uint64_t *number)
{
	union {
		uint8_t u8;
		uint16_t u16;
		uint32_t u32;
		uint64_t u64;
	} value = { .u64 = 0 };
	struct cursor cursor = cursor_over(bytes);
	uint64_t size = field->size;

	take_bytes(&cursor, field->offset);
	take_into(&cursor, &value, size);
	*number = size == 1 ? value.u8 : size == 2 ? value.u16 : size == 4 ? value.u32 : value.u64;
	return !cursor.overrun && !(field->is_signed && *number >> (8 * size - 1));
}

bool fields_number(const struct perf_sample *sample, struct span name, uint64_t *number)
{
	struct span value;

	if (!sample->layout)
		return find_in_text(sample->text, name, &value) &&
		       (span_strip_prefix(&value, "0x") ? span_to_hex : span_to_decimal)(value,
											 number);
	for (size_t i = 0; i < sample->layout->count; i++)
		if (span_equal(sample->layout->items[i].name, name))
			return read_field(&sample->layout->items[i], sample->bytes, number);
	return false;
}

enum departure fields_departure(const struct perf_sample *sample)
{
	struct span letters = SPAN("");
	uint64_t bits;

	if (sample->layout && fields_number(sample, SPAN("prev_state"), &bits))
		return bits & STATE_DEAD	 ? LEAVES_DEAD :
		       bits & STATE_NOT_RUNNABLE ? LEAVES_TO_SLEEP :
						   LEAVES_PREEMPTED;
	find_in_text(sample->text, SPAN("prev_state"), &letters);
	if (span_starts(letters, "X") || span_starts(letters, "Z"))
		return LEAVES_DEAD;
	return span_starts(letters, "R") ? LEAVES_PREEMPTED : LEAVES_TO_SLEEP;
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

static bool find_factor(const struct perf_sample *sample, struct span name, uint64_t *number)
{
	if (!fields_number(sample, name, number))
		return false;
	if (!span_is(name, "order"))
		return true;
	if (*number >= 32)
		return false;
	*number = (uint64_t)sysconf(_SC_PAGESIZE) << *number;
	return true;
}

static bool multiply(struct span factors, const struct perf_sample *sample, weight_t *weight)
{
	uint64_t product = 1, number;
	bool overflow = false;

	while (factors.len) {
		if (!find_factor(sample, span_split(&factors, '*'), &number))
			return false;
		overflow |= __builtin_mul_overflow(product, number, &product);
	}
	*weight = overflow ? WEIGHT_MAX + 1 : weight_of(product);
	return true;
}

bool fields_weigh(const char *formula, const struct perf_sample *sample, weight_t *weight)
{
	for (struct span choices = span_of(formula); choices.len;)
		if (multiply(span_split(&choices, ','), sample, weight))
			return true;
	return false;
}
