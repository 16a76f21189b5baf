/* visual-studio.c - the call tree that Visual Studio's profiler exports, sampled or instrumented.
 *
 *	Level,Function Name,Inclusive Samples,Exclusive Samples,Module Name,
 *	0,"shop.exe","8,735",0,"",
 *	1,"main","8,735","1,200","shop.exe",
 */

#include "formats/trees/csv-tree.h"

static const struct csv_measure measures[] = {
	{ "Exclusive Samples", "samples", "samples", 0 },
	{ "Elapsed Exclusive Time", "time", "us", 1000 },
	{ "Elapsed Exclusive Time %", "time", CSV_PERCENT, 1 },
	{ "Number of Calls", "calls", "calls", 0 },
	{ 0 },
};

static const struct csv_layout layout = {
	.name = "Function Name",
	.module = "Module Name",
	.file = "Source File",
	.level = "Level",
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

const struct format visual_studio_format = {
	.names = "visual-studio vsprof",
	.description = "a call tree from Visual Studio",
	.probe = probe,
	.read = read_file,
	.wanted = "call tree",
};
