/* call-tree.h - turns a call tree that is printed a row to a call, each below its caller, into
 * stacks. A format supplies only the reading of one line. */
#ifndef FORMATS_TREES_CALL_TREE_H
#define FORMATS_TREES_CALL_TREE_H

#include "formats/shared/allowance.h"
#include "formats/shared/collector.h"

#define CALL_TREE_WEIGHTS 3

struct call_row {
	uint64_t depth; /* A root has that of the first row, whatever it is. */
	struct frame frame;
	weight_t weights[CALL_TREE_WEIGHTS]; /* In the order of call_tree_add_metric(). */
};

struct call_tree {
	/* Set by the format. */
	bool includes_callees; /* In the first weight of a row. */
	bool awaits_end; /* The text must not end here. */
	struct buffer scratch;

	size_t metric_count; /* 0 until a heading has been read. */
	struct collector collector;
	struct error error; /* Why a row was refused. */

	/* Private. */
	struct load *load;
	uint32_t metrics[CALL_TREE_WEIGHTS];
	struct open_call {
		weight_t unclaimed; /* Its weight, less that of its callees so far. */
		bool is_thread;
	} * calls;
	size_t depth, capacity;
	uint64_t root_depth;
	struct allowance allowance;
};

/* Ends the tree before, if any, and forgets its metrics. */
void call_tree_begin(struct call_tree *tree);

/* The first is the default. */
void call_tree_add_metric(struct call_tree *tree, const char *name, const char *unit);

/* These set the error, and return false, for a row that does not fit the tree. */
bool call_tree_add(struct call_tree *tree, const struct call_row *row);
bool call_tree_add_thread(struct call_tree *tree, const struct call_row *row, int64_t tid);

/* Returns false for a bad row. If that is a last line with no newline, the file was cut. */
typedef bool call_tree_reader(struct call_tree *tree, void *context, struct span line);

bool call_tree_read(struct load *load, struct input *in, call_tree_reader *read_line, void *context,
		    struct error *error);

/* The first line in the head that holds the mark, or nothing. */
struct span call_tree_find_line(struct span head, const char *mark);

#endif
