#include "formats/pprof/units.h"

static const struct pprof_measure measures[] = {
	{ "ns", "nanoseconds", "time", 1 },	{ "us", "microseconds", "time", 1000 },
	{ "µs", "microseconds", "time", 1000 }, { "ms", "milliseconds", "time", 1000000 },
	{ "s", "seconds", "time", 1000000000 }, { "bytes", "bytes", "space", 0 },
	{ "B", "bytes", "space", 0 },
};

const struct pprof_measure *pprof_measure_of(struct span unit)
{
	for (size_t i = 0; i < COUNT_OF(measures); i++) {
		struct span plural = span_of(measures[i].theirs);

		if (span_is(unit, measures[i].ours) || span_equal(unit, plural) ||
		    span_equal(unit, span_before(plural, plural.len - 1)))
			return &measures[i];
	}
	return NULL;
}

/* What a type counts, where its unit says only that it does. */
static struct span thing_counted(struct span type)
{
	if (span_ends(type, "objects"))
		return SPAN("objects");
	if (!type.len || span_is(type, "sample") || span_is(type, "cpu") || span_is(type, "wall"))
		return SPAN("samples");
	return type;
}

struct span pprof_unit_of(struct span type, struct span unit, weight_t *step)
{
	struct span divisor = unit, whole = span_split(&divisor, '/');
	uint64_t parts;

	*step = WEIGHT_ONE;
	if (span_to_decimal(divisor, &parts) && parts && PPROF_MOST_PARTS % parts == 0) {
		*step /= parts;
		unit = whole;
	}

	const struct pprof_measure *measure = pprof_measure_of(unit);

	if (measure)
		return span_of(measure->ours);
	if (span_is(unit, "sample"))
		return SPAN("samples");
	return !unit.len || span_is(unit, "count") ? thing_counted(type) : unit;
}
