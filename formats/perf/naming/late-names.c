#include "formats/perf/naming/late-names.h"

struct renaming {
	struct profile *profile;
	uint32_t *by_location; /* What replaces it, or NO_LOCATION. */
};

void late_names_add(struct late_names *names, struct span stand_in, uint32_t location)
{
	*(uint32_t *)dict_add(&names->by_stand_in, stand_in, sizeof(location)) = location;
}

/* A name from a perf map may hold inlined calls, which a view has spelled out. */
static void rename_frames(void *context, const struct stack *stack, struct path *path)
{
	const struct renaming *renaming = context;

	for (size_t i = 0; i < stack->depth; i++) {
		uint32_t id = renaming->by_location[stack->frames[i]];
		size_t start = path->depth;

		if (id == NO_LOCATION)
			path_push(path, stack->frames[i]);
		for (; id != NO_LOCATION;
		     id = profile_location(renaming->profile, id)->inlined_into)
			path_push(path, renaming->profile->wants & WANTS_PLACES ?
						id :
						profile_location(renaming->profile, id)->function);
		path_reverse(path, start);
	}
}

void late_names_give(const struct late_names *names, struct view *view)
{
	if (!names->by_stand_in.count)
		return;

	size_t count = view_locations(view);
	struct renaming renaming = { view->profile, alloc_zeroed(count, sizeof(uint32_t)) };

	for (uint32_t id = 0; id < count; id++) {
		struct frame frame = profile_frame(view->profile, id);
		const uint32_t *named = dict_find(&names->by_stand_in, frame.name);

		renaming.by_location[id] = named ? *named : NO_LOCATION;
		if (named && frame.kind == FRAME_OFF_CPU)
			renaming.by_location[id] = profile_change_kind(view->profile, *named,
								       frame.kind);
	}
	view_rewrite(view, rename_frames, &renaming);
	free(renaming.by_location);
}

void late_names_release(struct late_names *names)
{
	dict_release(&names->by_stand_in);
}
