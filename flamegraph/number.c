#include "flamegraph/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "common/model/unit.h"

/* Below this, a value in hundredths is a whole number that a double holds. */
#define LARGEST_FIXED 1e13

static const unsigned powers_of_ten[] = { 1, 10, 100 };

static const struct magnitude times[] = {
	{ " ns", 1 },	  { " µs", 1e3 },   { " ms", 1e6 }, { " s", 1e9 },
	{ " min", 60e9 }, { " h", 3600e9 }, { 0 },
};
static const struct magnitude sizes[] = {
	{ " B", 1 },	    { " KiB", 0x1p10 }, { " MiB", 0x1p20 }, { " GiB", 0x1p30 },
	{ " TiB", 0x1p40 }, { " PiB", 0x1p50 }, { " EiB", 0x1p60 }, { 0 },
};
static const struct magnitude multiples[] = {
	{ "", 1 },     { "k", 1e3 },  { "M", 1e6 },  { "G", 1e9 },
	{ "T", 1e12 }, { "P", 1e15 }, { "E", 1e18 }, { 0 },
};

/* The magnitude in units of the last decimal, with a tie going to the even one, as in printf(). */
static uint64_t to_fixed(double value, int decimals)
{
	double scaled = fabs(value) * powers_of_ten[decimals];
	int64_t whole = (int64_t)scaled;
	double rest = scaled - (double)whole;

	if (rest != 0.5)
		return (uint64_t)whole + (rest > 0.5);

	/* The product may only have been rounded to a tie. A long double holds all its bits. */
	long double exact = (long double)fabs(value) * powers_of_ten[decimals];

	return (uint64_t)whole + (exact > scaled || (exact == scaled && whole % 2));
}

double number_round(double value, int decimals)
{
	if (fabs(value) >= LARGEST_FIXED)
		return value;
	return copysign((double)to_fixed(value, decimals) / powers_of_ten[decimals], value);
}

void number_add_fixed(struct buffer *out, double value, int decimals)
{
	char text[32], *end = text + sizeof(text), *start = end;

	if (fabs(value) >= LARGEST_FIXED) {
		buffer_printf(out, "%.*f", decimals, value);
		return;
	}
	for (uint64_t rest = to_fixed(value, decimals); rest || decimals >= 0; rest /= 10) {
		*--start = (char)('0' + rest % 10);
		if (--decimals == 0)
			*--start = '.';
	}
	if (signbit(value))
		*--start = '-';
	buffer_add(out, (struct span){ start, (size_t)(end - start) });
}

static void add_with_commas(struct buffer *out, struct span digits)
{
	for (size_t i = 0; i < digits.len; i++) {
		if (i > 0 && (digits.len - i) % 3 == 0)
			buffer_add_byte(out, ',');
		buffer_add_byte(out, digits.ptr[i]);
	}
}

static void add_whole(struct buffer *out, weight_t count, double factor)
{
	char text[DBL_MAX_10_EXP + 2];
	struct span digits = weight_format(count, text);

	/* A whole count stays exact, also where a double could not hold it. */
	if (factor != 1 || span_has(digits, '.')) {
		snprintf(text, sizeof(text), "%.0f", weight_to_double(count) * factor);
		digits = span_of(text);
	}
	add_with_commas(out, digits);
}

static int decimals_for_three_digits(double value)
{
	return value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
}

static double round_to_three_digits(double value)
{
	return number_round(value, decimals_for_three_digits(value));
}

static void add_in_units(struct buffer *out, double value, const struct magnitude *units)
{
	const struct magnitude *unit = units;

	while (unit[1].symbol &&
	       round_to_three_digits(value / unit->size) >= unit[1].size / unit->size)
		unit++;
	value /= unit->size;

	bool whole = unit == units && value == number_round(value, 0);

	number_add_fixed(out, value, whole ? 0 : decimals_for_three_digits(value));
	buffer_add_string(out, unit->symbol);
}

struct scale number_scale(const char *count_name)
{
	struct unit unit = unit_named(count_name);

	if (unit_is_measure(unit))
		return (struct scale){ unit.dimension == UNIT_TIME ? times : sizes,
				       (double)unit.size, true };
	return (struct scale){ multiples, 1, false };
}

bool number_add_count(struct buffer *out, weight_t count, const struct graph_options *options)
{
	if (!options->human) {
		add_whole(out, count, options->factor);
		return false;
	}

	double value = weight_to_double(count) * options->factor;
	struct scale scale = number_scale(options->count_name);

	add_in_units(out, value * scale.count_size, scale.units);
	return scale.is_named;
}

void number_add_share(struct buffer *out, weight_t part, weight_t whole,
		      const struct graph_options *options)
{
	double count = weight_to_double(part), total = weight_to_double(whole);
	double shown = number_round(count * options->factor, 0);

	/* The factor cancels out, but where it makes a count whole it decides Perl's ties. */
	if (shown > 0 && fabs(count * options->factor - shown) < shown * 1e-12) {
		count = shown;
		total *= options->factor;
	}
	number_add_fixed(out, 100 * count / total, 2);
	buffer_add_byte(out, '%');
}

void number_add_change(struct buffer *out, double change, weight_t whole,
		       const struct graph_options *options)
{
	if (options->negate && change != 0)
		change = -change;
	if (change > 0)
		buffer_add_byte(out, '+');
	number_add_fixed(out, 100 * change / weight_to_double(whole), 2);
	buffer_add_byte(out, '%');
}
