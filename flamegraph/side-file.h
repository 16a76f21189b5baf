/* side-file.h - reads the files that people edit beside a profile: palette.map and --nameattr's. */
#ifndef FLAMEGRAPH_SIDE_FILE_H
#define FLAMEGRAPH_SIDE_FILE_H

#include "common/base/error.h"
#include "common/base/span.h"

typedef bool side_file_reader(void *context, struct span line, struct error *error);

/* Hands over each line that is not blank, and stops at the first that fails.
 * The error then names the file and the line. */
bool side_file_read(const char *path, side_file_reader *read_line, void *context,
		    struct error *error);

#endif
