#include "flamegraph/source/heat.h"

#include "common/model/view/tree.h"

/* What a location counts towards. */
struct targets {
	struct spot *body, *line, *instruction; /* NULL until it is met; the last may stay so. */
};

struct gauge {
	struct heat heat;
	const struct profile *profile;
	const bool *is_wanted;
	struct targets *targets; /* By location. */
};

static void describe(const struct gauge *gauge, struct spot *spot, uint32_t location)
{
	if (!spot->frame.name.ptr ||
	    locations_compare(&gauge->profile->locations, location, spot->location) < 0) {
		spot->location = location;
		spot->frame = profile_frame(gauge->profile, location);
	}
}

/* The profile keeps each text once, so a key may hold its address. */
static struct spot *add_spot(struct gauge *gauge, struct spots *list, const char *text,
			     uint64_t number, uint32_t location)
{
	const uint64_t key[] = { (uintptr_t)list, (uintptr_t)text, number };
	struct spot *spot = dict_add(&gauge->heat.spots, DICT_KEY(key), sizeof(*spot));

	if (!spot->frame.name.ptr)
		LIST_ADD(*list, spot);
	describe(gauge, spot, location);
	return spot;
}

static struct targets find_targets(struct gauge *gauge, uint32_t location)
{
	struct frame frame = profile_frame(gauge->profile, location);
	uint32_t function = profile_location(gauge->profile, location)->function;
	const uint64_t key[] = { function, frame.file.len ? (uintptr_t)frame.file.ptr : 0 };
	struct body *body = dict_add(&gauge->heat.by_file, DICT_KEY(key), sizeof(*body));

	body->function = function;
	body->title = profile_title(gauge->profile, function);
	describe(gauge, &body->whole, location);
	return (struct targets){
		&body->whole,
		add_spot(gauge, &body->lines, NULL, frame.line, location),
		frame.mapping && frame.address ?
			add_spot(gauge, &body->instructions, frame_binary(frame).ptr,
				 frame_offset(frame), location) :
			NULL,
	};
}

static void count(struct spot *spot, const struct stack *stack, bool is_self)
{
	if (is_self)
		sum_add(&spot->self, stack);
	if (spot->counted != stack)
		sum_add(&spot->total, stack);
	spot->counted = stack;
}

static void count_stack(struct gauge *gauge, const struct stack *stack)
{
	size_t depth = tree_named_depth(gauge->profile, stack);

	for (size_t i = depth; i-- > 0;) {
		uint32_t location = stack->frames[i];
		struct targets *targets = &gauge->targets[location];

		if (!gauge->is_wanted[profile_location(gauge->profile, location)->function])
			continue;
		if (!targets->body)
			*targets = find_targets(gauge, location);
		count(targets->body, stack, i + 1 == depth);
		count(targets->line, stack, i + 1 == depth);
		if (!targets->instruction || targets->instruction->counted == stack)
			continue;

		const struct frame *own = profile_location(gauge->profile, location)->frame;
		const struct frame *leaf =
			profile_location(gauge->profile, stack->frames[depth - 1])->frame;

		count(targets->instruction, stack,
		      leaf && leaf->address == own->address && leaf->mapping == own->mapping);
	}
}

static int by_line(const void *left, const void *right)
{
	const struct spot *a = *(struct spot *const *)left, *b = *(struct spot *const *)right;

	return ORDER(a->frame.line, b->frame.line);
}

static int by_offset(const void *left, const void *right)
{
	const struct spot *a = *(struct spot *const *)left, *b = *(struct spot *const *)right;
	int order = span_compare(frame_binary(a->frame), frame_binary(b->frame));

	return order ? order : ORDER(frame_offset(a->frame), frame_offset(b->frame));
}

static int heaviest_first(const void *left, const void *right)
{
	const struct body *a = *(struct body *const *)left, *b = *(struct body *const *)right;
	int order = ORDER(b->whole.total.after, a->whole.total.after);

	order = order ? order : span_compare(a->title, b->title);
	return order ? order : span_compare(a->whole.frame.file, b->whole.frame.file);
}

/* Returns NULL if there is none. */
static bool *find_placed_functions(const struct view *view)
{
	bool *is_placed = NULL;

	for (uint32_t id = 0; id < view_locations(view); id++) {
		const struct location *location = profile_location(view->profile, id);

		if (!location->frame || !(location->frame->line || location->frame->mapping))
			continue;
		is_placed = is_placed ? is_placed :
					alloc_zeroed(view_locations(view), sizeof(bool));
		is_placed[location->function] = true;
	}
	return is_placed;
}

struct heat heat_measure(const struct view *view, const bool *is_wanted)
{
	bool *is_placed = is_wanted ? NULL : find_placed_functions(view);
	struct gauge gauge = { .profile = view->profile,
			       .is_wanted = is_wanted ? is_wanted : is_placed,
			       .targets = alloc_zeroed(view_locations(view),
						       sizeof(struct targets)) };
	struct heat *heat = &gauge.heat;

	for (size_t i = 0; gauge.is_wanted && i < view->count; i++)
		if (view_metric(view, view->stacks[i])->chosen)
			count_stack(&gauge, view->stacks[i]);
	heat->count = heat->by_file.count;
	heat->bodies = alloc_zeroed(heat->count, sizeof(*heat->bodies));
	for (size_t i = 0; i < heat->count; i++) {
		heat->bodies[i] = heat->by_file.items[i];
		LIST_SORT(heat->bodies[i]->lines, by_line);
		LIST_SORT(heat->bodies[i]->instructions, by_offset);
	}
	qsort(heat->bodies, heat->count, sizeof(*heat->bodies), heaviest_first);
	free(gauge.targets);
	free(is_placed);
	return *heat;
}

void heat_release(struct heat *heat)
{
	for (size_t i = 0; i < heat->count; i++) {
		free(heat->bodies[i]->lines.items);
		free(heat->bodies[i]->instructions.items);
	}
	free(heat->bodies);
	dict_release(&heat->by_file);
	dict_release(&heat->spots);
}
