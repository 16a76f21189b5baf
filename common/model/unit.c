#include "common/model/unit.h"

#include <strings.h>

static const struct {
	struct unit unit;
	const char *other_symbols;
} measures[] = {
	{ { "ns", "nanoseconds", UNIT_TIME, 1 }, "nsec nsecs nanos" },
	/* The micro sign and the Greek letter look the same. */
	{ { "us", "microseconds", UNIT_TIME, 1000 }, "usec usecs micros µs μs" },
	{ { "ms", "milliseconds", UNIT_TIME, 1000000 }, "msec msecs millis" },
	{ { "s", "seconds", UNIT_TIME, 1000000000 }, "sec secs" },
	{ { "min", "minutes", UNIT_TIME, 60000000000 }, "mins" },
	{ { "h", "hours", UNIT_TIME, 3600000000000 }, "hr hrs" },
	{ { "bytes", "bytes", UNIT_BYTES, 1 }, "B" },
	{ { "KiB", "kilobytes", UNIT_BYTES, 1 << 10 }, "kB KB kbytes" },
	{ { "MiB", "megabytes", UNIT_BYTES, 1 << 20 }, "MB mbytes" },
	{ { "GiB", "gigabytes", UNIT_BYTES, 1 << 30 }, "GB gbytes" },
};

/* In any letter case, and with or without its s. */
static bool is_spelling_of(const char *name, const char *word)
{
	size_t length = strlen(name);

	return length + 1 >= strlen(word) && strncasecmp(name, word, length) == 0;
}

struct unit unit_named(const char *name)
{
	if (!name || !*name)
		return (struct unit){ 0 };
	for (size_t i = 0; i < COUNT_OF(measures); i++) {
		struct unit unit = measures[i].unit;

		if (unit_is(unit, name) || is_spelling_of(name, unit.word))
			return unit;
		for (struct span rest = span_of(measures[i].other_symbols); rest.len;)
			if (span_is(span_take_word(&rest), name))
				return unit;
	}
	return (struct unit){ name, name, UNIT_COUNT, 1 };
}

weight_t unit_convert(weight_t weight, struct unit from, struct unit to)
{
	if (from.size == to.size)
		return weight;
	if (from.size < to.size)
		return weight / (to.size / from.size);
	return weight_times(weight, from.size / to.size);
}
