#include "formats/load.h"

#include <fcntl.h>

#include "common/io/slicer.h"

bool load_parse_format(const char *text, void *target, struct error *error)
{
	struct buffer list = { 0 };

	if ((*(const struct format **)target = format_named(span_of(text), false)))
		return true;
	format_list(&list, false);
	error_set(error, "'%s' is not one of %s", text, buffer_string(&list));
	buffer_release(&list);
	return false;
}

static const char *advice_for(const struct format *format)
{
	return format->advice ? format->advice : "fold it with collapse-generic";
}

bool load_refuse(const struct input *in, const struct format *format, struct error *error)
{
	return error_set(error, "%s looks like %s; %s", in->name, format->description,
			 advice_for(format));
}

bool load_found_nothing(struct load *load, struct error *error)
{
	const struct format *other = load->lookalike;

	load->report->refused = true;
	if (!other || other == load->format)
		return error_set(error, "no %s found in the input", load->format->wanted);
	return error_set(error, "no %s found: the input looks like %s; %s", load->format->wanted,
			 other->description, advice_for(other));
}

struct time_range load_take_time(struct load *load)
{
	load->time.given = false;
	load->profile->wants = load->wants;
	return load->options->time;
}

bool load_text(struct load *load, struct input *in, const struct chunk_reader *reader,
	       void *context, bool in_order, struct error *error)
{
	struct chunk_run run = {
		.threads = in_order || load->profile->in_sequence ? 1 : load->options->threads,
		.chunks = &load->chunks,
		.skips = load->report->skips,
	};

	if (input_check_text(in, error))
		return chunks_read(run, in, reader, context, error);
	load->report->refused = load->sum->count == 0;
	return false;
}

static void *open_the_parser(void *parser)
{
	return parser;
}

static void close_nothing(void *parser)
{
}

bool load_lines(struct load *load, struct input *in, void (*parse)(void *parser, struct chunk *),
		void *parser, struct error *error)
{
	struct chunk_reader reader = {
		.cut = chunks_cut_at_line,
		.open = open_the_parser,
		.close = close_nothing,
		.parse = parse,
	};

	return load_text(load, in, &reader, parser, true, error);
}

/* A log may be in JSON, and its lines may end in numbers. */
static bool may_be_log(const struct input *in, const struct format *found, enum fit fit)
{
	return !in->small && !span_has(in->head, '\0') &&
	       (!found || found == &other_json_format ||
		(found == &folded_format && fit == FIT_WEAK));
}

/* Returns NULL for an input that is refused. */
static const struct format *choose(struct load *load, struct input *in, struct error *error)
{
	const struct format *home = load->options->home ? load->options->home : &folded_format;
	const struct format *found, *rival;
	enum fit fit;

	if (load->options->format)
		return load->options->format;
	found = format_detect(load->head, &fit, &rival);
	if (!load->options->stays_home && may_be_log(in, found, fit) &&
	    !format_search(in, &found, error))
		return NULL;
	if (!found)
		return load->format && load->side == SIDE_ONLY ? load->format : home;
	load->lookalike = found;
	if (found == home->includes)
		return home;
	if (load->options->stays_home) {
		if (found == home || fit <= home->probe(load->head) + 1)
			return home;
	} else if (rival) {
		error_set(error,
			  "%s could be %s, or %s; choose with --input-format '%.*s' or '%.*s'",
			  in->name, found->description, rival->description,
			  SPAN_ARG(format_name(found)), SPAN_ARG(format_name(rival)));
		return NULL;
	} else if (found->read) {
		return found;
	}
	load_refuse(in, found, error);
	return NULL;
}

static uint64_t count_skipped(const struct report *report)
{
	uint64_t lines = 0;

	for (size_t i = 0; i < SKIP_REASONS; i++)
		lines += report->skips[i].count;
	return lines;
}

/* Each format has a profile to itself, so that its `finish` meets no stacks of another. */
static void begin_format(struct load *load, const struct format *format)
{
	load->profile = load->format ? profile_new() : load->sum;
	load->time = load->options->time;
	load->wants = load->sum->wants;
	load->profile->wants = load->wants;
	if (load->time.given) /* The first sample may be any metric's, as in the page. */
		load->profile->wants |= WANTS_SAMPLES | WANTS_ALL_METRICS;
	load->profile->in_sequence = load->sum->in_sequence;
	load->format = format;
	load->state = alloc_zeroed(1, format->state_size);
	load->metrics = (struct metrics){ .asked = load->options->metric,
					  .wants_all = load->profile->wants & WANTS_ALL_METRICS };
	load->skipped = count_skipped(load->report);
	for (size_t i = 0; formats[i]; i++)
		load->formats_read |= (uint64_t)(formats[i] == format) << i;
}

static bool finish_format(struct load *load, struct error *error)
{
	bool found = load->profile->count > 0;

	if (!profile_seal(load->profile, error) ||
	    (load->format->finish && !load->format->finish(load, error)))
		return false;
	if (!found && !load->profile->count && count_skipped(load->report) > load->skipped)
		return load_found_nothing(load, error);
	load->profile->wants = load->wants;
	if (load->time.given && !time_range_apply(load->time, load->profile, load->report, error))
		return false;

	if (!found && load->side != SIDE_ONLY && load->format != &folded_format)
		report_remark(load->report, "one side holds no stacks");
	if (load->metrics.keys.count &&
	    !metrics_choose(&load->metrics, load->profile, load->report, error))
		return false;
	if (load->options->metric && !load->profile->metric_count)
		report_remark_on(load->report, REMARK_ON_OPTIONS, "",
				 "--metric has no effect: the input offers no choice");
	return load->profile->differential == load->sum->differential ||
	       error_set(error, "a differential profile and a plain one cannot be summed");
}

static bool move_to_before(void *unused, struct stack *stack)
{
	stack->before = stack->weight;
	stack->weight = 0;
	return true;
}

/* `ok` says whether all has gone well so far. */
static bool end_format(struct load *load, bool ok, struct error *error)
{
	if (!load->state)
		return ok;
	ok = ok && finish_format(load, error);
	if (load->format->release)
		load->format->release(load->state);
	metrics_release(&load->metrics);
	free(load->state);
	load->state = NULL;
	if (load->side == SIDE_BEFORE && load->format != &folded_format)
		profile_filter(load->profile, move_to_before, NULL);
	if (load->profile == load->sum)
		return ok;
	if (load->sum->unit && load->profile->unit &&
	    strcmp(load->sum->unit, load->profile->unit) != 0)
		report_remark(load->report,
			      "one input counts %s and another %s, which do not compare",
			      load->sum->unit, load->profile->unit);
	profile_absorb(load->sum, load->profile);
	return ok;
}

static bool choose_and_read(struct load *load, struct input *in, struct error *error)
{
	const struct format *format = choose(load, in, error);

	if (!format) {
		load->report->refused = load->sum->count == 0;
		return false;
	}
	if (format != load->format || !load->state) {
		if (!end_format(load, true, error))
			return false;
		begin_format(load, format);
	}
	return format->read(load, in, error);
}

static bool add_input(struct load *load, struct input *in, struct error *error)
{
	char *copy = alloc_string(in->head);

	load->head = (struct span){ copy, in->head.len };
	if (!span_has(in->head, '\0'))
		load->head = slicer_without_colours(copy, in->head.len);

	bool ok = choose_and_read(load, in, error);

	free(copy);
	return ok;
}

static bool has_options(const struct read_options *options, const struct format *format)
{
	for (size_t i = 0; i < format->options_size; i++)
		if (((const char *)options)[format->options_at + i])
			return true;
	return false;
}

static bool end_load(struct load *load, bool ok, struct error *error)
{
	ok = end_format(load, ok, error) && profile_check_totals(load->sum, error);
	if (ok && load->sum->count && load->options->by_thread && !load->has_threads)
		report_remark(load->report,
			      "--by-thread has no effect: the input names no threads");
	if (ok && load->sum->count && load->options->states && !load->has_states)
		report_remark(load->report, "--state has no effect: the input tells no states");
	for (size_t i = 0; ok && load->format && load->sum->count && formats[i]; i++)
		if (!(load->formats_read >> i & 1) && has_options(load->options, formats[i]))
			report_remark(load->report,
				      "the options for input from %.*s have no effect on %s",
				      SPAN_ARG(format_name(formats[i])), load->format->description);
	return ok;
}

bool load_input(struct profile *profile, const struct read_options *options, struct input *in,
		struct report *report, struct error *error)
{
	struct load load = { .options = options, .report = report, .sum = profile };

	return end_load(&load, add_input(&load, in, error), error);
}

/* `perf record --threads` makes a folder, which a file named data heads. */
static bool open_file(struct input *in, const char *path, struct error *error)
{
	struct buffer inner = { 0 };

	buffer_printf(&inner, "%s/data", path);
	int fd = *path ? open(buffer_string(&inner), O_RDONLY | O_CLOEXEC) : -1;
	buffer_release(&inner);
	return fd >= 0 ? input_adopt(in, fd, path, error) : input_open(in, path, error);
}

static bool add_files(struct load *load, struct cli_operands files, struct error *error)
{
	bool ok = true;

	for (size_t i = 0; ok && i < files.count; i++) {
		struct input in;

		if (!open_file(&in, files.items[i], error))
			return false;
		ok = add_input(load, &in, error);
		input_close(&in);
	}
	return ok;
}

bool load_files(struct profile *profile, const struct read_options *options,
		struct cli_operands files, struct report *report, struct error *error)
{
	struct load load = { .options = options, .report = report, .sum = profile };

	return end_load(&load, add_files(&load, files, error), error);
}

bool load_sides(struct profile *profile, const struct read_options *options,
		const struct cli_operands sides[2], struct report *report, struct error *error)
{
	struct load load = {
		.options = options, .report = report, .sum = profile, .side = SIDE_BEFORE
	};
	bool ok = add_files(&load, sides[0], error);

	/* Folded sides share their stacks as they are read, which halves the memory. */
	if (load.format != &folded_format)
		ok = end_format(&load, ok, error);
	load.side = SIDE_AFTER;
	ok = end_load(&load, ok && add_files(&load, sides[1], error), error);
	profile->differential = true;
	return ok;
}
