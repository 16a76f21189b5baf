#include "formats/bpftrace/maps.h"

#include "common/base/buffer.h"

#define NO_MAP UINT32_MAX
#define MOST_LISTED 8

struct map {
	uint32_t metric;
	unsigned shapes;
	bool is_in_input; /* The one in hand. */
	uint64_t position, position_in_input; /* Of its first key. */
};

void maps_init(struct maps *maps, const char *asked, struct metrics *metrics)
{
	*maps = (struct maps){ .asked = asked && asked[0] == '@' ? asked + 1 : asked,
			       .metrics = metrics };
	pthread_mutex_init(&maps->lock, NULL);
}

void maps_release(struct maps *maps)
{
	intern_release(&maps->names);
	free(maps->items);
	pthread_mutex_destroy(&maps->lock);
}

bool maps_may_fold(const struct maps *maps, struct span name)
{
	return !maps->asked || span_is(name, maps->asked);
}

static uint32_t describe(const struct maps *maps, struct span name)
{
	struct buffer title = { 0 };

	buffer_printf(&title, "@%.*s", (int)name.len, name.ptr);

	uint32_t metric = metrics_describe(maps->metrics,
					   (struct metric){ .name = buffer_string(&title) });

	buffer_release(&title);
	return metric;
}

uint32_t maps_note(struct maps *maps, struct span name, enum key_shape shape, uint64_t position)
{
	pthread_mutex_lock(&maps->lock);

	size_t known = maps->names.count;
	uint32_t id = intern_add(&maps->names, name);

	ARRAY_RESERVE(maps->items, maps->capacity, maps->names.count);

	struct map *map = &maps->items[id];

	if (id == known)
		*map = (struct map){ describe(maps, name), .position = position };
	if (!map->is_in_input || position < map->position_in_input)
		map->position_in_input = position;
	map->is_in_input = true;
	map->shapes |= shape;
	if (position < map->position)
		map->position = position;

	uint32_t metric = map->metric;

	pthread_mutex_unlock(&maps->lock);
	return metric;
}

static uint32_t find_printed(const struct maps *maps)
{
	uint32_t map;

	return intern_find(&maps->names, MAP_OF_PRINTED, &map) ? map : NO_MAP;
}

bool maps_any(const struct maps *maps)
{
	return maps->names.count > (find_printed(maps) != NO_MAP);
}

/* A gap that some keys lack was an empty string. */
static bool has_stacks(const struct map *map)
{
	return map->shapes & KEY_FRAMES || map->shapes == KEY_GAP;
}

/* Positions are equal only on one line, which one thread read, so the ids are in order. */
static bool precedes(const struct maps *maps, uint32_t a, uint32_t b)
{
	uint64_t first = maps->items[a].position, second = maps->items[b].position;

	return first != second ? first < second : a < b;
}

/* The next map with stacks in the order of the input, or the first after NO_MAP. */
static uint32_t next_with_stacks(const struct maps *maps, uint32_t after)
{
	uint32_t next = NO_MAP, printed = find_printed(maps);

	for (uint32_t map = 0; map < maps->names.count; map++)
		if (has_stacks(&maps->items[map]) && map != printed &&
		    (after == NO_MAP || precedes(maps, after, map)) &&
		    (next == NO_MAP || precedes(maps, map, next)))
			next = map;
	return next;
}

static uint32_t choose(const struct maps *maps)
{
	uint32_t map;

	if (intern_find(&maps->names, span_of(maps->asked ? maps->asked : ""), &map) &&
	    has_stacks(&maps->items[map]))
		return map;
	if (maps->asked)
		return NO_MAP;
	map = next_with_stacks(maps, NO_MAP);
	return map == NO_MAP ? find_printed(maps) : map;
}

/* As choose(), but by the input in hand alone, so that the order of the inputs has no say. */
static uint32_t default_of_input(const struct maps *maps)
{
	uint32_t first = NO_MAP, printed = find_printed(maps);

	for (uint32_t id = 0; id < maps->names.count; id++) {
		const struct map *map = &maps->items[id];

		if (!map->is_in_input || !has_stacks(map) || id == printed)
			continue;
		if (!maps->names.texts[id].len)
			return id;
		if (first == NO_MAP ||
		    map->position_in_input < maps->items[first].position_in_input)
			first = id;
	}
	return first == NO_MAP ? choose(maps) : first;
}

void maps_offer(struct maps *maps, bool compat)
{
	uint32_t preferred = maps->asked ? choose(maps) : default_of_input(maps);
	uint32_t printed = find_printed(maps);

	metrics_take_charge(maps->metrics);
	for (uint32_t id = 0; id < maps->names.count; id++) {
		struct map *map = &maps->items[id];

		if (!compat && map->is_in_input &&
		    (id == preferred || (has_stacks(map) && id != printed && !maps->asked)))
			metrics_offer(
				maps->metrics, map->metric,
				span_of(maps->metrics->profile->metrics.items[map->metric].name),
				id == preferred);
		map->is_in_input = false;
	}
}

/* Under --compat the files are one text, and nothing was offered. */
static uint32_t find_chosen(const struct maps *maps, const struct load *load)
{
	uint32_t chosen = choose(maps);

	if (load->options->compat && chosen != NO_MAP)
		load->view->metrics.items[maps->items[chosen].metric].chosen = true;
	for (uint32_t id = 0; id < maps->names.count; id++)
		if (load->view->metrics.items[maps->items[id].metric].chosen)
			chosen = id;
	return chosen;
}

/* Lists those that are chosen, or the others. Returns how many there are, up to a limit. */
static size_t list_maps(const struct maps *maps, const struct view *view, bool chosen,
			struct buffer *list)
{
	size_t listed = 0;

	for (uint32_t map = NO_MAP; (map = next_with_stacks(maps, map)) != NO_MAP;) {
		if (view->metrics.items[maps->items[map].metric].chosen != chosen)
			continue;
		if (listed++ == MOST_LISTED) {
			buffer_add_string(list, " and more");
			break;
		}
		buffer_printf(list, "%s'@%.*s'", list->len ? ", " : "",
			      SPAN_ARG(maps->names.texts[map]));
	}
	return listed;
}

static bool explain_no_choice(const struct maps *maps, const char *others, struct error *error)
{
	if (maps->asked)
		return error_set(error, "the input has no map '@%s' with stacks%s%s", maps->asked,
				 *others ? "; it has " : "", others);
	return maps->names.count == 0 ||
	       error_set(error, "no map in the input has a stack in its key; put kstack or ustack "
				"there, as in '@[ustack] = count()'");
}

bool maps_finish(const struct maps *maps, struct load *load, struct error *error)
{
	uint32_t chosen = find_chosen(maps, load);
	struct buffer folded = { 0 }, others = { 0 };
	size_t folded_count = list_maps(maps, load->view, true, &folded);
	bool ok = true;

	list_maps(maps, load->view, false, &others);
	if (chosen == NO_MAP)
		ok = explain_no_choice(maps, buffer_string(&others), error);
	else if (others.len || folded_count > 1)
		report_remark(load->report, "folded %s%s%s; --map chooses another",
			      buffer_string(&folded), others.len ? " and left out " : " together",
			      buffer_string(&others));
	if (chosen != NO_MAP && !maps->asked && find_printed(maps) != NO_MAP)
		report_remark(
			load->report,
			chosen == find_printed(maps) ?
				"no map has stacks, so each stack that the script printed counts once" :
				"left out the stacks that the script printed outside a map");
	load->report->refused = !ok && !maps->asked;
	if (chosen != NO_MAP && maps->items[chosen].shapes & KEY_PLAIN)
		report_remark(load->report,
			      "left out the entries of '@%.*s' that have no stack in their key",
			      SPAN_ARG(maps->names.texts[chosen]));
	buffer_release(&folded);
	buffer_release(&others);
	return ok;
}
