#include "formats/folded/folded.h"

#include "common/base/limits.h"
#include "common/base/scan.h"
#include "common/io/batches.h"
#include "common/model/view/sort.h"

/* Bounds the room that scanning needs, however long the line. */
#define SCAN_WINDOW ((size_t)4096)

bool folded_split(struct span line, struct span *stack, weight_t *count)
{
	struct span word = span_last_word(line);

	if (word.len == line.len || !weight_parse(word, count))
		return false;
	/* One blank parts them. Any before it end the leaf's name: stackcollapse-perf.pl writes
	 * such. */
	*stack = span_before(line, line.len - word.len - 1);
	return true;
}

/* Adds the end of each frame from `start` on, and returns how many frames there are in all. */
static size_t find_ends(struct folded_frames *frames, struct span stack, size_t start, size_t depth)
{
	do {
		size_t end = stack.len - start > SCAN_WINDOW ? start + SCAN_WINDOW : stack.len;

		ARRAY_RESERVE(frames->ends, frames->ends_capacity,
			      depth + (end - start) + SCAN_SLACK);

		size_t found = scan_offsets(span_slice(stack, start, end), ';',
					    frames->ends + depth);

		for (; found; found--)
			frames->ends[depth++] += (uint32_t)start;
		start = end;
	} while (start < stack.len && depth < LIMIT_DEPTH);
	frames->ends[depth] = (uint32_t)stack.len;
	return depth + 1;
}

static struct span name_at(const struct folded_frames *frames, struct span stack, size_t frame)
{
	return span_slice(stack, frame ? frames->ends[frame - 1] + 1 : 0, frames->ends[frame]);
}

/* Adds some of the frames up to `depth`. They are hashed first, while their entries are fetched. */
static void add_names(struct folded_frames *frames, struct span stack, size_t depth)
{
	struct fingerprint keys[16];
	size_t first = frames->path.depth, count = lesser(depth - first, COUNT_OF(keys));

	for (size_t i = 0; i < count; i++) {
		keys[i] = fingerprint_of(name_at(frames, stack, first + i));
		memo_prefetch(&frames->names, keys[i]);
	}
	for (size_t i = 0; i < count; i++) {
		uint32_t id;

		if (!memo_get(&frames->names, keys[i], &id)) {
			id = profile_name(frames->profile, name_at(frames, stack, first + i));
			memo_put(&frames->names, keys[i], id);
		}
		path_push(&frames->path, id);
	}
}

bool folded_frames_parse(struct folded_frames *frames, struct span stack)
{
	struct path *path = &frames->path;
	size_t shared = frames->previous.len ? scan_shared(stack, frames->previous) : 0;

	while (path->depth && frames->ends[path->depth - 1] >= shared)
		path->depth--;

	size_t start = path->depth ? frames->ends[path->depth - 1] + 1 : 0;
	size_t depth = find_ends(frames, stack, start, path->depth);

	frames->previous = depth <= LIMIT_DEPTH ? stack : SPAN("");
	while (depth <= LIMIT_DEPTH && path->depth < depth)
		add_names(frames, stack, depth);
	return depth <= LIMIT_DEPTH;
}

void folded_frames_release(struct folded_frames *frames)
{
	path_release(&frames->path);
	memo_release(&frames->names);
	free(frames->ends);
}

static void add_count(struct buffer *text, weight_t count, char after)
{
	char digits[WEIGHT_TEXT_SIZE];

	buffer_add(text, weight_format(count, digits));
	buffer_add_byte(text, after);
}

/* The names lie all over memory too. Each step fetches what the next one reads. */
static inline __attribute__((always_inline)) void prefetch_after(const struct view *view,
								 size_t index)
{
	if (index + 4 >= view->count)
		return;

	const struct stack *near = view->stacks[index + 4], *next = view->stacks[index + 2];

	view_prefetch(view, index);
	for (size_t frame = near->shared; frame < near->depth; frame++)
		__builtin_prefetch(&view->profile->locations.spellings[near->frames[frame]]);
	for (size_t frame = next->shared; frame < next->depth; frame++)
		__builtin_prefetch(profile_spelling(view->profile, next->frames[frame]).ptr);
}

/* A line starts as a copy of the part that it shares with the line before. */
static size_t add_lines(const void *context, struct buffer *text, size_t first, size_t end)
{
	const struct view *view = context;
	size_t *ends = NULL, capacity = 0; /* Of the frames in the latest line, with their ';'. */
	size_t i = first;

	for (size_t previous = 0; i < end && text->len < BATCH_FULL; i++) {
		const struct stack *stack = view->stacks[i];
		size_t shared = i == first ? 0 : stack->shared, start = text->len;

		prefetch_after(view, i);
		ARRAY_RESERVE(ends, capacity, (size_t)stack->depth + 1);
		ends[0] = 0;

		char *line = buffer_reserve(text, ends[shared]);

		memcpy(line, text->ptr + previous, ends[shared]);
		text->len += ends[shared];
		if (shared) /* That may have been the other's leaf. */
			line[ends[shared] - 1] = ';';
		for (size_t frame = shared; frame < stack->depth; frame++) {
			buffer_add(text, profile_spelling(view->profile, stack->frames[frame]));
			buffer_add_byte(text, ';');
			ends[frame + 1] = text->len - start;
		}
		text->ptr[text->len - 1] = ' ';
		if (view->differential)
			add_count(text, stack->before, ' ');
		add_count(text, stack->weight, '\n');
		previous = start;
	}
	free(ends);
	return i;
}

void folded_write(struct output *out, const struct view *view, unsigned threads)
{
	batches_write(out, view->count, add_lines, view, threads);
}
