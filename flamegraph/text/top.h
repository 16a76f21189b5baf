/* top.h - --top: a plain table of the functions with the most weight of their own. */
#ifndef FLAMEGRAPH_TEXT_TOP_H
#define FLAMEGRAPH_TEXT_TOP_H

#include "common/io/output.h"
#include "common/model/profile.h"
#include "flamegraph/options.h"

void top_write(struct output *out, const struct profile *profile,
	       const struct graph_options *options);

#endif
