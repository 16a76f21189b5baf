#include "formats/perf/events.h"

#include <inttypes.h>

#include "common/base/buffer.h"

#define MOST_LISTED 12

struct event {
	struct span name;
	uint32_t metric;
	struct sighting seen, in_input; /* The second in the input in hand. */
	bool hidden_from_perl, kept;
};

uint32_t events_metric(const struct events *events, uint32_t id)
{
	return events->items[id].metric;
}

void events_note(struct events *events, uint32_t id, struct sighting sighting)
{
	sighting_add(&events->items[id].seen, sighting);
	sighting_add(&events->items[id].in_input, sighting);
}

void events_release(struct events *events)
{
	intern_release(&events->keys);
	free(events->items);
}

bool events_is_tracepoint(struct span name)
{
	/* A probed function may be spelled like modifiers, as `keep` is. */
	if (span_starts(name, "probe:") || span_starts(name, "probe_"))
		return true;
	/* Of the other events, only a breakpoint has a ':' before its modifiers. */
	return span_has(metrics_bare_event(name), ':') && !span_starts(name, "mem:");
}

bool events_is_of_scheduler(struct span name)
{
	return events_role(name) == EVENT_SWITCH || span_contains(name, "migrations");
}

bool events_is_occurrence(struct span name)
{
	return events_is_tracepoint(name) || events_is_of_scheduler(name) ||
	       span_contains(name, "faults");
}

enum event_role events_role(struct span name)
{
	struct span base = metrics_bare_event(name);

	if (span_is(base, "context-switches") || span_is(base, "cs") ||
	    span_is(base, "sched:sched_switch") || base.len == 0)
		return EVENT_SWITCH;
	return span_is(base, "cpu-clock") || span_is(base, "task-clock") ? EVENT_CLOCK :
									   EVENT_UNTIMED;
}

/* A counter's period counts what it is named for, but a clock's counts nanoseconds. */
static struct span unit_of(struct span event, const struct perf_options *options, bool periods)
{
	if (options->unit)
		return span_of(options->unit);
	if (options->weight)
		return strstr(options->weight, "bytes") || strstr(options->weight, "order") ?
			       SPAN("bytes") :
			       span_of(options->weight);
	if (events_is_tracepoint(event))
		return SPAN("events");
	if (options->samples || !periods || !event.len)
		return SPAN("samples");
	return events_role(event) == EVENT_CLOCK ? SPAN("ns") : metrics_bare_event(event);
}

uint32_t events_add(struct events *events, struct event_key key, const struct load *load,
		    const struct perf_options *options)
{
	struct buffer bytes = { 0 };
	size_t known = events->keys.count;

	buffer_add_byte(&bytes, (char)(key.hidden_from_perl << 1 | key.has_period));
	buffer_add(&bytes, key.name);

	uint32_t id = intern_add(&events->keys, buffer_span(&bytes));

	buffer_release(&bytes);
	if (id < known)
		return id;

	char *name = alloc_string(key.name);
	char *unit = alloc_string(unit_of(key.name, options, key.has_period));
	struct metric metric = { key.hidden_from_perl ? "" : name, unit_named(unit),
				 .is_rooted_in_threads = !options->no_comm,
				 .sums_periods = key.has_period && !options->weight &&
						 !events_is_tracepoint(key.name) };

	ARRAY_RESERVE(events->items, events->capacity, events->keys.count);
	events->items[id] = (struct event){ .name = span_from(events->keys.texts[id], 1),
					    .metric = metrics_describe(&load->metrics, metric),
					    .hidden_from_perl = key.hidden_from_perl };
	free(name);
	free(unit);
	return id;
}

/* A hybrid CPU counts one event under two names. */
static struct span without_core_type(struct span name)
{
	if (!span_strip_prefix(&name, "cpu_core/"))
		span_strip_prefix(&name, "cpu_atom/");
	return name;
}

static int by_first_sighting(const void *a, const void *b)
{
	uint64_t first_a = ((const struct event *)a)->seen.first;
	uint64_t first_b = ((const struct event *)b)->seen.first;

	return ORDER(first_a, first_b);
}

/* Lists the named events that are kept, or those that are not. Returns how many there are. */
static size_t list(const struct events *events, bool kept, struct buffer *text)
{
	struct event *chosen = alloc_zeroed(events->keys.count, sizeof(*chosen));
	size_t count = 0;

	for (size_t i = 0; i < events->keys.count; i++)
		if (events->items[i].kept == kept && events->items[i].name.len)
			chosen[count++] = events->items[i];
	qsort(chosen, count, sizeof(*chosen), by_first_sighting);
	for (size_t i = 0; i < count && i < MOST_LISTED; i++)
		buffer_printf(text, "%s%.*s (%" PRIu64 " sample%s)", i ? ", " : "",
			      SPAN_ARG(chosen[i].name), chosen[i].seen.samples,
			      chosen[i].seen.samples == 1 ? "" : "s");
	if (count > MOST_LISTED)
		buffer_printf(text, " and %zu more", count - MOST_LISTED);
	free(chosen);
	return count;
}

static bool keep_matching(struct events *events, const char *filter, bool loosely)
{
	bool any = false;

	for (struct event *event = events->items; event < events->items + events->keys.count;
	     event++) {
		event->kept = span_is(event->name, filter) ||
			      (loosely && span_is(metrics_bare_event(event->name), filter));
		any |= event->kept;
	}
	return any;
}

/* For `--metric cpu`, which is to fit perf.data as it does the other formats. */
static void keep_first_synonym(struct events *events, const char *name)
{
	struct event *first = NULL;

	for (size_t i = 0; i < events->keys.count; i++) {
		struct event *event = &events->items[i];

		if (span_equal(metrics_subject(metrics_bare_event(event->name)),
			       metrics_subject(span_of(name))) &&
		    event->name.len && (!first || event->seen.first < first->seen.first))
			first = event;
	}
	/* Whoever names a clock or a counter of cycles is not to get the other in its place. */
	if (first &&
	    (events_role(first->name) == EVENT_CLOCK ? span_contains(span_of(name), "cycles") :
						       events_role(span_of(name)) == EVENT_CLOCK))
		return;
	for (size_t i = 0; first && i < events->keys.count; i++)
		events->items[i].kept = span_equal(without_core_type(events->items[i].name),
						   without_core_type(first->name));
}

static bool competes(const struct event *event, bool compat)
{
	return event->name.len &&
	       (compat ? !event->hidden_from_perl :
			 event->in_input.samples && !events_is_tracepoint(event->name));
}

static void keep_first_counter(struct events *events, bool compat)
{
	struct event *end = events->items + events->keys.count;
	const struct event *first = NULL;

	for (struct event *event = events->items; event < end; event++)
		if (competes(event, compat) &&
		    (!first || (compat ? event->seen.first < first->seen.first :
					 event->in_input.first < first->in_input.first)))
			first = event;
	for (struct event *event = events->items; event < end; event++)
		event->kept = !first || !event->name.len ||
			      (compat ? span_equal(event->name, first->name) :
					span_equal(without_core_type(event->name),
						   without_core_type(first->name)));
}

static bool mixes_tracepoints(const struct events *events)
{
	size_t tracepoints = 0;

	for (size_t i = 0; i < events->keys.count; i++)
		tracepoints += events_is_tracepoint(events->items[i].name);
	return tracepoints && events->keys.count > 1;
}

static void remark_on_choice(const struct events *events, const struct perf_options *options,
			     struct report *report)
{
	struct buffer kept = { 0 }, dropped = { 0 };

	list(events, true, &kept);
	if (list(events, false, &dropped))
		report_remark_on(
			report, REMARK_GENERAL,
			options->event_filter ? "" : ". Choose another with --event-filter",
			"kept %s; dropped %s", buffer_string(&kept), buffer_string(&dropped));
	else if (mixes_tracepoints(events) && !options->weight)
		report_remark_on(report, REMARK_GENERAL, ". Choose one with --event-filter",
				 "the profile mixes the events %s", buffer_string(&kept));
	buffer_release(&kept);
	buffer_release(&dropped);
}

static bool no_match(const struct events *events, const char *filter, struct error *error)
{
	struct buffer seen = { 0 };

	if (!list(events, false, &seen))
		buffer_add_string(&seen, "no event names");
	error_set(error, "no event matches '%s'; the input has %s", filter, buffer_string(&seen));
	buffer_release(&seen);
	return false;
}

void events_offer(struct events *events, const struct perf_options *options,
		  struct metrics *metrics)
{
	const char *filter = options->event_filter;

	metrics_take_charge(metrics);
	if (options->compat || !events->keys.count)
		return;
	if (!filter)
		keep_first_counter(events, false);
	else if (!keep_matching(events, filter, true) && filter == metrics->asked)
		keep_first_synonym(events, filter);
	for (size_t i = 0; i < events->keys.count; i++) {
		struct event *event = &events->items[i];

		if (event->in_input.samples && (event->kept || !filter))
			metrics_offer(metrics, event->metric, event->name, event->kept);
		else if (event->in_input.samples)
			metrics_rule_out(metrics, event->metric);
		event->in_input.samples = 0;
	}
}

/* To Perl all the files are one text, and it minds no units. */
static void choose_as_perl(struct events *events, const char *filter, struct view *view)
{
	if (!filter)
		keep_first_counter(events, true);
	else if (!keep_matching(events, filter, false))
		keep_matching(events, filter, true);
	for (size_t i = 0; i < events->keys.count; i++)
		view->metrics.items[events->items[i].metric].chosen |=
			events->items[i].kept || events->items[i].hidden_from_perl;
}

bool events_finish(struct events *events, const struct perf_options *options, struct load *load,
		   struct error *error)
{
	bool matches = !options->event_filter;

	if (events->keys.count == 0)
		return true;
	if (options->compat)
		choose_as_perl(events, options->event_filter, load->view);
	for (size_t i = 0; i < events->keys.count; i++)
		matches |= events->items[i].kept;
	if (!matches)
		return no_match(events, options->event_filter, error);
	for (size_t i = 0; i < events->keys.count; i++)
		events->items[i].kept = load->view->metrics.items[events->items[i].metric].chosen;
	remark_on_choice(events, options, load->report);
	return true;
}

void events_report_untimed(struct events *events, bool clocks_used, struct report *report)
{
	struct buffer dropped = { 0 };

	for (size_t i = 0; i < events->keys.count; i++) {
		enum event_role role = events_role(events->items[i].name);

		events->items[i].kept = role == EVENT_SWITCH ||
					(role == EVENT_CLOCK && clocks_used);
	}
	if (list(events, false, &dropped))
		report_remark(
			report, "dropped %s, since only context switches%s tell the time asked for",
			buffer_string(&dropped), clocks_used ? ", cpu-clock and task-clock" : "");
	buffer_release(&dropped);
}
