/* bpftrace.c - folds one map of bpftrace's output, printed as text or as JSON. */
#include "formats/blocks/block.h"
#include "formats/bpftrace/capture.h"
#include "formats/bpftrace/printed.h"
#include "formats/bpftrace/text.h"

/* A script's printf() may write JSON too, but then bpftrace's own lines are text. */
static bool is_json(struct span head)
{
	if (!span_contains(head, "\"type\"") || !span_contains(head, "\"data\""))
		return false;
	while (head.len) {
		struct span line = span_split(&head, '\n');

		if (span_starts(line, "@") || text_is_banner(line))
			return false;
	}
	return true;
}

static enum fit probe(struct span head)
{
	bool banner = false, printed = false;

	if (is_json(head) &&
	    (span_contains(head, "\"@") || span_contains(head, "\"attached_probes\"")))
		return FIT_SURE;
	for (struct span rest = head; rest.len;) {
		struct span line = span_take_line(&rest);

		if (span_has(line, '@') && text_opens_entry(line))
			return FIT_SURE;
		banner = banner || text_is_banner(line);
		printed = printed || printed_starts_stack(line);
	}
	return banner || (printed && !block_is_in(head)) ? FIT_WEAK : FIT_NONE;
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	struct capture *capture = load->state;
	const char *map = load->options->bpftrace.map;
	bool json = is_json(load->head);

	if (!capture->load)
		maps_init(&capture->maps, map ? map : load->options->metric, &load->metrics);
	capture->load = load;

	bool ok = load_text(load, in, json ? &json_reader : &text_reader, capture, json, error);

	maps_offer(&capture->maps, load->options->compat);
	return ok;
}

/* For input with no map. Other tracers' frames can look like stacks that a script has printed. */
static bool is_foreign(const struct load *load)
{
	const struct capture *capture = load->state;

	if (capture->maps.all.count == 0)
		return capture->other_text;
	return !load->options->format && load->lookalike && load->lookalike != load->format;
}

static bool finish(struct load *load, struct error *error)
{
	struct capture *capture = load->state;

	if (capture->lost_events) {
		load->report->lost.tracer = "bpftrace";
		load->report->lost.events += capture->lost_events;
		load->report->lost.cure =
			"and any map that they printed; raising BPFTRACE_PERF_RB_PAGES makes room for more";
	}
	if (!maps_any(&capture->maps) && !capture->attached && is_foreign(load))
		return load_found_nothing(load, error);
	return maps_finish(&capture->maps, load, error);
}

static void release(void *state)
{
	maps_release(&((struct capture *)state)->maps);
}

const struct format bpftrace_format = {
	.names = "bpftrace",
	.description = "the output of bpftrace",
	.advice = "fold it with collapse-bpftrace",
	.probe = probe,
	.is_divisible = true,
	.read = read_file,
	.wanted = "map entry with a stack",
	FORMAT_OPTIONS(bpftrace),
	.state_size = sizeof(struct capture),
	.finish = finish,
	.release = release,
};
