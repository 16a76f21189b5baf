#include "formats/dumps/dump.h"

#include <inttypes.h>
#include <limits.h>

#include "common/base/limits.h"
#include "common/model/shaping/name.h"

#define GAP "[truncated]"

void dump_open(struct dump *dump, struct load *load)
{
	*dump = (struct dump){ .time = SAMPLE_NO_TIME, .pid = -1, .load = load };
	if (!load)
		return;
	collector_open(&dump->collector, load);
	dump->metric = metrics_add(&load->metrics, "samples", "samples");
}

static void label_thread(struct dump *dump)
{
	LIST_OF(struct label) labels = { 0 };

	LIST_ADD(labels, label_text("thread", buffer_span(&dump->name)));
	LIST_ADD(labels, label_id("tid", dump->id));
	LIST_ADD(labels, label_id("pid", dump->pid));
	LIST_ADD(labels, label_text("state", buffer_span(&dump->state)));
	for (struct span rest = buffer_span(&dump->labels); rest.len;) {
		struct span key = span_split(&rest, '\n'), text = span_split(&rest, '\n');

		if (text.len)
			LIST_ADD(labels, (struct label){ .key = key, .text = text });
	}
	collector_label(&dump->collector, labels.items, labels.count);
	free(labels.items);
}

static void add_sample(struct dump *dump, uint64_t count)
{
	struct collector *collector = &dump->collector;

	collector->time = dump->time;
	if (!*dump->error.text)
		collector_add(collector, dump->metric, weight_of(count), &dump->error);
	collector->path.depth = 0;
}

/* Holds the collector's path back as the echo. One held before was never repeated, so it counts. */
static void replace_echo(struct dump *dump)
{
	struct path earlier = dump->echo;

	dump->echo = dump->collector.path;
	dump->collector.path = earlier;
	dump->collector.labels = NO_LABELS;
	if (earlier.depth)
		add_sample(dump, 1);
}

static bool are_equal(const struct path *a, const struct path *b)
{
	return a->depth == b->depth &&
	       (!a->depth || memcmp(a->frames, b->frames, a->depth * sizeof(*a->frames)) == 0);
}

static void push_latest_frame(struct dump *dump)
{
	struct frame frame = { .name = buffer_span(&dump->function),
			       .module = buffer_span(&dump->module),
			       .file = buffer_span(&dump->file),
			       .line = dump->line };

	if (dump->load && dump->depth)
		collector_push(&dump->collector, frame);
}

static void collect_thread(struct dump *dump)
{
	push_latest_frame(dump);
	path_reverse(&dump->collector.path, 0);
	if (dump->is_echo) {
		replace_echo(dump);
		return;
	}
	if (are_equal(&dump->echo, &dump->collector.path))
		dump->echo.depth = 0;
	if (dump->load->profile->wants & WANTS_LABELS)
		label_thread(dump);
	add_sample(dump, dump->count);
}

static bool is_underscore(char c)
{
	return c == '_';
}

/* Whether the latest frame is one in which threads start. */
static bool is_at_root(const struct dump *dump)
{
	struct span name = buffer_span(&dump->function);

	span_take(&name, is_underscore);
	return SPAN_ANY(span_is, name, "start", "main", "clone", "clone3", "thread_start",
			"start_thread", "<module>", "bootstrap", "run_module_as_main",
			"runtime.main", "main.main", "java.lang.Thread.run");
}

void dump_end_thread(struct dump *dump)
{
	if (dump->depth && dump->depth == dump->most_frames && !is_at_root(dump))
		dump_add_gap(dump);
	/* An echo of one frame only tells where a thread has stopped. */
	if (dump->in_thread && (!dump->is_echo || dump->depth > 1)) {
		dump->threads++;
		if (dump->load)
			collect_thread(dump);
	}
	dump->in_thread = false;
	dump->depth = 0;
}

void dump_begin_thread(struct dump *dump, struct span name, int64_t id)
{
	dump_end_thread(dump);
	buffer_set(&dump->name, name);
	dump->state.len = dump->labels.len = 0;
	dump->id = id;
	dump->count = 1;
	dump->most_frames = 0;
	dump->is_echo = false;
	dump->in_thread = true;
}

void dump_begin_process(struct dump *dump, struct span pid)
{
	if (span_to_id(pid) < 0)
		return;
	dump_end_thread(dump);
	dump->pid = span_to_id(pid);
}

void dump_add_frame(struct dump *dump, struct span function, struct span module)
{
	push_latest_frame(dump);
	if (++dump->depth > LIMIT_DEPTH)
		error_set(&dump->error, LIMIT_DEPTH_MESSAGE);
	dump->has_frame = true;
	buffer_set(&dump->function, function);
	if (!function.len)
		name_add_module(&dump->function, module);
	buffer_set(&dump->module, module);
	dump->file.len = 0;
	dump->line = 0;
}

void dump_place_frame(struct dump *dump, struct span place)
{
	uint64_t line = 0;

	if (span_strip_number(&place, ":", &line))
		span_strip_number(&place, ":", &line);
	buffer_set(&dump->file, place);
	dump->line = line <= UINT_MAX ? (unsigned)line : 0;
}

void dump_add_gap(struct dump *dump)
{
	if (!dump->depth || !span_is(buffer_span(&dump->function), GAP))
		dump_add_frame(dump, SPAN(GAP), SPAN(""));
}

bool dump_doubt_frame(struct dump *dump)
{
	if (is_at_root(dump))
		return false;
	buffer_set(&dump->function, SPAN(GAP));
	dump->module.len = dump->file.len = dump->line = 0;
	return true;
}

void dump_report_cut(struct dump *dump, const struct input *in)
{
	report_damage(dump->load->report,
		      "%s has a dump that is cut short, so threads may be missing", in->name);
}

bool dump_close(struct dump *dump)
{
	dump_end_thread(dump);
	if (dump->load) {
		struct dump_totals *totals = dump->load->state;

		replace_echo(dump);
		collector_close(&dump->collector);
		totals->input_threads += dump->threads;
		totals->input_has_frame |= dump->has_frame;
	}
	path_release(&dump->echo);
	buffer_release(&dump->name);
	buffer_release(&dump->state);
	buffer_release(&dump->labels);
	buffer_release(&dump->function);
	buffer_release(&dump->module);
	buffer_release(&dump->file);
	return !*dump->error.text;
}

bool dump_end_input(struct load *load, const struct input *in, struct error *error)
{
	struct dump_totals *totals = load->state;

	if (totals->input_threads && !totals->input_has_frame)
		return error_set(error,
				 "%s has a dump of %" PRIu64
				 " %s, but no frame in a form that is known",
				 in->name, totals->input_threads,
				 totals->input_threads == 1 ? "thread" : "threads");
	if (!totals->input_threads && totals->threads)
		report_remark(load->report, "%s holds no thread dump", in->name);
	totals->threads += totals->input_threads;
	totals->input_threads = totals->input_has_frame = 0;
	return true;
}

bool dump_finish(struct load *load, struct error *error)
{
	return ((const struct dump_totals *)load->state)->threads ||
	       load_found_nothing(load, error);
}
