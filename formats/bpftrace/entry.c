#include "formats/bpftrace/entry.h"

#include "common/base/limits.h"
#include "formats/bpftrace/stack-line.h"
#include "formats/shared/line-frames.h"

/* Set in the id of a frame that only a kernel stack can start with. */
#define KERNEL_ROOT (UINT32_C(1) << 31)

void entry_open(struct entry *entry, struct capture *capture, bool json)
{
	*entry = (struct entry){
		.capture = capture,
		.json = json,
		.tally = tally_open(capture->load->profile),
	};
}

void entry_close(struct entry *entry)
{
	tally_close(entry->tally);
	frame_memo_release(&entry->known_frames);
	memo_release(&entry->known_plain);
	buffer_release(&entry->name);
	buffer_release(&entry->nesting.flat);
	buffer_release(&entry->map);
	path_release(&entry->plain);
	path_release(&entry->frames);
	path_release(&entry->kernel_frames);
}

void entry_begin(struct entry *entry, struct span map)
{
	if (!span_equal(map, buffer_span(&entry->map))) {
		buffer_set(&entry->map, map);
		entry->noted_kinds = 0;
	}
	entry->kind = KEY_PLAIN;
	entry->plain.depth = entry->frames.depth = entry->kernel_frames.depth = 0;
	entry->stack_start = entry->nesting.records = entry->nesting.tuples = 0;
}

static uint32_t name_frame(const struct entry *entry, struct span text)
{
	const struct load *load = entry->capture->load;
	struct line_frames frames = { load->profile, NO_LOCATION };

	(load->options->compat ? line_frames_add_as_perl : line_frames_add_name)(&frames, text);
	return line_frames_take(&frames);
}

static uint32_t read_frame(struct entry *entry, struct span line)
{
	const struct read_options *options = entry->capture->load->options;
	struct stack_line frame = stack_line_parse(line, entry->json);

	entry->name.len = 0;
	/* Perl keeps a perf-mode frame's address and module. */
	if (options->compat && !options->bpftrace.strip_offsets && !entry->json) {
		buffer_add(&entry->name, span_trim_start(line));
	} else {
		buffer_add(&entry->name, frame.symbol);
		buffer_add(&entry->name, options->bpftrace.strip_offsets ? SPAN("") : frame.offset);
		buffer_add(&entry->name, frame.source);
	}
	return name_frame(entry, buffer_span(&entry->name)) |
	       (stack_line_is_kernel_root(&frame) ? KERNEL_ROOT : 0);
}

void entry_add_frame(struct entry *entry, struct span line)
{
	struct fingerprint key = fingerprint_of(line);
	uint32_t frame;

	if (!memo_get(&entry->known_frames.known, key, &frame)) {
		frame = read_frame(entry, line);
		memo_put(&entry->known_frames.known, key, frame);
	}
	path_push(&entry->frames, frame);
}

static void end_stack(struct entry *entry)
{
	struct path *frames = &entry->frames;

	if (frames->depth == entry->stack_start)
		return;
	entry->kind = KEY_FRAMES;
	if (frames->frames[frames->depth - 1] & KERNEL_ROOT) {
		path_append(&entry->kernel_frames, frames->frames + entry->stack_start,
			    frames->depth - entry->stack_start);
		frames->depth = entry->stack_start;
	}
	entry->stack_start = frames->depth;
}

static void add_plain_frame(struct entry *entry, struct span text)
{
	if (text.len == 0)
		return;

	struct fingerprint key = fingerprint_of(text);
	uint32_t name;

	if (!memo_get(&entry->known_plain, key, &name)) {
		name = name_frame(entry, text);
		memo_put(&entry->known_plain, key, name);
	}
	path_push(&entry->plain, name);
}

bool entry_is_plain(const struct entry *entry, struct span line)
{
	line = span_trim_start(line);
	return span_starts(line, ",") || (entry->nesting.records && span_starts(line, "}")) ||
	       (entry->nesting.tuples && (span_starts(line, ")") || span_starts(line, "\"")));
}

/* Takes one part of the key off *rest. */
static struct span take_part(struct span *rest, bool json, bool trimmed, bool *more)
{
	struct span part = span_before(*rest, span_search(*rest, json ? "," : ", "));

	*more = part.len < rest->len || (trimmed && span_strip_suffix(&part, ","));
	*rest = span_from(*rest, part.len + *more);
	if (!json)
		span_strip_prefix(rest, " ");
	return part;
}

/* An empty part is where a stack stands, be it empty or on the lines around. It parts its
 * neighbours; all others stay one frame, as printed. */
void entry_add_plain(struct entry *entry, struct span text, bool stack_follows)
{
	struct span neighbours = SPAN("");
	/* A line of text has lost the blank after its last comma. */
	bool trimmed = stack_follows && !entry->json;

	end_stack(entry);
	text = nesting_flatten(&entry->nesting, text, entry->json ? "," : ", ", stack_follows);
	for (bool more = true; more;) {
		struct span part = take_part(&text, entry->json, trimmed, &more);

		if (part.len == 0) {
			add_plain_frame(entry, neighbours);
			neighbours.len = 0;
			if (entry->kind == KEY_PLAIN)
				entry->kind = KEY_GAP;
		} else if (neighbours.len == 0) {
			neighbours = part;
		} else {
			neighbours.len = (size_t)(part.ptr - neighbours.ptr) + part.len;
		}
	}
	add_plain_frame(entry, neighbours);
}

void value_add(struct value *value, struct span number)
{
	bool minus = span_strip_prefix(&number, "-");
	weight_t weight;

	if (!weight_parse(number, &weight))
		return;
	value->numeric = true;
	/* A sum of unsigned numbers that went below zero is printed as 2^63 or more. */
	value->negative |= minus || (weight > weight_of(INT64_MAX) && weight <= WEIGHT_MAX);
	value->weight = weight_add(value->weight, weight);
}

static void add_root_first(struct path *path, const struct path *leaf_first)
{
	ARRAY_RESERVE(path->frames, path->capacity, path->depth + leaf_first->depth);
	for (size_t i = 0, count = leaf_first->depth, start = path->depth; i < count; i++)
		path->frames[start + i] = leaf_first->frames[count - 1 - i] & ~KERNEL_ROOT;
	path->depth += leaf_first->depth;
}

static bool count_stack(struct entry *entry, weight_t weight)
{
	add_root_first(&entry->plain, &entry->frames);
	add_root_first(&entry->plain, &entry->kernel_frames);
	return tally_add(entry->tally, &entry->plain, entry->metric, weight);
}

void entry_end(struct entry *entry, struct chunk *chunk, size_t line, struct value value)
{
	struct maps *maps = &entry->capture->maps;
	struct span map = buffer_span(&entry->map);

	end_stack(entry);
	if (!(entry->noted_kinds & entry->kind)) {
		entry->metric = maps_note(maps, map, entry->kind, chunk_position(chunk));
		entry->noted_kinds |= entry->kind;
	}
	if (entry->kind == KEY_PLAIN || !maps_may_fold(maps, map))
		return;
	if (!value.numeric)
		chunk_skip_from(chunk, line, 1, "with a stack's value that is no number");
	else if (value.negative)
		chunk_skip_from(chunk, line, 1, "with a stack's value that is negative");
	else if (value.weight > WEIGHT_MAX)
		chunk_fail(chunk, LIMIT_COUNT_MESSAGE);
	else if (!count_stack(entry, value.weight))
		chunk_fail(chunk, LIMIT_DEPTH_MESSAGE);
}
