#include "formats/jfr/settings.h"

#include "common/cli/clock.h"
#include "common/model/weight.h"

#define USUAL_CPU_INTERVAL 10000000
#define USUAL_WALL_INTERVAL 50000000

static uint64_t number_of(struct span text)
{
	weight_t number;

	return weight_parse(span_trim(text), &number) && number / WEIGHT_ONE <= INT64_MAX ?
		       (uint64_t)(number / WEIGHT_ONE) :
		       0;
}

void jfr_settings_note(struct jfr_settings *settings, struct span name, struct span value)
{
	if (span_is(name, "event")) {
		settings->samples_by_wall = span_is(value, "wall");
		settings->samples_by_time = span_is_among(value,
							  "wall cpu itimer ctimer cpu-clock");
	} else if (span_is(name, "interval")) {
		settings->interval = number_of(value);
	} else if (span_is(name, "wall")) {
		settings->has_wall = true;
		settings->wall = number_of(value);
	}
}

void jfr_period_note(struct jfr_period *period, struct span value, uint64_t time)
{
	if ((!period->length || time < period->since) && clock_parse_length(value, &period->length))
		period->since = time;
}

uint64_t jfr_cpu_interval(const struct jfr_settings *settings)
{
	if (!settings->samples_by_time)
		return settings->in_java.length;
	return settings->interval ? settings->interval : USUAL_CPU_INTERVAL;
}

uint64_t jfr_native_slowing(const struct jfr_settings *settings)
{
	uint64_t java = settings->in_java.length, native = settings->in_native.length;

	if (!java || !native)
		return 1;
	return native % java ? 0 : native / java;
}

uint64_t jfr_wall_interval(const struct jfr_settings *settings)
{
	uint64_t stated = settings->has_wall ? settings->wall : settings->interval;

	return stated ? stated : USUAL_WALL_INTERVAL;
}

double jfr_throttle_rate(struct span value)
{
	static const struct {
		const char *symbol;
		double seconds;
	} periods[] = { { "ns", 1e-9 }, { "us", 1e-6 }, { "ms", 1e-3 }, { "s", 1 },
			{ "m", 60 },	{ "h", 3600 },	{ "d", 86400 } };
	uint64_t count = number_of(span_split(&value, '/'));

	for (size_t i = 0; i < COUNT_OF(periods); i++)
		if (span_is(span_trim(value), periods[i].symbol))
			return (double)count / periods[i].seconds;
	return 0;
}
