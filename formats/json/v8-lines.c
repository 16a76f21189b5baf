/* v8-lines.c - gives a node's own weight to its lines.
 *
 * V8 says how many ticks each line of a node had, but not which samples those were. So the samples
 * are dealt out to the lines in turn, each getting its share. A line becomes a call beside its
 * node's. The lines of the callers are not known. */
#include "formats/json/v8.h"

void v8_read_lines(struct reader *reader, struct v8_profile *profile, uint32_t call)
{
	struct tokens *tokens = &reader->tokens;
	struct v8_node *node = &profile->nodes.items[call];

	node->first_line = (uint32_t)profile->lines.count;
	FOR_EACH_ITEM(tokens) {
		struct v8_line line = { 0 };

		FOR_EACH_MEMBER(tokens, key) {
			if (span_is(key, "line"))
				line.number = tokens_position(tokens, 1);
			else if (span_is(key, "ticks"))
				line.ticks = tokens_index(tokens);
			else
				tokens_skip(tokens);
		}
		LIST_ADD(profile->lines, line);
	}
	node->line_count = (uint32_t)profile->lines.count - node->first_line;
}

void v8_name_lines(struct reader *reader, struct v8_profile *profile, uint32_t call,
		   struct function function)
{
	const struct v8_node *node = &profile->nodes.items[call];

	for (uint32_t i = node->first_line; i < node->first_line + node->line_count; i++) {
		function.sampled_line = profile->lines.items[i].number;
		profile->lines.items[i].frame = reader_frame(reader, function);
	}
}

/* The line that is furthest behind its share. */
static uint32_t deal_sample(struct v8_line *lines, size_t count)
{
	struct v8_line *next = lines;
	int64_t ticks = 0;

	for (struct v8_line *line = lines; line < lines + count; line++) {
		ticks += line->ticks;
		line->credit += line->ticks;
		next = line->credit > next->credit ? line : next;
	}
	next->credit -= ticks;
	return next->call;
}

void v8_deal_to_lines(struct reader *reader, struct v8_profile *profile)
{
	for (size_t call = 0, count = profile->nodes.count; call < count; call++) {
		struct v8_node node = profile->nodes.items[call];

		for (uint32_t i = node.first_line; i < node.first_line + node.line_count; i++) {
			struct v8_line *line = &profile->lines.items[i];
			weight_t hits = MIN(weight_of(line->ticks), node.amount);

			line->call = calls_add(&profile->calls, profile->calls.items[call].parent,
					       line->frame);
			LIST_ADD(profile->nodes,
				 (struct v8_node){ .id = V8_NO_ID, .amount = hits });
			profile->nodes.items[call].amount = node.amount -= hits;
		}
	}
	for (size_t i = 0; i < profile->samples.count; i++) {
		const struct v8_node *node = &profile->nodes.items[profile->samples.items[i]];

		if (node->line_count && reader_spend(reader, node->line_count))
			profile->samples.items[i] = deal_sample(
				profile->lines.items + node->first_line, node->line_count);
	}
}
