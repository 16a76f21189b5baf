#include "common/cli/clock.h"

#include <stdlib.h>

#include "common/base/alloc.h"

#define LONGEST 4e18 /* Over a century, and still far from overflowing a sum. */

enum { DAY_SECONDS = 86400, FIRST_YEAR = 1971, LAST_YEAR = 2200 };

bool clock_parse_length(struct span text, uint64_t *length)
{
	static const struct {
		const char *symbol;
		double size;
	} units[] = { { "ns", 1 },     { "us", 1e3 },	{ "µs", 1e3 },
		      { "ms", 1e6 },   { "s", 1e9 },	{ "m", 60e9 },
		      { "min", 60e9 }, { "h", 3600e9 }, { "d", 86400e9 } };
	char *copy = alloc_string(text), *rest;
	double number = strtod(copy, &rest), product = 0;

	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (span_is(span_trim(span_of(rest)), units[i].symbol))
			product = number * units[i].size;
	free(copy);
	if (!(product >= 1 && product <= LONGEST))
		return false;
	*length = (uint64_t)(product + 0.5);
	return true;
}

/* Takes the prefix and a number from `least` to `most`, or else nothing. */
static bool take_field(struct span *text, const char *prefix, int least, int most, int *field)
{
	struct span rest = *text;
	uint64_t number;

	if (!span_strip_prefix(&rest, prefix) ||
	    !span_to_decimal(span_take(&rest, is_digit), &number) || number < (uint64_t)least ||
	    number > (uint64_t)most)
		return false;
	*field = (int)number;
	*text = rest;
	return true;
}

static bool take_date(struct span *text, struct clock_reading *reading)
{
	if (!take_field(text, "-", 1, 12, &reading->month) ||
	    !take_field(text, "-", 1, 31, &reading->day))
		return false;

	struct tm date = { .tm_year = reading->year - 1900,
			   .tm_mon = reading->month - 1,
			   .tm_mday = reading->day };

	timegm(&date); /* It moves a day that the month lacks. */
	return date.tm_mday == reading->day &&
	       (!text->len || span_strip_prefix(text, "T") || span_strip_prefix(text, " "));
}

static bool take_zone(struct span *text, struct clock_reading *reading)
{
	bool is_west = span_starts(*text, "-");
	int hours = 0, minutes = 0;

	reading->has_zone = span_strip_prefix(text, "Z") ||
			    take_field(text, is_west ? "-" : "+", 0, 14, &hours);
	take_field(text, ":", 0, 59, &minutes);
	reading->zone = (is_west ? -60 : 60) * (60 * hours + minutes);
	return reading->has_zone;
}

bool clock_parse(struct span text, struct clock_reading *reading)
{
	*reading = (struct clock_reading){ 0 };
	if (take_field(&text, "", FIRST_YEAR, LAST_YEAR, &reading->year)) {
		if (!take_date(&text, reading))
			return false;
		if (!text.len)
			return true;
	}
	if (!take_field(&text, "", 0, 23, &reading->hour) ||
	    !take_field(&text, ":", 0, 59, &reading->minute))
		return false;
	if (take_field(&text, ":", 0, 59, &reading->second) && span_strip_prefix(&text, "."))
		for (uint64_t place = CLOCK_SECOND; text.len && is_digit(*text.ptr);
		     text = span_from(text, 1))
			reading->fraction += (uint64_t)(*text.ptr - '0') * (place /= 10);
	return !text.len || (take_zone(&text, reading) && !text.len);
}

/* The clock may read so twice on one day, in summer time and out of it; or never. */
static bool moment_on(const struct clock_reading *reading, struct tm day, bool is_summer,
		      uint64_t *moment)
{
	day.tm_hour = reading->hour;
	day.tm_min = reading->minute;
	day.tm_sec = reading->second;
	day.tm_isdst = is_summer;

	time_t seconds = reading->has_zone ? timegm(&day) - reading->zone : mktime(&day);

	*moment = (uint64_t)seconds * CLOCK_SECOND + reading->fraction;
	return seconds > 0 && day.tm_hour == reading->hour && day.tm_min == reading->minute;
}

/* The nearest on the side that is wanted, or failing that on the other. */
static bool find(const struct clock_reading *reading, uint64_t from, bool wants_later,
		 uint64_t *moment)
{
	uint64_t least = UINT64_MAX, candidate;

	for (int days = -2; days <= 2; days++) {
		time_t seconds = (time_t)(from / CLOCK_SECOND) + (time_t)days * DAY_SECONDS;
		struct tm day = { .tm_year = reading->year - 1900,
				  .tm_mon = reading->month - 1,
				  .tm_mday = reading->day };

		if (!reading->year)
			gmtime_r(&seconds, &day);
		for (int is_summer = false; is_summer <= true; is_summer++) {
			if (!moment_on(reading, day, is_summer, &candidate))
				continue;

			uint64_t cost = (candidate > from ? candidate - from : from - candidate) |
					(uint64_t)((candidate > from) != wants_later) << 63;

			if (cost < least) {
				least = cost;
				*moment = candidate;
			}
		}
	}
	return least < UINT64_MAX;
}

bool clock_find_last(const struct clock_reading *reading, uint64_t until, uint64_t *moment)
{
	return find(reading, until, false, moment);
}

bool clock_find_next(const struct clock_reading *reading, uint64_t after, uint64_t *moment)
{
	return find(reading, after, true, moment);
}

struct clock_text clock_format(uint64_t moment)
{
	time_t seconds = (time_t)(moment / CLOCK_SECOND);
	struct clock_text result;
	struct tm local;

	tzset();
	strftime(result.text, sizeof(result.text), "%F %T %Z", localtime_r(&seconds, &local));
	return result;
}
