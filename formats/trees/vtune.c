/* vtune.c - the top-down report of Intel VTune, as CSV.
 *
 *	Function Stack,CPU Time:Self,Module
 *	Total,0.0,[Unknown]
 *	 main,0.016612,shop
 */

#include "formats/trees/csv-tree.h"

static const struct csv_measure measures[] = {
	{ "CPU Time:Self", "cpu", "us", 1000000 },
	{ 0 },
};

static const struct csv_layout layout = {
	.name = "Function Stack",
	.module = "Module",
	.file = "Source File",
	.measures = measures,
};

static enum fit probe(struct span head)
{
	return csv_tree_probe(&layout, head);
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	return csv_tree_read(&layout, load, in, error);
}

const struct format vtune_format = {
	.names = "vtune",
	.description = "a top-down report by VTune",
	.probe = probe,
	.read = read_file,
	.wanted = "call tree",
};
