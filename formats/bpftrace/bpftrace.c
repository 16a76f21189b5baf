#include "formats/bpftrace/bpftrace.h"

#include <inttypes.h>

#include "formats/bpftrace/capture.h"
#include "formats/bpftrace/json.h"
#include "formats/bpftrace/text.h"

#define WANTED "map entry with a stack"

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

static bool read_file(void *capture, struct collapse *run, struct input *in, struct error *error)
{
	if (is_json(in->head))
		return chunks_read(&run->reading, in, &json_reader, capture, true, error);
	return chunks_read(&run->reading, in, &text_reader, capture, run->compat, error);
}

static bool finish(void *self, struct collapse *run, struct error *error)
{
	struct capture *capture = self;

	if (capture->lost_events)
		message("bpftrace lost %" PRIu64 " events, and any map that they printed; raising "
			"BPFTRACE_PERF_RB_PAGES makes room for more",
			(uint64_t)capture->lost_events);
	if (capture->maps.names.count == 0 && capture->other_text && !capture->attached)
		return reading_found_nothing(&run->reading, FORMAT_BPFTRACE, WANTED, error);
	return maps_keep_one(&capture->maps, run->profile, error);
}

int bpftrace_collapse(const struct bpftrace *options, struct collapse *run,
		      struct cli_operands files)
{
	static const struct collapser collapser = {
		.format = FORMAT_BPFTRACE,
		.wanted = WANTED,
		.read = read_file,
		.finish = finish,
	};
	struct capture capture = { .run = run, .strip_offsets = options->strip_offsets };

	if (run->compat)
		run->order = PROFILE_BY_ARRIVAL_UNMERGED;
	maps_init(&capture.maps, options->map);

	int status = collapse_run(run, &collapser, &capture, files);

	maps_release(&capture.maps);
	return status;
}
