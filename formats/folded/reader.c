/* reader.c - reads folded files, on all cores.
 *
 * Whether a line has two counts is known only at the end of the input. Until then `a;b 7 9` is
 * kept both ways: as the leaf `b 7` with a weight of 9, and with a weight before of 7. */

#include "common/base/limits.h"
#include "common/io/chunks.h"
#include "common/io/lines.h"
#include "common/model/tally.h"
#include "common/model/view/sort.h"
#include "formats/folded/folded.h"
#include "formats/folded/numbered-names.h"
#include "formats/shared/reading.h"
#include "formats/shared/stray-lines.h"

struct line_counts {
	uint64_t all, with_two;
	uint64_t plausible, others; /* As judge() counts them. */
	bool has_stack;
};

struct source {
	struct profile *profile;
	uint32_t metric;
	bool keeps_pairs;
	struct line_counts lines;
};

/* The names of the latest file with two counts to a line, and of the latest with one. */
struct files {
	const char *differential, *plain;
};

struct parser {
	struct source *source;
	struct folded_frames frames;
	struct tally *tally;
	struct line_counts lines;
};

/* `a;b`, where prose and code have a blank after their ';'. */
static bool has_several_frames(struct span stack)
{
	for (span_split(&stack, ';'); stack.len; span_split(&stack, ';'))
		if (!is_blank(stack.ptr[0]))
			return true;
	return false;
}

/* Any text has lines that end in a number. What tells folded text is a stack of several frames,
 * or else that most of its lines are a name and a count, and not `key: 7`. */
static void judge(struct line_counts *lines, struct span line)
{
	struct span stack;
	weight_t count;
	bool has_count = folded_split(line, &stack, &count);

	if (has_count && has_several_frames(stack) && !span_ends(stack, "]:")) {
		lines->has_stack = true;
		lines->plausible++;
	} else if (!stray_line_is(line)) {
		bool is_plausible = has_count && !SPAN_ANY(span_ends, stack, ":", "=", ",");

		lines->plausible += is_plausible;
		lines->others += !is_plausible;
	}
}

static enum fit probe(struct span head)
{
	struct line_counts counts = { 0 };
	struct lines lines;

	lines_init(&lines, head);
	for (struct span line; lines_next(&lines, &line);)
		if (line.len)
			judge(&counts, line);
	return counts.plausible <= counts.others ? FIT_NONE :
	       counts.has_stack			 ? FIT_CERTAIN :
						   FIT_WEAK;
}

static void open_parser(void *memory, void *context)
{
	struct parser *parser = memory;

	parser->source = context;
	parser->frames.profile = parser->source->profile;
	parser->tally = tally_open(parser->source->profile);
}

static void close_parser(void *context)
{
	struct parser *parser = context;
	struct line_counts *sum = &parser->source->lines;

	sum->all += parser->lines.all;
	sum->with_two += parser->lines.with_two;
	sum->plausible += parser->lines.plausible;
	sum->others += parser->lines.others;
	sum->has_stack |= parser->lines.has_stack;
	tally_close(parser->tally);
	folded_frames_release(&parser->frames);
}

static bool add_line(struct parser *parser, struct span stack, weight_t count)
{
	const struct source *source = parser->source;
	const struct path *path = &parser->frames.path;
	weight_t before = 0, first_count;
	struct span shorter;

	/* One line with a single count settles it, and spares looking at the others. */
	if (parser->lines.with_two == parser->lines.all++ &&
	    folded_split(span_trim_end(stack), &shorter, &first_count)) {
		parser->lines.with_two++;
		before = source->keeps_pairs ? first_count : 0;
	}

	if (!folded_frames_parse(&parser->frames, span_trim_start(stack)))
		return false;
	return before ? tally_add_pair(parser->tally, path, source->metric, before, count) :
			tally_add(parser->tally, path, source->metric, count);
}

/* SystemTap's `WARNING: ... skipped probes: 12` and a typed `$ profile -f 30` end in a number. */
static bool is_stray(struct span line, struct span stack)
{
	return !span_has(stack, ';') && span_has(stack, ' ') && stray_line_is(line);
}

static void parse(void *context, struct chunk *chunk)
{
	struct parser *parser = context;
	weight_t count;

	parser->frames.previous = SPAN("");
	for (struct span line, stack; lines_next(&chunk->lines, &line);) {
		if (line.len == 0)
			continue;
		if (!parser->lines.has_stack)
			judge(&parser->lines, line);
		if (!folded_split(line, &stack, &count))
			chunk_skip(chunk, "with no count");
		else if (is_stray(line, stack))
			chunk_skip(chunk, "of what reads as a message or a prompt");
		else if (count > WEIGHT_MAX)
			chunk_fail(chunk, LIMIT_COUNT_MESSAGE);
		else if (!add_line(parser, stack, count))
			chunk_fail(chunk, LIMIT_DEPTH_MESSAGE);
	}
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	static const struct chunk_reader reader = {
		.cut = chunks_cut_at_line,
		.parser_size = sizeof(struct parser),
		.open = open_parser,
		.close = close_parser,
		.parse = parse,
	};
	struct source source = { .profile = load->profile,
				 .metric = load->metric,
				 .keeps_pairs = !load->options->one_count &&
						!load->options->format && load->side == SIDE_ONLY };
	const struct line_counts *lines = &source.lines;
	struct files *files = load->state;

	if (!load_text(load, in, &reader, &source, false, error))
		return false;
	if (lines->all == 0 && load->side != SIDE_ONLY && !load->as_runs) {
		if (lines->others)
			return error_set(error, "%s: no folded stack found in the input", in->name);
		report_remark(load->report, "'%s' holds no stacks", in->name);
	}
	if (lines->all == 0)
		return true;
	if (!load->options->format && !lines->has_stack && lines->plausible < lines->others) {
		load->report->refused = true;
		return error_set(
			error,
			"%s is in no format that we read, though some lines end in a number; '--input-format folded' takes those for stacks",
			in->name);
	}
	if (source.keeps_pairs)
		*(lines->with_two == lines->all ? &files->differential : &files->plain) = in->name;
	else if (!load->options->format && lines->with_two == lines->all && lines->all > 1)
		report_remark(load->report,
			      "'%s' looks differential already; only its last column is a count",
			      in->name);
	return true;
}

static bool drop_count_from_leaf(void *context, struct stack *stack)
{
	const struct load *load = context;
	uint32_t *leaf = &stack->frames[stack->depth - 1];
	struct span name = SPAN("");
	weight_t count;

	if (load_owns(load, stack)) {
		folded_split(span_trim_end(profile_spelling(load->profile, *leaf)), &name, &count);
		*leaf = profile_name(load->profile, name);
	}
	return true;
}

static bool drop_before(void *load, struct stack *stack)
{
	if (load_owns(load, stack))
		stack->before = 0;
	return true;
}

static bool finish(struct load *load, struct error *error)
{
	const struct files *files = load->state;
	struct view *view = load->view;

	if (files->differential && files->plain)
		report_remark(
			load->report,
			"'%s' has two counts to a line but '%s' has one, so only the last is a count",
			files->differential, files->plain);
	load->is_differential = files->differential && !files->plain;
	if (load->is_differential)
		view_filter(view, drop_count_from_leaf, load);
	else if (view->total_before && load->side == SIDE_ONLY)
		view_filter(view, drop_before, load);
	if (load->is_differential && numbered_names_are_likely(view))
		report_remark(
			load->report,
			"took '%s' for differential, but the first of its two numbers may be the end of a name; '--input-format folded' reads one count",
			files->differential);
	return true;
}

static bool write_sorted(struct output *out, struct view *view, unsigned threads,
			 struct error *error)
{
	view_sort(view, view->profile->in_sequence ? ORDER_BY_ARRIVAL : ORDER_BY_STACK, threads);
	folded_write(out, view, threads);
	return true;
}

const struct format folded_format = {
	.names = "folded collapsed",
	.description = "folded stacks",
	.advice = "draw them with flamegraph, or merge them with collapse-generic",
	.probe = probe,
	.is_divisible = true,
	.read = read_file,
	.wanted = "folded stack",
	.state_size = sizeof(struct files),
	.finish = finish,
	.write = write_sorted,
	.suffixes = ".folded .collapsed",
};
