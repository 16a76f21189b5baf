#include "common/model/unit.h"

static const struct {
	struct unit unit;
	const char *other_symbol;
} measures[] = {
	{ { "ns", "nanoseconds", UNIT_TIME, 1 }, "nsec" },
	{ { "us", "microseconds", UNIT_TIME, 1000 }, "µs" },
	{ { "ms", "milliseconds", UNIT_TIME, 1000000 }, "msec" },
	{ { "s", "seconds", UNIT_TIME, 1000000000 }, "sec" },
	{ { "bytes", "bytes", UNIT_BYTES, 1 }, "B" },
	{ { "KiB", "kilobytes", UNIT_BYTES, 1 << 10 }, "kB" },
	{ { "MiB", "megabytes", UNIT_BYTES, 1 << 20 }, "MB" },
};

struct unit unit_named(const char *name)
{
	if (!name || !*name)
		return (struct unit){ 0 };
	for (size_t i = 0; i < COUNT_OF(measures); i++) {
		struct unit unit = measures[i].unit;
		struct span plural = span_of(unit.word);

		if (unit_is(unit, name) || strcmp(name, measures[i].other_symbol) == 0 ||
		    span_is(plural, name) || span_is(span_before(plural, plural.len - 1), name))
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
	return weight > WEIGHT_MAX / (from.size / to.size) ? WEIGHT_MAX + 1 :
							     weight * (from.size / to.size);
}
