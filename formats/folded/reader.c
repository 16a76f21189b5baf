/* Whether a line has two counts is known only at the end of the input. Until then `a;b 7 9` is
 * kept both ways: as the leaf `b 7` with a weight of 9, and with a weight before of 7. */
#include "formats/folded/reader.h"

#include "common/base/limits.h"
#include "common/io/chunks.h"
#include "common/model/tally.h"
#include "formats/folded/folded.h"
#include "formats/stray-lines.h"

struct line_counts {
	uint64_t all, with_two;
};

struct source {
	struct profile *profile;
	enum folded_side side;
	bool keeps_pairs;
	struct line_counts lines;
};

struct parser {
	struct source *source;
	struct folded_frames frames;
	struct tally *tally;
	struct line_counts lines;
};

static void *open_parser(void *context)
{
	struct parser *parser = alloc_zeroed(1, sizeof(*parser));

	parser->source = context;
	parser->frames.profile = parser->source->profile;
	parser->tally = tally_open(parser->source->profile);
	return parser;
}

static void close_parser(void *context)
{
	struct parser *parser = context;

	parser->source->lines.all += parser->lines.all;
	parser->source->lines.with_two += parser->lines.with_two;
	tally_close(parser->tally);
	folded_frames_release(&parser->frames);
	free(parser);
}

static bool add_line(struct parser *parser, struct span stack, weight_t count)
{
	const struct source *source = parser->source;
	weight_t before = 0, first_count;
	struct span shorter;

	/* One line with a single count settles it, and spares looking at the others. */
	if (parser->lines.with_two == parser->lines.all++ &&
	    folded_split(span_trim_end(stack), &shorter, &first_count)) {
		parser->lines.with_two++;
		before = source->keeps_pairs ? first_count : 0;
	}
	if (source->side == FOLDED_BEFORE) {
		before = count;
		count = 0;
	}
	return folded_frames_parse(&parser->frames, span_trim_start(stack)) &&
	       tally_add_pair(parser->tally, &parser->frames.path, 0, before, count);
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

static bool read_file(struct source *source, struct reading *reading, const char *path,
		      struct error *error)
{
	static const struct chunk_reader reader = {
		.cut = chunks_cut_at_line,
		.open = open_parser,
		.close = close_parser,
		.parse = parse,
		.refuses = FORMAT_PERF | FORMAT_BPFTRACE | FORMAT_STAP | FORMAT_BLOCKS,
	};
	struct input in;

	source->lines = (struct line_counts){ 0 };
	if (!input_open(&in, path, error))
		return false;

	bool ok = chunks_read(reading, &in, &reader, source, source->profile->in_sequence, error);

	input_close(&in);
	return ok;
}

static bool all_have_two(struct line_counts lines)
{
	return lines.all && lines.with_two == lines.all;
}

static bool drop_count_from_leaf(void *context, struct stack *stack)
{
	struct profile *profile = context;
	uint32_t *leaf = &stack->frames[stack->depth - 1];
	struct span name = SPAN("");
	weight_t count;

	folded_split(span_trim_end(profile_text(profile, *leaf)), &name, &count);
	*leaf = profile_name(profile, name);
	return true;
}

static bool drop_before(void *context, struct stack *stack)
{
	stack->before = 0;
	return true;
}

bool folded_read(struct profile *profile, struct reading *reading, struct cli_operands files,
		 struct error *error)
{
	struct source source = { .profile = profile, .side = FOLDED_AFTER, .keeps_pairs = true };
	const char *differential = NULL, *plain = NULL;

	for (size_t i = 0; i < files.count; i++) {
		if (!read_file(&source, reading, files.items[i], error))
			return false;
		if (source.lines.all)
			*(all_have_two(source.lines) ? &differential : &plain) = files.items[i];
	}
	if (!profile_seal(profile, error))
		return false;
	if (differential && plain)
		message("'%s' has two counts to a line but '%s' has one, so only the last is a count",
			differential, plain);
	profile->differential = differential && !plain;
	if (profile->differential)
		profile_filter(profile, drop_count_from_leaf, profile);
	else if (profile->total_before)
		profile_filter(profile, drop_before, NULL);
	return profile_check_totals(profile, error);
}

bool folded_read_side(struct profile *profile, struct reading *reading, const char *path,
		      enum folded_side side, uint64_t *stacks, struct error *error)
{
	struct source source = { .profile = profile, .side = side };

	profile->differential = true;
	if (!read_file(&source, reading, path, error))
		return false;
	if (all_have_two(source.lines) && source.lines.all > 1)
		message("'%s' looks differential already; only its last column is a count", path);
	*stacks = source.lines.all;
	return true;
}
