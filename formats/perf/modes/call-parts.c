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

/* The return probe has replaced the call's return address, so the stack of a part may end there. It
 * is joined to the entry's at the innermost function that they share, or on top after a tail call.
 * Returns where the frames above that start. */
static size_t join(const struct ledger *ledger, const struct path *entry, struct path part,
		   struct path *out)
{
	const struct location *locations = ledger->profile->locations.items;
	size_t first = !ledger->options->no_comm;

	while (first < part.depth && is_nameless(ledger->profile, part.frames[first]))
		first++;
	for (size_t shared = entry->depth; shared-- > 0;) {
		for (size_t at = first; at < part.depth; at++) {
			if (locations[part.frames[at]].function !=
				    locations[entry->frames[shared]].function ||
			    is_nameless(ledger->profile, part.frames[at]))
				continue;
			path_append(out, entry->frames, shared);
			path_append(out, part.frames + at, part.depth - at);
			return shared + 1;
		}
	}
	path_append(out, entry->frames, entry->depth);
	path_append(out, part.frames + first, part.depth - first);
	return entry->depth;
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
