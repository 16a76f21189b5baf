#include "formats/blocks/block.h"

#include "common/base/limits.h"
#include "formats/shared/stray-lines.h"

/* More sentences than this, with no count, are a program's log and no stack. */
#define MOST_SENTENCES 10000
#define NO_COUNT "not followed by a count"

void block_open(struct block *block, const struct load *load)
{
	*block = (struct block){
		.profile = load->profile,
		.tally = tally_open(load->profile),
		.metric = load->metric,
		.line = { load->profile, NO_LOCATION },
		.compat = load->options->compat,
	};
}

void block_close(struct block *block)
{
	tally_close(block->tally);
	path_release(&block->path);
	frame_memo_release(&block->frames);
	memo_release(&block->sentences);
}

bool block_is_count(struct span text)
{
	weight_t weight;

	span_strip_prefix(&text, "-");
	if (text.len == 0 || !is_digit(text.ptr[0]))
		return false;
	/* 4011e5 is an address, not an exponent form. */
	return span_all(text, is_hex) ? span_all(text, is_digit) : weight_parse(text, &weight);
}

struct span block_line_after(const struct chunk *chunk, struct span line)
{
	struct span text = chunk->lines.text;
	struct span rest = span_from(text, (size_t)(line.ptr - text.ptr) + line.len);

	span_split(&rest, '\n');
	return span_take_line(&rest);
}

bool block_number_is_frame(struct span line, struct span next)
{
	return is_digit(line.ptr[0]) && next.len && is_blank(next.ptr[0]) &&
	       block_is_count(span_trim_start(next));
}

static bool is_surely_frame(struct span line)
{
	return is_blank(line.ptr[0]) || span_starts(line, "0x") || span_starts(line, "@") ||
	       span_contains(line, "+0x") || span_has(line, '`');
}

/* Neither a line of JSON or code, nor a sentence. */
static bool may_be_frame(struct span line)
{
	struct span rest = line;
	size_t words = 0;

	while (span_take_word(&rest).len)
		words++;
	return !strchr(",{[", line.ptr[line.len - 1]) &&
	       (is_surely_frame(line) || words < 4 || span_has(line, '(') ||
		span_contains(line, "::"));
}

bool block_is_in(struct span head)
{
	struct span previous = SPAN("");

	while (head.len) {
		struct span line = span_take_line(&head);

		if (block_is_count(span_trim_start(line))) {
			if (previous.len && may_be_frame(previous))
				return true;
			previous.len = 0;
		} else if (line.len && !stray_line_is(line)) {
			previous = line;
		}
	}
	return false;
}

static bool is_rule(struct span line)
{
	return span_starts(line, "===") || span_starts(line, "---") || span_starts(line, "##");
}

/* Not code, nor a label such as `nginx (812)`, nor a folded line. */
static bool looks_like_words(struct span line)
{
	struct span last = span_last_word(line);

	return !SPAN_ANY(span_contains, line, "::", ";", "<", "operator") && last.len < line.len &&
	       !span_has(last, ')') && !span_has(last, '+') && !block_is_count(last);
}

/* How many lines at the top are a banner, and how many after those are a title. */
struct top {
	size_t banner, title;
};

/* A banner has a blank line after it. A title has none, so only its capital tells it from a frame
 * such as `void run`. */
static struct top measure_top(struct span text, bool any_banner)
{
	struct top top = { 0 };
	bool all_words = true, all_titles = true, after_blank = false;

	for (size_t number = 1; text.len; number++) {
		struct span line = stray_without_interrupts(span_take_line(&text));

		if (block_is_count(span_trim_start(line)))
			return (struct top){ top.banner, all_titles ? 0 : top.title };
		if (line.len && after_blank && (any_banner || all_words)) {
			top = (struct top){ number - 1, 0 };
			all_words = all_titles = true;
		}
		after_blank = line.len == 0;
		if (after_blank || stray_line_is(line))
			continue;
		if (is_surely_frame(line))
			return top;
		all_words &= is_rule(line) || looks_like_words(line);
		all_titles &= all_words && (is_rule(line) || stray_starts_as_sentence(line));
		if (all_titles)
			top.title = number - top.banner;
	}
	return (struct top){ top.banner, 0 };
}

void block_skip_title(struct chunk *chunk, bool any_banner)
{
	struct top top = measure_top(chunk->lines.text, any_banner);
	struct span line;

	while (chunk->lines.number < top.banner + top.title && lines_next(&chunk->lines, &line))
		if (line.len && !stray_line_is(line) &&
		    (chunk->lines.number > top.banner || block_is_count(span_last_word(line))))
			chunk_skip(chunk, "of what reads as a title");
}

void block_add_name(struct block *block, const struct chunk *chunk, const struct fingerprint *line)
{
	uint32_t name = line_frames_take(&block->line);

	if (line)
		memo_put(&block->frames.known, *line, name);
	block_add(block, chunk, name);
}

static bool reads_as_sentence(struct span line)
{
	return !is_surely_frame(line) && span_has(line, ' ') && !span_contains(line, "::");
}

/* Counts one more sentence, and says whether it is in a log, which lasts until a frame comes. */
static bool is_in_log(struct block *block, struct chunk *chunk)
{
	if (block->in_log && block->path.depth == 0)
		return true;
	if (++block->sentence_count <= MOST_SENTENCES)
		return false;
	block_drop(block, chunk);
	return block->in_log = true;
}

void block_add_line(struct block *block, struct chunk *chunk, struct span line,
		    const struct fingerprint *key, block_namer *namer)
{
	bool is_sentence = reads_as_sentence(line);
	uint32_t name;

	if (is_sentence && is_in_log(block, chunk)) {
		chunk_skip(chunk, NO_COUNT);
		return;
	}
	if (!is_sentence || !key || !memo_get(&block->sentences, *key, &name)) {
		namer(span_trim_start(line), &block->line);
		if (block->line.location == NO_LOCATION)
			return;
		name = line_frames_take(&block->line);
		if (key)
			memo_put(is_sentence ? &block->sentences : &block->frames.known, *key,
				 name);
	}
	block_add(block, chunk, name);
}

static void start_afresh(struct block *block)
{
	block->path.depth = block->sentence_count = 0;
	block->in_log = false;
}

void block_weigh(struct block *block, struct chunk *chunk, weight_t weight)
{
	/* Perl prints nothing before the count, where we print [no stack]. */
	if (block->compat && block->path.depth == 0)
		block_add_name(block, chunk, NULL);
	path_reverse(&block->path, 0);
	if (weight > WEIGHT_MAX)
		chunk_fail(chunk, LIMIT_COUNT_MESSAGE);
	else if (!tally_add(block->tally, &block->path, block->metric, weight))
		chunk_fail(chunk, LIMIT_DEPTH_MESSAGE);
	start_afresh(block);
}

void block_count(struct block *block, struct chunk *chunk, struct span count)
{
	weight_t weight;

	if (weight_parse(count, &weight)) {
		block_weigh(block, chunk, weight);
		return;
	}
	chunk_skip_from(chunk, block->path.depth ? block->first_line : chunk->lines.number,
			block->path.depth + 1, "of stacks with a negative count");
	start_afresh(block);
}

void block_drop(struct block *block, struct chunk *chunk)
{
	if (block->path.depth)
		chunk_skip_from(chunk, block->first_line, block->path.depth, NO_COUNT);
	start_afresh(block);
}

void block_end_chunk(struct block *block, struct chunk *chunk)
{
	if (!chunk->paused)
		block_drop(block, chunk);
	else if (block->path.depth > LIMIT_DEPTH)
		chunk_fail(chunk, LIMIT_DEPTH_MESSAGE);
}
