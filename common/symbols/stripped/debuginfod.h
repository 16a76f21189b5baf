/* debuginfod.h - fetches files by their build-id from the servers in $DEBUGINFOD_URLS, or from
 * their cache. debuginfod-absent.c stands in for a build without libdebuginfod. For any thread. */
#ifndef COMMON_SYMBOLS_STRIPPED_DEBUGINFOD_H
#define COMMON_SYMBOLS_STRIPPED_DEBUGINFOD_H

#include "common/symbols/build-id.h"

enum debuginfod_file { DEBUGINFOD_DEBUG_INFO, DEBUGINFOD_EXECUTABLE };

static inline bool debuginfod_is_wanted(void)
{
	const char *servers = getenv("DEBUGINFOD_URLS");

	return servers && span_trim(span_of(servers)).len;
}

/* Adds the path of the file. Otherwise *trouble says why not, or is NULL if no server has it. */
bool debuginfod_fetch(const struct build_id *id, enum debuginfod_file file, struct buffer *path,
		      const char **trouble);

#endif
