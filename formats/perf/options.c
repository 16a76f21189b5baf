#include "formats/perf/options.h"

#include <errno.h>
#include <unistd.h>

#include "common/symbols/binary.h"
#include "formats/perf/fields.h"
#include "formats/perf/text/header.h"

bool perf_parse_until(const char *text, void *target, struct error *error)
{
	return header_parse_time(span_of(text), target) ||
	       error_set(error, "'%s' is not a time in seconds, as perf script prints them", text);
}

bool perf_parse_weight(const char *text, void *target, struct error *error)
{
	return fields_check(text, error) && cli_string(text, target, error);
}

bool perf_parse_path(const char *text, void *target, struct error *error)
{
	if (access(text, R_OK) != 0)
		return error_set(error, "cannot read '%s' (%s)", text, strerror(errno));
	return cli_string(text, target, error);
}

bool perf_parse_all(const char *text, void *target, struct error *error)
{
	struct perf_options *options = target;

	return options->kernel = options->jit = true;
}

/* A script's unset variable gives an empty text, which Perl takes for no filter. */
bool perf_parse_event(const char *text, void *target, struct error *error)
{
	return cli_string(*text ? text : NULL, target, error);
}

void perf_options_check(const struct perf_options *options)
{
	bool off_cpu = options->off_cpu || options->hot_cold;

	if (options->samples + off_cpu + (options->weight != NULL) > 1)
		cli_usage_error("choose one of --samples, --weight, --off-cpu and --hot-cold");
	if (options->until && !off_cpu && !options->leaks)
		cli_usage_error("--until needs --off-cpu or --hot-cold, or --leaks");
	if (options->event_filter && off_cpu)
		cli_usage_error("--off-cpu and --hot-cold choose their own events; "
				"leave out --event-filter");
	if (options->leaks &&
	    (options->samples || options->weight || off_cpu || options->event_filter))
		cli_usage_error(
			"--leaks chooses its own events and weights: give no other option for those");
	if (options->inlines && !binary_supported())
		die("--inline needs elfutils, which is not installed or was left out of this build");
}
