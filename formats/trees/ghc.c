/* ghc.c - the .prof file of a Haskell program that was run with +RTS -p, or -P for exact counts.
 *
 *	                                              individual    inherited
 *	COST CENTRE MODULE SRC            no. entries %time %alloc %time %alloc ticks bytes
 *
 *	MAIN        MAIN   <built-in>     168       0   2.6    0.0 100.0  100.0   510  4560
 *	 main       Main   Main.hs:6:1-11 336       1  97.4  100.0  97.4  100.0 19317 90486
 */

#include "formats/trees/call-tree.h"

enum column { NUMBER, ENTRIES, TIME, ALLOC, ALL_TIME, ALL_ALLOC, TICKS, BYTES, COLUMNS };

static void read_heading(struct call_tree *tree, bool is_exact)
{
	call_tree_begin(tree);
	call_tree_add_metric(tree, "time", is_exact ? "ticks" : "percent");
	call_tree_add_metric(tree, "alloc", is_exact ? "bytes" : "percent");
	call_tree_add_metric(tree, "calls", "calls");
}

/* `Main.hs:6:1-11`, `Main.hs:(14,1)-(15,41)`, or a note in angle brackets. */
static void read_source(struct frame *frame, struct span source)
{
	uint64_t line = 0;

	for (size_t at = 0; at < source.len && !line; at++) {
		struct span rest = span_from(source, at);

		if (!span_strip_prefix(&rest, ":(") && !span_strip_prefix(&rest, ":"))
			continue;
		if (span_to_decimal(span_take(&rest, is_digit), &line))
			frame->file = span_before(source, at);
	}
	frame->line = (unsigned)line;
}

static bool read_line(struct call_tree *tree, void *context, struct span line)
{
	struct call_row row = { .depth = span_leading(line, is_blank) };
	weight_t numbers[COLUMNS];
	bool *is_exact = context;

	if (span_starts(line, "COST CENTRE") && span_contains(line, " entries "))
		read_heading(tree, *is_exact = span_ends(line, " bytes"));
	else if (span_contains(line, "Profiling Report"))
		call_tree_begin(tree);
	if (!tree->metric_count || !line.len || span_starts(line, "COST CENTRE"))
		return true;
	/* From the right, since a source may hold blanks. */
	for (size_t column = *is_exact ? COLUMNS : TICKS; column--;)
		if (!weight_parse(span_take_last_word(&line), &numbers[column]))
			return error_set(&tree->error,
					 "this row has fewer numbers than its heading");

	struct span name = span_take_word(&line);

	row.frame.module = span_take_word(&line);
	read_source(&row.frame, span_trim(line));
	buffer_set(&tree->scratch, row.frame.module);
	buffer_add_byte(&tree->scratch, '.');
	buffer_add(&tree->scratch, name);
	row.frame.name = buffer_span(&tree->scratch);
	row.weights[0] = numbers[*is_exact ? TICKS : TIME];
	row.weights[1] = numbers[*is_exact ? BYTES : ALLOC];
	row.weights[2] = numbers[ENTRIES];
	return call_tree_add(tree, &row);
}

static enum fit probe(struct span head)
{
	struct span line = call_tree_find_line(head, "COST CENTRE ");

	return span_starts(line, "COST CENTRE ") && span_contains(line, "%alloc") ? FIT_CERTAIN :
										    FIT_NONE;
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	return call_tree_read(load, in, read_line, &(bool){ false }, error);
}

const struct format ghc_format = {
	.names = "ghc",
	.description = "a profile by GHC",
	.probe = probe,
	.read = read_file,
	.wanted = "tree of cost centres",
};
