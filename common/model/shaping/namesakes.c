/* An edit moves a file's functions, but most keep their order and move as far as their neighbours.
 * So the sides are aligned as a diff aligns lines. Rare functions are sampled on one side only, and
 * must not put the others out of step: heavy pairs count for more. */
#include "common/model/shaping/namesakes.h"

#include <math.h>

#include "common/base/buffer.h"

#define IN_STEP 4 /* What a pair gains by having moved as far as the pair before it. */
#define MOST_PAIRS ((size_t)1 << 22) /* Past so many to try, only equal names match. */
#define COLUMN_BITS 32

struct namesake {
	struct span name, bare_name, name_before, name_after;
	uint64_t position; /* Its line and column; 0 for a hash. */
	weight_t before, after;
	bool matched_after;
};

/* A function on one side. */
struct member {
	struct namesake *function;
	double weight;
};

struct members {
	struct member *items;
	size_t count, capacity;
};

/* The best alignment of the first so many functions of each side. */
struct alignment {
	double score;
	uint64_t shift; /* How far its last pair has moved. */
	enum { SKIP_BEFORE, SKIP_AFTER, PAIR } last_step;
};

static uint64_t take_number(struct span *text)
{
	uint64_t number = 0;

	if (span_strip_prefix(text, ":"))
		span_to_decimal(span_take(text, is_digit), &number);
	return number;
}

static uint64_t position_of(struct span name, struct span bare_name)
{
	size_t same = 0;

	while (same < bare_name.len && name.ptr[same] == bare_name.ptr[same])
		same++;
	name = span_from(name, same);

	uint64_t line = take_number(&name);

	return (line << COLUMN_BITS) + take_number(&name);
}

static struct span kept(struct intern *table, struct span text)
{
	uint32_t id = intern_add(table, text);

	return table->texts[id];
}

uint32_t namesakes_add(struct namesakes *set, struct span name, struct span bare_name)
{
	uint32_t id = intern_add(&set->names, name);

	if (id == set->functions.count)
		LIST_ADD(set->functions,
			 (struct namesake){ .name = set->names.texts[id],
					    .bare_name = kept(&set->other_names, bare_name),
					    .position = position_of(name, bare_name) });
	return id;
}

void namesakes_weigh(struct namesakes *set, uint32_t id, weight_t before, weight_t after)
{
	struct namesake *function = &set->functions.items[id];

	function->before = weight_add(function->before, before);
	function->after = weight_add(function->after, after);
}

/* Hashes have no order, so those functions are matched by their weights. */
static int in_order_of_file(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	if (a->function->position != b->function->position)
		return ORDER(a->function->position, b->function->position);
	return a->weight != b->weight ? ORDER(b->weight, a->weight) :
					span_compare(a->function->name, b->function->name);
}

static void pair(struct namesake *before, struct namesake *after)
{
	before->name_before = after->name;
	after->matched_after = true;
}

static struct alignment with_pair(struct alignment start, struct member before, struct member after)
{
	uint64_t shift = after.function->position - before.function->position;
	double score = sqrt(sqrt(fmin(before.weight, after.weight)));

	return (struct alignment){ start.score + score * (shift == start.shift ? IN_STEP : 1),
				   shift, PAIR };
}

static void align(struct members before, struct members after)
{
	size_t width = after.count + 1, b = before.count, a = after.count;
	struct alignment *table = alloc_zeroed((before.count + 1) * width, sizeof(*table));

	for (size_t row = 1; row <= before.count; row++)
		for (size_t column = 1; column < width; column++) {
			struct alignment *cell = &table[row * width + column];
			struct alignment above = *(cell - width), left = *(cell - 1);

			*cell = with_pair(*(cell - width - 1), before.items[row - 1],
					  after.items[column - 1]);
			if (above.score > cell->score)
				*cell = (struct alignment){ above.score, above.shift, SKIP_BEFORE };
			if (left.score > cell->score)
				*cell = (struct alignment){ left.score, left.shift, SKIP_AFTER };
		}
	while (b && a) {
		struct alignment cell = table[b * width + a];

		b -= cell.last_step != SKIP_AFTER;
		a -= cell.last_step != SKIP_BEFORE;
		if (cell.last_step == PAIR)
			pair(before.items[b].function, after.items[a].function);
	}
	free(table);
}

static void align_unmatched(struct namesake **family, size_t count)
{
	struct members before = { 0 }, after = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct namesake *function = family[i];

		if (function->before && !function->name_before.ptr)
			LIST_ADD(before,
				 (struct member){ function, weight_to_double(function->before) });
		if (function->after && !function->matched_after)
			LIST_ADD(after,
				 (struct member){ function, weight_to_double(function->after) });
	}
	LIST_SORT(before, in_order_of_file);
	LIST_SORT(after, in_order_of_file);
	if (before.count * after.count <= MOST_PAIRS)
		align(before, after);
	free(before.items);
	free(after.items);
}

/* Another function may have moved to the line of one that is gone. */
static struct span name_of_unmatched(struct namesakes *set, const struct namesake *function)
{
	struct buffer made = { 0 };

	buffer_add(&made, function->name);
	buffer_add_string(&made, function->matched_after ? " (before)" : "");

	struct span name = kept(&set->other_names, buffer_span(&made));

	buffer_release(&made);
	return name;
}

static void match_family(struct namesakes *set, struct namesake **family, size_t count)
{
	size_t before = 0, after = 0;

	for (size_t i = 0; i < count; i++) {
		before += family[i]->before > 0;
		after += family[i]->after > 0;
		if (!family[i]->position && family[i]->before && family[i]->after)
			pair(family[i], family[i]);
	}
	align_unmatched(family, count);
	align_unmatched(family, count); /* Those that changed places with others. */
	for (size_t i = 0; i < count; i++) {
		struct namesake *function = family[i];

		function->name_after = function->name;
		if (before <= 1 && after <= 1)
			function->name_before = function->name_after = function->bare_name;
		else if (!function->name_before.ptr)
			function->name_before = name_of_unmatched(set, function);
	}
}

static int by_bare_name(const void *left, const void *right)
{
	const struct namesake *const *a = left, *const *b = right;

	return span_compare((*a)->bare_name, (*b)->bare_name);
}

void namesakes_match(struct namesakes *set)
{
	LIST_OF(struct namesake *) sorted = { 0 };

	for (size_t i = 0; i < set->functions.count; i++)
		LIST_ADD(sorted, &set->functions.items[i]);
	LIST_SORT(sorted, by_bare_name);
	for (size_t start = 0, end = 0; start < sorted.count; start = end) {
		while (end < sorted.count &&
		       !by_bare_name(&sorted.items[start], &sorted.items[end]))
			end++;
		match_family(set, sorted.items + start, end - start);
	}
	free(sorted.items);
}

struct span namesakes_name(const struct namesakes *set, uint32_t id, bool before)
{
	return before ? set->functions.items[id].name_before : set->functions.items[id].name_after;
}

void namesakes_release(struct namesakes *set)
{
	intern_release(&set->names);
	intern_release(&set->other_names);
	free(set->functions.items);
}
