/* command-line.h - what the user asks of flamegraph. */
#ifndef FLAMEGRAPH_COMMAND_LINE_H
#define FLAMEGRAPH_COMMAND_LINE_H

#include "common/model/shaping/shape.h"
#include "flamegraph/render.h"
#include "formats/load.h"

struct request {
	struct cli_operands files;
	struct read_options read;
	struct shape shape;
	struct graph_options graph;
	struct destination output;
};

/* Exits by itself on --help and on a usage error. */
struct request request_parse(int argc, char **argv);
void request_release(struct request *request);

#endif
