/* speedscope-write.c - writes sampled profiles: one for each thread, in the order of time, where
 * the samples were logged; a "before" and an "after" for a diff; and otherwise one of all the
 * stacks. */
#include "common/base/version.h"
#include "common/io/json.h"
#include "common/model/sort.h"
#include "formats/json/speedscope.h"

struct writer {
	struct output *out;
	const struct profile *profile;
	const struct speedscope_unit *unit;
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
		      writer->unit->name, weight_format(total, digits).ptr);
	for (size_t i = 0; i < count; i++) {
		output_add_string(out, i ? "," : "");
		write_stack(writer, samples[i].stack);
	}
	output_add_string(out, "],\n\"weights\":[");
	for (size_t i = 0; i < count; i++) {
		output_add_string(out, i ? "," : "");
		output_add(out, weight_format(samples[i].weight, digits));
	}
	output_add_string(out, "]}");
}

static void write_stacks(struct writer *writer, const char *name, bool before)
{
	const struct profile *profile = writer->profile;
	LIST_OF(struct sample) samples = { 0 };

	for (size_t i = 0; i < profile->count; i++) {
		struct stack *stack = profile->stacks[i];
		weight_t weight = before ? stack->before : stack->weight;

		if (weight || !profile->differential)
			LIST_ADD(samples, (struct sample){ .weight = weight, .stack = stack });
	}
	write_profile(writer, span_of(name), samples.items, samples.count);
	free(samples.items);
}

static bool is_chosen(const struct profile *profile, const struct sample *sample)
{
	return !profile->aside_count || profile->metrics[sample->stack->metric].chosen;
}

/* The log lacks the stacks of any input without times and threads. And one without times has
 * lost the order of arrival, which a profile in sequence is to keep. */
static bool has_useful_log(const struct profile *profile)
{
	weight_t logged = 0;

	for (size_t i = 0; i < profile->samples.count; i++) {
		const struct sample *sample = &profile->samples.items[i];

		if (profile->in_sequence && sample->time == SAMPLE_NO_TIME)
			return false;
		logged += is_chosen(profile, sample) ? sample->weight : 0;
	}
	return logged && logged == profile->total && !profile->differential;
}

struct thread {
	struct span name;
	weight_t total;
	LIST_OF(struct sample) samples;
};

static bool have_same_frames(const struct stack *a, const struct stack *b)
{
	return a->depth == b->depth &&
	       memcmp(a->frames, b->frames, a->depth * sizeof(*a->frames)) == 0;
}

/* speedscope opens the first. */
static int heaviest_first(const void *left, const void *right)
{
	const struct thread *a = left, *b = right;

	return a->total != b->total ? ORDER(b->total, a->total) : span_compare(a->name, b->name);
}

static void write_threads(struct writer *writer)
{
	const struct samples *log = &writer->profile->samples;
	struct thread *threads = alloc_zeroed(log->threads.count, sizeof(*threads));

	for (size_t i = 0; i < log->threads.count; i++)
		threads[i].name = log->threads.texts[i];
	for (size_t i = 0; i < log->count; i++) {
		struct sample sample = log->items[i];
		struct thread *thread = &threads[sample.thread];
		size_t count = thread->samples.count;

		if (!is_chosen(writer->profile, &sample))
			continue;
		thread->total += sample.weight;
		if (count && have_same_frames(thread->samples.items[count - 1].stack, sample.stack))
			thread->samples.items[count - 1].weight += sample.weight;
		else
			LIST_ADD(thread->samples, sample);
	}
	qsort(threads, log->threads.count, sizeof(*threads), heaviest_first);
	for (struct thread *thread = threads; thread < threads + log->threads.count; thread++) {
		if (thread->samples.count)
			write_profile(writer, thread->name.len ? thread->name : SPAN("all"),
				      thread->samples.items, thread->samples.count);
		free(thread->samples.items);
	}
	free(threads);
}

/* The format has no kinds of frame, so a name keeps its mark; and no modules, but one is a file. */
static void write_frame(struct output *out, struct span spelling)
{
	struct frame frame = frame_of(spelling);

	output_add_string(out, "\n{\"name\":");
	json_add_string(&out->pending, frame_without_place(spelling), true);
	if (frame.file.len || frame.module.len) {
		output_add_string(out, ",\"file\":");
		json_add_string(&out->pending, frame.file.len ? frame.file : frame.module, true);
	}
	if (frame.line)
		output_printf(out, ",\"line\":%u", frame.line);
	output_add_string(out, "}");
}

static const struct speedscope_unit *unit_for(const char *ours)
{
	for (const struct speedscope_unit *unit = speedscope_units; ours && unit->name; unit++)
		if (strcmp(unit->unit, ours) == 0)
			return unit;
	return speedscope_units;
}

static void write_profiles(struct writer *writer, struct profile *profile, unsigned threads)
{
	samples_sort(profile);
	if (has_useful_log(profile)) {
		write_threads(writer);
		return;
	}
	profile_sort(profile, profile->in_sequence ? PROFILE_BY_ARRIVAL : PROFILE_BY_STACK,
		     threads);
	if (profile->differential) {
		message("speedscope shows no differences, so the file has a profile 'before' and one 'after'");
		write_stacks(writer, "before", true);
	}
	write_stacks(writer, profile->differential ? "after" : "all", false);
}

bool speedscope_write(struct output *out, struct profile *profile, unsigned threads,
		      struct error *error)
{
	struct writer writer = {
		.out = out,
		.profile = profile,
		.unit = unit_for(profile->unit),
		.numbers = alloc_zeroed(profile->names.count, sizeof(*writer.numbers)),
	};

	output_add_string(out,
			  "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n"
			  "\"exporter\":\"flamekit@" FLAMEKIT_VERSION "\",\n\"profiles\":[");
	write_profiles(&writer, profile, threads);
	output_add_string(out, "],\n\"shared\":{\"frames\":[");
	for (size_t i = 0; i < writer.used.depth; i++) {
		output_add_string(out, i ? "," : "");
		write_frame(out, profile_text(profile, writer.used.frames[i]));
	}
	output_add_string(out, "]}}\n");
	path_release(&writer.used);
	free(writer.numbers);
	return true;
}
