/* number.h - numbers as the graph shows them. */
#ifndef FLAMEGRAPH_NUMBER_H
#define FLAMEGRAPH_NUMBER_H

#include "common/base/buffer.h"
#include "common/model/view/tree.h"
#include "flamegraph/options.h"

struct magnitude {
	const char *symbol;
	double size;
};

/* The units that --human shows a count in. */
struct scale {
	const struct magnitude *units; /* From the smallest, up to one with no symbol. */
	double count_size; /* Of a count of 1. */
	bool is_named; /* Whether the symbols say what is counted, as "ms" does and "k" does not. */
};

struct scale number_scale(const char *count_name);

/* What "%.*f" would print and the value of that, for up to two decimals, but much faster. */
void number_add_fixed(struct buffer *out, double value, int decimals);
double number_round(double value, int decimals);

/* Adds a count times --factor: "1,250,000", or under --human "1.25M" or "1.25 s".
 * Returns whether that is complete, or still wants the --countname after it. */
bool number_add_count(struct buffer *out, weight_t count, const struct graph_options *options);

/* Both add a percentage with two decimals. A change has a sign, which --negate turns round. */
void number_add_share(struct buffer *out, weight_t part, weight_t whole,
		      const struct graph_options *options);
void number_add_change(struct buffer *out, double change, weight_t whole,
		       const struct graph_options *options);

/* What percentages are of, given the profile's totals: if everything vanished, what there was. */
static inline weight_t number_whole(weight_t before, weight_t after,
				    const struct graph_options *options)
{
	return options->total ? options->total : after ? after : before;
}

static inline double number_change(weight_t before, weight_t after)
{
	return after >= before ? weight_to_double(after - before) :
				 -weight_to_double(before - after);
}

/* The change in a frame's own weight, or with its callees. */
static inline double number_frame_change(const struct tree *tree, uint32_t id, bool with_callees)
{
	weight_t before = tree->nodes[id].before, after = tree->nodes[id].after;

	if (!tree->differential)
		return 0;
	if (!with_callees)
		tree_self(tree, id, &before, &after);
	return number_change(before, after);
}

#endif
