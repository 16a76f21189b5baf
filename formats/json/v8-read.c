/* v8-read.c - gathers a profile from the three forms that V8 has given to its nodes:
 *
 *	"nodes": [{"id": 1, "callFrame": {...}, "hitCount": 0, "children": [2]}, ...]
 *	"head": {"id": 1, "functionName": ..., "hitCount": 0, "children": [{...}]}
 *	"head": {"callFrame": {...}, "selfSize": 0, "children": [{...}]}
 *
 * In a trace, a node names its "parent" instead of its children. */
#include "common/base/limits.h"
#include "formats/json/v8.h"

/* A node whose members are being read. */
struct open_node {
	uint32_t call;
	struct function function;
	uint32_t parent_id;
	bool in_children;
};

/* V8 counts lines from 0 in a callFrame, and from 1 in the nodes that had none. */
static bool read_function_member(struct reader *reader, struct function *function, struct span key,
				 unsigned first)
{
	if (span_is(key, "functionName")) {
		function->name = reader_take_text(reader);
		reader->recognized = true;
	} else if (span_is(key, "url")) {
		function->file = reader_take_text(reader);
	} else if (span_is(key, "lineNumber")) {
		function->line = tokens_position(&reader->tokens, first);
	} else if (span_is(key, "columnNumber")) {
		function->column = tokens_position(&reader->tokens, first);
	} else {
		return false;
	}
	return true;
}

static void read_node_member(struct reader *reader, struct v8_profile *profile,
			     struct open_node *open, struct span key)
{
	struct tokens *tokens = &reader->tokens;
	struct v8_node *node = &profile->nodes.items[open->call];

	if (span_is(key, "id")) {
		node->id = tokens_index(tokens);
	} else if (span_is(key, "callFrame")) {
		FOR_EACH_MEMBER(tokens, inner)
			if (!read_function_member(reader, &open->function, inner, 0))
				tokens_skip(tokens);
	} else if (span_is(key, "hitCount") || span_is(key, "selfSize")) {
		profile->is_heap |= span_is(key, "selfSize");
		node->amount = tokens_weight(tokens);
	} else if (span_is(key, "positionTicks") && reader->load->profile->wants & WANTS_SOURCE) {
		v8_read_lines(reader, profile, open->call);
	} else if (span_is(key, "parent")) {
		open->parent_id = tokens_peek(tokens) == TOKEN_NULL ?
					  (tokens_skip(tokens), V8_NO_ID) :
					  tokens_index(tokens);
	} else if (!read_function_member(reader, &open->function, key, 1)) {
		tokens_skip(tokens);
	}
}

static struct open_node open_node(struct v8_profile *profile, uint32_t parent)
{
	LIST_ADD(profile->nodes, (struct v8_node){ .id = V8_NO_ID });
	return (struct open_node){ .call = calls_add(&profile->calls, parent, NO_FRAME),
				   .function.is_definition = true,
				   .parent_id = V8_NO_ID };
}

static void close_node(struct reader *reader, struct v8_profile *profile,
		       const struct open_node *open)
{
	uint32_t id = profile->nodes.items[open->call].id;

	if (!span_is(reader_text(reader, open->function.name), "(root)"))
		profile->calls.items[open->call].frame = reader_frame(reader, open->function);
	v8_name_lines(reader, profile, open->call, open->function);
	if (open->parent_id != V8_NO_ID && id != V8_NO_ID)
		LIST_ADD(profile->links, (struct v8_link){ open->parent_id, id });
}

static void read_listed_node(struct reader *reader, struct v8_profile *profile)
{
	struct tokens *tokens = &reader->tokens;
	struct open_node open = open_node(profile, NO_CALL);
	size_t first_link = profile->links.count;

	FOR_EACH_MEMBER(tokens, key) {
		if (!span_is(key, "children")) {
			read_node_member(reader, profile, &open, key);
			continue;
		}
		FOR_EACH_ITEM(tokens)
			LIST_ADD(profile->links, (struct v8_link){ .child = tokens_index(tokens) });
	}

	uint32_t id = profile->nodes.items[open.call].id;

	if (id == V8_NO_ID)
		tokens_refuse(tokens, "a node has no \"id\"");
	for (size_t i = first_link; i < profile->links.count; i++)
		profile->links.items[i].parent = id;
	close_node(reader, profile, &open);
}

/* Without recursion, since the nesting is as deep as the stacks. */
static void read_nested_nodes(struct reader *reader, struct v8_profile *profile)
{
	struct tokens *tokens = &reader->tokens;
	LIST_OF(struct open_node) path = { 0 };
	struct span key;

	profile->is_nested = true;
	if (tokens_enter(tokens, TOKEN_OBJECT))
		LIST_ADD(path, open_node(profile, NO_CALL));
	while (path.count) {
		struct open_node *open = &path.items[path.count - 1];
		uint32_t call = open->call;

		if (open->in_children) {
			open->in_children = tokens_more(tokens);
			if (!open->in_children || !tokens_enter(tokens, TOKEN_OBJECT))
				continue;
			if (path.count > LIMIT_DEPTH)
				tokens_fail(tokens, FAULT_INPUT, LIMIT_DEPTH_MESSAGE);
			LIST_ADD(path, open_node(profile, call));
		} else if (!tokens_member(tokens, &key)) {
			close_node(reader, profile, &path.items[--path.count]);
		} else if (span_is(key, "children")) {
			open->in_children = tokens_enter(tokens, TOKEN_ARRAY);
		} else {
			read_node_member(reader, profile, open, key);
		}
	}
	free(path.items);
}

bool v8_read_member(struct reader *reader, struct v8_profile *profile, struct span key)
{
	struct tokens *tokens = &reader->tokens;

	if (span_is(key, "nodes")) {
		FOR_EACH_ITEM(tokens)
			read_listed_node(reader, profile);
	} else if (span_is(key, "head")) {
		read_nested_nodes(reader, profile);
	} else if (span_is(key, "samples")) {
		FOR_EACH_ITEM(tokens)
			if (tokens_peek(tokens) == TOKEN_OBJECT)
				tokens_skip(tokens); /* The heap's nodes hold the sums of these. */
			else
				LIST_ADD(profile->samples, tokens_index(tokens));
	} else if (span_is(key, "timeDeltas") || span_is(key, "timestamps")) {
		profile->times_are_deltas = span_is(key, "timeDeltas");
		profile->times.count = 0;
		FOR_EACH_ITEM(tokens)
			LIST_ADD(profile->times, tokens_microseconds(tokens));
	} else if (span_is(key, "startTime") || span_is(key, "endTime")) {
		decimal_t *time = span_is(key, "endTime") ? &profile->end : &profile->start;

		if (tokens_is_or_skip(tokens, TOKEN_NUMBER))
			*time = tokens_decimal(tokens);
	} else {
		return false;
	}
	return true;
}

void v8_read(struct reader *reader, struct v8_profile *profile)
{
	FOR_EACH_MEMBER(&reader->tokens, key)
		if (!v8_read_member(reader, profile, key))
			tokens_skip(&reader->tokens);
}

void v8_append(struct v8_profile *profile, struct v8_profile *piece)
{
	uint32_t first = (uint32_t)profile->calls.count;

	for (size_t i = 0; i < piece->calls.count; i++) {
		struct call call = piece->calls.items[i];

		calls_add(&profile->calls, call.parent == NO_CALL ? NO_CALL : first + call.parent,
			  call.frame);
		piece->nodes.items[i].first_line += (uint32_t)profile->lines.count;
	}
	LIST_APPEND(profile->lines, piece->lines);
	LIST_APPEND(profile->nodes, piece->nodes);
	LIST_APPEND(profile->links, piece->links);
	LIST_APPEND(profile->samples, piece->samples);
	LIST_APPEND(profile->times, piece->times);
	profile->start = profile->start ? profile->start : piece->start;
	profile->end = piece->end ? piece->end : profile->end;
	profile->times_are_deltas |= piece->times_are_deltas;
	profile->is_nested |= piece->is_nested;
	v8_release(piece);
}

void v8_release(struct v8_profile *profile)
{
	calls_release(&profile->calls);
	free(profile->nodes.items);
	free(profile->links.items);
	free(profile->lines.items);
	free(profile->samples.items);
	free(profile->times.items);
	*profile = (struct v8_profile){ 0 };
}
