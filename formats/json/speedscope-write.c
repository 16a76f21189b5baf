/* speedscope-write.c - writes sampled profiles: one for each thread, in the order of time, where
 * the samples were logged; a "before" and an "after" for a diff; and otherwise one of all the
 * stacks. */
#include "common/base/version.h"
#include "common/io/json.h"
#include "common/model/view/samples.h"
#include "common/model/view/sort.h"
#include "formats/json/speedscope.h"

struct writer {
	struct output *out;
	const struct view *view;
	struct unit unit; /* The nearest that speedscope has. */
	uint32_t *numbers; /* By frame: its index in the file, plus one. */
	struct path used; /* The frames in that order. */
	size_t profiles;
};

static void add_index(struct buffer *json, uint32_t index)
{
	char digits[sizeof("4294967295")], *end = digits + sizeof(digits), *start = end;

	do
		*--start = (char)('0' + index % 10);
	while (index /= 10);
	buffer_add(json, (struct span){ start, (size_t)(end - start) });
}

static void write_stack(struct writer *writer, const struct stack *stack)
{
	for (size_t i = 0; i < stack->depth; i++) {
		uint32_t *number = &writer->numbers[stack->frames[i]];

		if (!*number) {
			path_push(&writer->used, stack->frames[i]);
			*number = (uint32_t)writer->used.depth;
		}
		buffer_add_byte(&writer->out->pending, i ? ',' : '[');
		add_index(&writer->out->pending, *number - 1);
	}
	output_add_string(writer->out, "]");
}

static weight_t in_unit(const struct writer *writer, weight_t weight)
{
	return unit_is_measure(writer->unit) ?
		       unit_convert(weight, writer->view->unit, writer->unit) :
		       weight;
}

static void write_profile(struct writer *writer, struct span name, const struct sample *samples,
			  size_t count)
{
	struct output *out = writer->out;
	char digits[WEIGHT_TEXT_SIZE];
	weight_t total = 0;

	for (size_t i = 0; i < count; i++)
		total += samples[i].weight;
	output_printf(out, "%s\n{\"type\":\"sampled\",\"name\":", writer->profiles++ ? "," : "");
	json_add_string(&out->pending, name, true);
	output_printf(out, ",\"unit\":\"%s\",\"startValue\":0,\"endValue\":%s,\n\"samples\":[",
		      writer->unit.word, weight_format(in_unit(writer, total), digits).ptr);
	for (size_t i = 0; i < count; i++) {
		output_add_string(out, i ? "," : "");
		write_stack(writer, samples[i].stack);
	}
	output_add_string(out, "],\n\"weights\":[");
	for (size_t i = 0; i < count; i++) {
		output_add_string(out, i ? "," : "");
		output_add(out, weight_format(in_unit(writer, samples[i].weight), digits));
	}
	output_add_string(out, "]}");
}

typedef LIST_OF(struct sample) sample_list;

/* One that has the frames of the one before it joins that. */
static void add_sample(sample_list *list, struct sample sample)
{
	const struct stack *last = list->count ? list->items[list->count - 1].stack : NULL;

	if (last && last->depth == sample.stack->depth &&
	    !memcmp(last->frames, sample.stack->frames, last->depth * sizeof(uint32_t)))
		list->items[list->count - 1].weight += sample.weight;
	else
		LIST_ADD(*list, sample);
}

static void write_stacks(struct writer *writer, const char *name, bool before)
{
	const struct view *view = writer->view;
	sample_list samples = { 0 };

	for (size_t i = 0; i < view->count; i++) {
		struct stack *stack = view->stacks[i];
		weight_t weight = before ? stack->before : stack->weight;

		if (weight || !view->differential)
			add_sample(&samples, (struct sample){ .weight = weight, .stack = stack });
	}
	write_profile(writer, span_of(name), samples.items, samples.count);
	free(samples.items);
}

/* The log lacks the stacks of any input without times and threads. And one without times has
 * lost the order of arrival, which a profile in sequence is to keep. */
static bool has_useful_log(const struct view *view)
{
	weight_t logged = 0;

	for (size_t i = 0; i < view->samples.count; i++) {
		const struct sample *sample = &view->samples.items[i];

		if (view->profile->in_sequence && sample->time == SAMPLE_NO_TIME)
			return false;
		logged += sample->weight;
	}
	return logged && logged == view->total && !view->differential;
}

struct thread {
	struct span name;
	weight_t total;
	sample_list samples;
};

/* speedscope opens the first. */
static int heaviest_first(const void *left, const void *right)
{
	const struct thread *a = left, *b = right;

	return a->total != b->total ? ORDER(b->total, a->total) : span_compare(a->name, b->name);
}

static void write_threads(struct writer *writer)
{
	const struct samples *log = &writer->view->samples;
	struct threads names = threads_list(writer->view);
	size_t count = names.names.count;
	struct thread *threads = alloc_zeroed(count, sizeof(*threads));

	for (size_t i = 0; i < count; i++)
		threads[i].name = names.names.texts[i];
	for (size_t i = 0; i < log->count; i++) {
		struct thread *thread = &threads[names.of_labels[log->items[i].labels]];

		thread->total += log->items[i].weight;
		add_sample(&thread->samples, log->items[i]);
	}
	qsort(threads, count, sizeof(*threads), heaviest_first);
	for (struct thread *thread = threads; thread < threads + count; thread++) {
		if (thread->samples.count)
			write_profile(writer, thread->name.len ? thread->name : SPAN("all"),
				      thread->samples.items, thread->samples.count);
		free(thread->samples.items);
	}
	free(threads);
	threads_release(&names);
}

/* The format has no kinds of frame, so a name keeps its mark; and no modules, but one is a file. */
static void write_frame(struct output *out, const struct profile *profile, uint32_t location)
{
	struct frame frame = profile_frame(profile, location);

	output_add_string(out, "\n{\"name\":");
	json_add_string(&out->pending, profile_title(profile, location), true);
	if (frame.file.len || frame.module.len) {
		output_add_string(out, ",\"file\":");
		json_add_string(&out->pending, frame.file.len ? frame.file : frame.module, true);
	}
	if (frame.line)
		output_printf(out, ",\"line\":%u", frame.line);
	output_add_string(out, "}");
}

static struct unit unit_for(struct unit ours)
{
	if (ours.dimension == UNIT_TIME)
		return ours.size < unit_named("s").size ? ours : unit_named("s");
	return unit_named(ours.dimension == UNIT_BYTES ? "bytes" : "none");
}

static void write_profiles(struct writer *writer, struct view *view, unsigned threads)
{
	samples_sort(view);
	if (has_useful_log(view)) {
		write_threads(writer);
		return;
	}
	view_sort(view, view->profile->in_sequence ? ORDER_BY_ARRIVAL_UNMERGED : ORDER_BY_LOCATIONS,
		  threads);
	if (view->differential) {
		message("speedscope shows no differences, so the file has a profile 'before' and one 'after'");
		write_stacks(writer, "before", true);
	}
	write_stacks(writer, view->differential ? "after" : "all", false);
}

bool speedscope_write(struct output *out, struct view *view, unsigned threads, struct error *error)
{
	struct writer writer = {
		.out = out,
		.view = view,
		.unit = unit_for(view->unit),
		.numbers = alloc_zeroed(view_locations(view), sizeof(*writer.numbers)),
	};

	output_add_string(out,
			  "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n"
			  "\"exporter\":\"flamekit@" FLAMEKIT_VERSION "\",\n\"profiles\":[");
	write_profiles(&writer, view, threads);
	output_add_string(out, "],\n\"shared\":{\"frames\":[");
	for (size_t i = 0; i < writer.used.depth; i++) {
		output_add_string(out, i ? "," : "");
		write_frame(out, view->profile, writer.used.frames[i]);
	}
	output_add_string(out, "]}}\n");
	path_release(&writer.used);
	free(writer.numbers);
	return true;
}
