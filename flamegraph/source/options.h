/* options.h - what the user has said about source text and machine code. */
#ifndef FLAMEGRAPH_SOURCE_OPTIONS_H
#define FLAMEGRAPH_SOURCE_OPTIONS_H

#include <time.h>

#include "common/cli/cli.h"
#include "common/cli/pattern.h"

struct source_options {
	struct pattern *annotated; /* The functions to print, or NULL. */
	bool shows_instructions;
	bool is_in_page;
	LIST_OF(char *) folders; /* Their real paths. */
	const char *symfs; /* As in struct binary_request. */
	time_t recorded; /* When the oldest input was written; 0 if that is not known. */
};

cli_parser source_parse_folder;

#define SOURCE_OPTIONS(options)                                               \
	CLI_FLAG("source", &(options)->is_in_page,                            \
		 "put the sampled functions' source in the page"),            \
		CLI_CUSTOM("source-dir", "DIR", source_parse_folder, options, \
			   "where sources are that have moved; may be repeated")

void source_options_release(struct source_options *options);

#endif
