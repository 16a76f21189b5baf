#include "formats/jfr/stacks.h"

#include "common/base/limits.h"
#include "common/base/scan.h"
#include "common/tables/dict.h"

#define LAMBDA "$$Lambda"
#define RECENT_TRACES 16384

void jfr_stacks_open(struct jfr_stacks *stacks, struct jfr_chunk *chunk, struct profile *profile)
{
	*stacks = (struct jfr_stacks){
		.type = jfr_type_named(&chunk->types, "jdk.types.StackTrace"),
		.chunk = chunk,
		.profile = profile,
		.methods = jfr_type_named(&chunk->types, "jdk.types.Method"),
		.recent = alloc_zeroed(RECENT_TRACES, sizeof(*stacks->recent)),
	};
}

void jfr_stacks_close(struct jfr_stacks *stacks)
{
	free(stacks->recent);
	memo_release(&stacks->locations);
	path_release(&stacks->latest);
	free(stacks->tails.items);
	buffer_release(&stacks->owner);
	buffer_release(&stacks->name);
	buffer_release(&stacks->other);
}

/* The JVM adds numbers to the classes that it makes, as in `Main$$Lambda$14+0x0800c03000/8421`.
 * They differ from run to run, so two recordings would never compare. */
static struct span without_serial(struct span class_name)
{
	size_t end = 1;

	while (end < class_name.len &&
	       !(is_digit(class_name.ptr[end]) && span_has(SPAN("+./"), class_name.ptr[end - 1])))
		end++;
	if (end < class_name.len)
		class_name.len = end - 1;

	struct span stem = span_before(class_name,
				       class_name.len - span_trailing(class_name, is_digit));

	return span_strip_suffix(&stem, "$") && span_ends(stem, LAMBDA) ? stem : class_name;
}

/* async-profiler passes a C function off as a method, with its library for a class. It shows in a
 * descriptor that no Java method has. */
static struct frame describe(struct jfr_stacks *stacks, const struct jfr_record *frame,
			     int32_t line)
{
	struct frame result = { .line = line > 0 ? (unsigned)line : 0 };
	struct jfr_record method;

	if (!jfr_follow(stacks->chunk, frame, JFR_METHOD, stacks->methods, &method)) {
		stacks->lacks_methods = true;
		return (struct frame){ .name = SPAN("[unknown]") };
	}

	struct span owner = jfr_text(stacks->chunk, &method, JFR_TYPE, &stacks->owner);

	stacks->name.len = 0;
	if (span_ends(jfr_text(stacks->chunk, &method, JFR_DESCRIPTOR, &stacks->other), ")L;")) {
		result.module = owner;
		if (span_is(jfr_text(stacks->chunk, frame, JFR_TYPE, &stacks->other), "Kernel"))
			result.kind = FRAME_KERNEL;
	} else if (owner.len) {
		buffer_add_replacing(&stacks->name, without_serial(owner), '/', '.');
	}

	struct span name = jfr_text(stacks->chunk, &method, JFR_NAME, &stacks->other);

	if (stacks->name.len && name.len)
		buffer_add_byte(&stacks->name, '.');
	buffer_add(&stacks->name, name);
	result.name = stacks->name.len ? buffer_span(&stacks->name) : SPAN("[unknown]");
	return result;
}

static uint32_t location_of(struct jfr_stacks *stacks, const struct jfr_record *frame)
{
	bool wants_line = stacks->profile->wants & WANTS_PLACES;
	int32_t line = wants_line ? (int32_t)jfr_number(frame, JFR_LINE) : 0;
	const uint64_t key[] = { jfr_key(frame, JFR_METHOD), (uint32_t)line };
	struct fingerprint print = fingerprint_of(DICT_KEY(key));
	uint32_t id;

	if (!memo_get(&stacks->locations, print, &id)) {
		id = profile_add_frame(stacks->profile, describe(stacks, frame, line));
		memo_put(&stacks->locations, print, id);
	}
	return id;
}

/* Makes a trace the latest. It mostly ends in the same bytes as the one before, since they share
 * their callers, and then those frames stay as they are. */
static void take_frames(struct jfr_stacks *stacks, struct cursor *cursor,
			const struct jfr_type *type)
{
	size_t depth = lesser(jfr_take_count(cursor), LIMIT_DEPTH + 1), left = depth;
	const char *start = cursor->rest.ptr, *compared = start;

	ARRAY_RESERVE(stacks->latest.frames, stacks->latest.capacity, depth);
	ARRAY_RESERVE(stacks->tails.items, stacks->tails.capacity, depth);

	size_t *tails = stacks->tails.items;

	for (struct jfr_record frame; left && !stacks->chunk->fault; left--) {
		if (left <= stacks->latest.depth && cursor->rest.ptr >= compared) {
			struct span tail = { stacks->latest_end - tails[left - 1],
					     tails[left - 1] };
			size_t shared = scan_shared(tail, cursor->rest);

			if (shared == tail.len) {
				take_bytes(cursor, shared);
				break;
			}
			compared = cursor->rest.ptr + shared + 1;
		}
		tails[left - 1] = (size_t)(cursor->rest.ptr - start); /* Until the end is known. */
		jfr_take_record(stacks->chunk, cursor, type, &frame);
		stacks->latest.frames[left - 1] = location_of(stacks, &frame);
	}
	stacks->latest_end = cursor->rest.ptr;
	stacks->latest.depth = jfr_spend(stacks->chunk,
					 cursor->overrun ? 0 : (size_t)(cursor->rest.ptr - start)) ?
				       depth :
				       0;
	for (; left < stacks->latest.depth; left++)
		tails[left] = (size_t)(stacks->latest_end - start) - tails[left];
}

bool jfr_stacks_find(struct jfr_stacks *stacks, const struct jfr_record *event, uint32_t *index)
{
	uint64_t key = jfr_key(event, JFR_STACK);
	struct jfr_recent_trace *recent = &stacks->recent[key % RECENT_TRACES];

	if (!key || recent->key != key) {
		if (!jfr_find(event, JFR_STACK, stacks->type, index))
			return false;
		*recent = (struct jfr_recent_trace){ key, *index };
	}
	*index = recent->index;
	return true;
}

bool jfr_stacks_push(struct jfr_stacks *stacks, uint32_t index, struct path *path)
{
	const struct jfr_field *list = jfr_field_of(stacks->type, JFR_FRAMES);
	struct jfr_chunk *chunk = stacks->chunk;
	struct jfr_record trace;

	jfr_constant(chunk, stacks->type, index, &trace);
	if (!trace.type || !list || !list->is_array || list->encoding != JFR_STRUCT)
		return true;

	struct cursor cursor = jfr_cursor_at(chunk, trace.values[JFR_FRAMES]);
	bool truncated = jfr_number(&trace, JFR_TRUNCATED);

	take_frames(stacks, &cursor, list->type);
	if (truncated)
		path_push(path, profile_name(stacks->profile, SPAN("[truncated]")));
	path_append(path, stacks->latest.frames, stacks->latest.depth);
	return !truncated;
}
