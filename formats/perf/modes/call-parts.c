#include "formats/perf/modes/call-parts.h"

#include "formats/perf/modes/stack-ids.h"

void call_parts_add(struct call_parts *parts, struct path *path, struct sample sample)
{
	uint32_t id = stack_ids_add(&parts->stacks, path, sample.labels);

	if (id == parts->by_stack.count)
		LIST_ADD(parts->by_stack, (struct call_part){ .first_time = sample.time });
	parts->by_stack.items[id].ticks += !sample.length;
	parts->by_stack.items[id].waited += sample.length / 1000;
	parts->ticks += !sample.length;
	parts->waited += sample.length / 1000;
}

static bool is_nameless(const struct profile *profile, uint32_t location)
{
	struct span title = profile_title(profile, location);

	return span_ends(title, "[unknown]") || span_contains(title, "[uprobes]");
}

static bool same_function(const struct profile *profile, uint32_t a, uint32_t b)
{
	return profile_location(profile, a)->function == profile_location(profile, b)->function;
}

size_t call_parts_shared(const struct profile *profile, const struct path *entry,
			 const struct path *part)
{
	size_t shared = 0;

	while (shared < lesser(entry->depth, part->depth) &&
	       same_function(profile, entry->frames[shared], part->frames[shared]))
		shared++;
	return shared > 2 ? shared : 0; /* A thread's name and [truncated] prove nothing. */
}

/* Returns the depth of the function's own frame. */
static size_t splice(const struct path *entry, size_t kept, struct path part, size_t from,
		     struct path *out)
{
	path_append(out, entry->frames, kept);
	path_append(out, part.frames + from, part.depth - from);
	return lesser(kept + 1, entry->depth);
}

/* The return probe has replaced the call's return address, so a part's stack may be rooted in the
 * function, and gets its callers from the entry. It lacks the function after a tail call, or where
 * frame pointers skip that. */
static size_t join(const struct ledger *ledger, const struct path *entry, struct path part,
		   struct path *out)
{
	const struct profile *profile = ledger->profile;
	size_t shared = call_parts_shared(profile, entry, &part), top = entry->depth - 1;
	size_t first = lesser(!ledger->options->no_comm, part.depth);

	while (first < part.depth && is_nameless(profile, part.frames[first]))
		first++;
	for (size_t at = first; entry->depth && at < part.depth; at++)
		if (same_function(profile, part.frames[at], entry->frames[top]))
			return splice(entry, top, part, at, out);
	/* The function may begin with calls that are inlined, and those then top the entry. */
	for (size_t at = entry->depth; !shared && first < part.depth && at-- > 0;)
		if (same_function(profile, part.frames[first], entry->frames[at]))
			return splice(entry, at, part, first, out);
	return splice(entry, entry->depth, part, shared ? shared : first, out);
}

void call_parts_weigh(const struct call_parts *parts, const struct path *entry, struct sample call,
		      struct twins *cold, const struct ledger *ledger)
{
	uint64_t whole = (uint64_t)(call.weight / WEIGHT_ONE), ticks_left = parts->ticks;
	uint64_t time_left = whole - lesser(parts->waited, whole);
	struct path path = { 0 };

	for (uint32_t id = 0; id < parts->by_stack.count; id++) {
		struct call_part part = parts->by_stack.items[id];
		uint64_t ran = part.ticks ? time_left * part.ticks / ticks_left : 0;
		struct sample sample = { weight_of(ran), .time = part.first_time };

		path.depth = 0;

		size_t above = join(ledger, entry,
				    stack_ids_path(&parts->stacks, id, &sample.labels), &path);

		ledger_add(ledger, path, sample);
		time_left -= ran;
		ticks_left -= part.ticks;
		if (!part.waited)
			continue;
		twins_replace(cold, &path, lesser(above, path.depth - 1));
		sample.weight = weight_of(part.waited);
		sample.length = part.waited * 1000;
		ledger_add(ledger, path, sample);
	}
	path.depth = 0;
	path_append(&path, entry->frames, entry->depth);
	path_push(&path, profile_name(ledger->profile, SPAN("[not sampled]")));
	ledger_add(ledger, path,
		   (struct sample){ weight_of(time_left), call.time, .labels = call.labels });
	ledger->findings->counts[FOUND_SLOW_TIME] += whole;
	ledger->findings->counts[FOUND_UNSAMPLED_TIME] += time_left;
	path_release(&path);
}

void call_parts_release(struct call_parts *parts)
{
	intern_release(&parts->stacks);
	free(parts->by_stack.items);
	*parts = (struct call_parts){ 0 };
}
