#include "formats/load.h"

#include <fcntl.h>

#include "common/io/slicer.h"
#include "common/model/shaping/by-label.h"
#include "formats/choice.h"
#include "formats/conversion.h"
#include "formats/folders.h"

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
	if (!found && load->format && load->format->is_divisible && load->side == SIDE_ONLY)
		return load->format;
	load->lookalike = found;
	if (!found || found == home->includes)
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

static bool has_range(const struct load *load)
{
	return load->options->time.given || load->options->time_before.given;
}

/* With --time, all is logged: the first sample may be any metric's, as in the page. */
static unsigned wants_with_time(const struct load *load)
{
	return load->wants | (has_range(load) ? WANTS_TIMES | WANTS_ALL_METRICS : 0);
}

static void enter_part(struct load *load, struct load_part *part)
{
	load->part = part;
	load->format = part->format;
	load->state = part->state;
	load->side = part->side;
	load->has_stacks = part->has_stacks;
	load->metrics.source = part->id.source;
	load->profile->wants = part->has_taken_time ? load->wants : wants_with_time(load);
}

static struct load_part *find_part(struct load *load, const struct format *format, const char *name)
{
	struct time_source id = { 1, load->metrics.run, load->side == SIDE_BEFORE };

	while (formats[id.source - 1] != format)
		id.source++;
	for (size_t i = 0; i < load->parts.count; i++)
		if (load->parts.items[i].format == format &&
		    load->parts.items[i].id.run == id.run &&
		    load->parts.items[i].side == load->side)
			return &load->parts.items[i];
	LIST_ADD(load->parts, (struct load_part){ .format = format,
						  .id = id,
						  .side = load->side,
						  .name = alloc_string(span_of(name)),
						  .state = alloc_zeroed(1, format->state_size) });
	return &load->parts.items[load->parts.count - 1];
}

static void load_begin(struct load *load, struct profile *profile,
		       const struct read_options *options, struct report *report)
{
	*load = (struct load){
		.options = options,
		.profile = profile,
		.report = report,
		.metrics = { .profile = profile, .asked = options->metric },
		.wants = profile->wants |
			 (options->by_thread || options->states ? WANTS_LABELS : 0),
	};
}

static bool read_as(struct load *load, const struct format *format, struct input *in,
		    struct error *error)
{
	uint64_t additions = load->profile->additions, skipped = count_skipped(load->report);

	enter_part(load, find_part(load, format, in->name));
	load->profile->adds_before = load->side == SIDE_BEFORE;
	metrics_begin_input(&load->metrics, in->name);
	load_set_unit(load, NULL);

	bool ok = format->read(load, in, error);
	bool has_stacks = load->profile->additions > additions;

	load->part->lookalike = load->lookalike;
	load->part->has_stacks |= has_stacks;
	load->part->has_skipped |= count_skipped(load->report) > skipped;
	metrics_end_input(&load->metrics, has_stacks ? load->metric : PLAIN_METRIC);
	return ok;
}

static bool add_input(struct load *load, struct input *in, struct error *error)
{
	char *copy = alloc_string(in->head);

	load->head = (struct span){ copy, in->head.len };
	if (!span_has(in->head, '\0'))
		load->head = slicer_without_colours(copy, in->head.len);

	const struct format *format = choose(load, in, error);
	bool ok = format && read_as(load, format, in, error);

	if (!format)
		load->report->refused = load->profile->additions == 0;
	free(copy);
	return ok;
}

/* Among many runs, a failure must say whose it is. */
static bool name_run(const struct load *load, const char *name, struct error *error)
{
	return load->as_runs && !strstr(error->text, name) &&
	       error_set(error, "%s: %s", name, error->text);
}

static bool finish_part(struct load *load, struct load_part *part, struct error *error)
{
	enter_part(load, part);
	load->lookalike = part->lookalike;
	load->is_differential = false;
	if (part->format->finish && !part->format->finish(load, error))
		return false;
	if (!part->has_stacks && part->has_skipped)
		return load_found_nothing(load, error);
	if (!part->has_stacks && part->side != SIDE_ONLY && !load->as_runs &&
	    part->format != &folded_format)
		report_remark(load->report, "one side holds no stacks");
	if (part > load->parts.items && load->is_differential != load->view->differential)
		return error_set(error, "a differential profile and a plain one cannot be summed");
	load->view->differential = load->is_differential;
	return !load_time(load)->given || part->has_taken_time || !part->has_stacks ||
	       time_range_apply(*load_time(load), part->id, part->extent, load->view, load->report,
				error);
}

static bool has_unused_options(const struct load *load, const struct format *format)
{
	struct read_options unheeded = *load->options;

	if (load->has_binaries) {
		unheeded.perf.symfs = NULL;
		unheeded.perf.inlines = false;
	}
	for (size_t i = 0; i < load->parts.count; i++)
		if (load->parts.items[i].format == format)
			return false;
	for (size_t i = 0; i < format->options_size; i++)
		if (((const char *)&unheeded)[format->options_at + i])
			return true;
	return false;
}

static bool make_view(struct load *load, struct view *view, struct error *error)
{
	const struct read_options *options = load->options;

	load->view = view;
	load->profile->wants = wants_with_time(load);
	if (!view_take(view, load->profile, error))
		return false;
	conversion_time_samples(&load->metrics, options->choice, view);
	if (!choice_make(&load->metrics, options->choice, view, load->report, error))
		return false;
	for (size_t i = 0; has_range(load) && i < load->parts.count; i++)
		load->parts.items[i].extent = time_extent_of(load->parts.items[i].id, view);
	for (size_t i = 0; i < load->parts.count; i++)
		if (!finish_part(load, &load->parts.items[i], error))
			return name_run(load, load->part->name, error);
	conversion_apply(&load->metrics, options->choice, view);
	view_narrow(view, load->wants);
	if (!view_check_totals(view, error))
		return false;
	if (options->states)
		by_label_keep_states(view, options->states, load->report);
	if (options->by_thread)
		by_label_group_threads(view, load->report);
	for (size_t i = 0; view->count && load->format && formats[i]; i++)
		if (has_unused_options(load, formats[i]))
			report_remark(load->report,
				      "the options for input from %.*s have no effect on %s",
				      SPAN_ARG(format_name(formats[i])), load->format->description);
	return true;
}

static bool load_end(struct load *load, bool ok, struct view *view, struct error *error)
{
	*view = (struct view){ .profile = load->profile };
	ok = ok && make_view(load, view, error);
	for (size_t i = 0; i < load->parts.count; i++) {
		struct load_part *part = &load->parts.items[i];

		if (part->format->release)
			part->format->release(part->state);
		free(part->state);
		free(part->name);
	}
	free(load->parts.items);
	metrics_release(&load->metrics);
	return ok;
}

bool load_input(struct view *view, struct profile *profile, const struct read_options *options,
		struct input *in, struct report *report, struct error *error)
{
	struct load load;

	load_begin(&load, profile, options, report);
	load.metrics.has_one_input = true;
	return load_end(&load, add_input(&load, in, error), view, error);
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
		if (!in.head.len && files.count > 1)
			report_remark(load->report, "%s is empty", in.name);
		ok = add_input(load, &in, error) || name_run(load, files.items[i], error);
		load->metrics.run += load->as_runs;
		input_close(&in);
	}
	return ok;
}

bool load_files(struct view *view, struct profile *profile, const struct read_options *options,
		struct cli_operands operands, struct report *report, struct error *error)
{
	struct read_options settled = *options;
	struct cli_operands files;
	struct arena paths = { 0 };
	struct load load;
	bool ok = folders_expand(&files, &paths, operands, &settled.time, report, error);

	load_begin(&load, profile, &settled, report);
	load.metrics.has_one_input = files.count == 1;
	ok = load_end(&load, ok && add_files(&load, files, error), view, error);
	arena_adopt(&view->memory, &paths); /* The report names some. */
	return ok;
}

bool load_sides(struct view *view, struct profile *profile, const struct read_options *options,
		const struct cli_operands sides[2], bool as_runs, struct report *report,
		struct error *error)
{
	struct load load;

	load_begin(&load, profile, options, report);
	load.as_runs = as_runs;
	load.side = SIDE_BEFORE;

	bool ok = add_files(&load, sides[0], error);

	load.side = SIDE_AFTER;
	ok = load_end(&load, ok && add_files(&load, sides[1], error), view, error);
	view->differential = true;
	return ok;
}
