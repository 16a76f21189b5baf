#include "formats/bpftrace/maps.h"

#include <stdio.h>

#define MOST_LISTED 8

struct map {
	char *name; /* With its '@'. */
	uint32_t metric;
	unsigned key_kinds;
	bool is_listed; /* In `all`. */

	/* Of the input in hand. */
	size_t arrival; /* Its place in `in_input`, from 1; 0 if the input lacks it. */
	uint64_t position; /* Of its first key. */
};

void maps_init(struct maps *maps, const char *asked, struct metrics *metrics)
{
	*maps = (struct maps){ .asked = asked && asked[0] == '@' ? asked + 1 : asked,
			       .metrics = metrics };
	pthread_mutex_init(&maps->lock, NULL);
}

void maps_release(struct maps *maps)
{
	for (size_t i = 0; i < maps->by_name.count; i++)
		free(((struct map *)maps->by_name.items[i])->name);
	dict_release(&maps->by_name);
	free(maps->all.items);
	free(maps->in_input.items);
	pthread_mutex_destroy(&maps->lock);
}

bool maps_may_fold(const struct maps *maps, struct span name)
{
	return !maps->asked || span_is(name, maps->asked);
}

uint32_t maps_note(struct maps *maps, struct span name, enum key_kind kind, uint64_t position)
{
	pthread_mutex_lock(&maps->lock);

	struct map *map = dict_add(&maps->by_name, name, sizeof(*map));

	if (!map->name) {
		if (asprintf(&map->name, "@%.*s", (int)name.len, name.ptr) < 0)
			alloc_failed();
		map->metric = metrics_describe(maps->metrics, (struct metric){ .name = map->name });
	}
	if (!map->arrival || position < map->position)
		map->position = position;
	if (!map->arrival) {
		LIST_ADD(maps->in_input, map);
		map->arrival = maps->in_input.count;
	}
	map->key_kinds |= kind;
	pthread_mutex_unlock(&maps->lock);
	return map->metric;
}

static const struct map *find_printed(const struct maps *maps)
{
	return dict_find(&maps->by_name, MAP_OF_PRINTED);
}

bool maps_any(const struct maps *maps)
{
	return maps->by_name.count > (find_printed(maps) != NULL);
}

/* A gap that some keys lack was an empty string. */
static bool has_stacks(const struct map *map)
{
	return !span_equal(span_of(map->name + 1), MAP_OF_PRINTED) &&
	       (map->key_kinds & KEY_FRAMES || map->key_kinds == KEY_GAP);
}

/* Of those with stacks: the one that --map names, or else `@`, or else the first. May be NULL. */
static const struct map *choose_among(const struct maps *maps, const map_list *list)
{
	const struct map *first = NULL;

	for (size_t i = 0; i < list->count; i++) {
		const struct map *map = list->items[i];

		if (has_stacks(map) && strcmp(map->name + 1, maps->asked ? maps->asked : "") == 0)
			return map;
		if (has_stacks(map) && !first && !maps->asked)
			first = map;
	}
	return first;
}

static const struct map *choose(const struct maps *maps)
{
	const struct map *map = choose_among(maps, &maps->all);

	return map || maps->asked ? map : find_printed(maps);
}

/* Positions are equal only on one line, which one thread has read in order. */
static int by_position(const void *left, const void *right)
{
	const struct map *a = *(struct map *const *)left, *b = *(struct map *const *)right;

	return a->position != b->position ? ORDER(a->position, b->position) :
					    ORDER(a->arrival, b->arrival);
}

void maps_offer(struct maps *maps, bool compat)
{
	LIST_SORT(maps->in_input, by_position);
	for (size_t i = 0; i < maps->in_input.count; i++) {
		struct map *map = maps->in_input.items[i];

		if (!map->is_listed)
			LIST_ADD(maps->all, map);
		map->is_listed = true;
		map->arrival = 0;
	}

	/* Each input has its own default, so that their order has no say. */
	const struct map *preferred = choose_among(maps, &maps->in_input);

	preferred = preferred ? preferred : choose(maps);
	metrics_take_charge(maps->metrics);
	for (size_t i = 0; !compat && i < maps->in_input.count; i++) {
		const struct map *map = maps->in_input.items[i];

		if (map == preferred || (has_stacks(map) && !maps->asked))
			metrics_offer(maps->metrics, map->metric, span_of(map->name),
				      map == preferred);
	}
	maps->in_input.count = 0;
}

/* Under --compat the files are one text, and nothing was offered. */
static const struct map *find_chosen(const struct maps *maps, const struct load *load)
{
	const struct map *chosen = choose(maps);

	if (load->options->compat && chosen)
		load->view->metrics.items[chosen->metric].chosen = true;
	for (size_t i = 0; i < maps->all.count; i++)
		if (load->view->metrics.items[maps->all.items[i]->metric].chosen)
			chosen = maps->all.items[i];
	return chosen;
}

/* Lists those with stacks that are chosen, or the others. Returns how many there are. */
static size_t list_maps(const struct maps *maps, const struct view *view, bool chosen,
			struct buffer *list)
{
	size_t count = 0;

	for (size_t i = 0; i < maps->all.count; i++) {
		const struct map *map = maps->all.items[i];

		if (has_stacks(map) && view->metrics.items[map->metric].chosen == chosen &&
		    count++ < MOST_LISTED)
			buffer_printf(list, "%s'%.200s'", list->len ? ", " : "", map->name);
	}
	buffer_add_string(list, count > MOST_LISTED ? " and more" : "");
	return count;
}

static bool explain_no_choice(const struct maps *maps, const char *others, struct error *error)
{
	if (maps->asked)
		return error_set(error, "the input has no map '@%s' with stacks%s%s", maps->asked,
				 *others ? "; it has " : "", others);
	return maps->all.count == 0 ||
	       error_set(error, "no map in the input has a stack in its key; put kstack or ustack "
				"there, as in '@[ustack] = count()'");
}

bool maps_finish(const struct maps *maps, struct load *load, struct error *error)
{
	const struct map *chosen = find_chosen(maps, load), *printed = find_printed(maps);
	struct buffer folded = { 0 }, others = { 0 };
	size_t folded_count = list_maps(maps, load->view, true, &folded);
	bool ok = true;

	list_maps(maps, load->view, false, &others);
	if (!chosen)
		ok = explain_no_choice(maps, buffer_string(&others), error);
	else if (others.len || folded_count > 1)
		report_remark(load->report, "folded %s%s%s; --map chooses another",
			      buffer_string(&folded), others.len ? " and left out " : " together",
			      buffer_string(&others));
	if (printed && !maps->asked)
		report_remark(
			load->report,
			chosen == printed ?
				"no map has stacks, so each stack that the script printed counts once" :
				"left out the stacks that the script printed outside a map");
	load->report->refused = !ok && !maps->asked;
	if (chosen && chosen->key_kinds & KEY_PLAIN)
		report_remark(load->report,
			      "left out the entries of '%.200s' that have no stack in their key",
			      chosen->name);
	buffer_release(&folded);
	buffer_release(&others);
	return ok;
}
