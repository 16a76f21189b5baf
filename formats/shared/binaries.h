/* binaries.h - names the bare addresses of a profile from the binaries that it lists, as they are
 * on this machine or under --symfs. It belongs to one thread. */
#ifndef FORMATS_SHARED_BINARIES_H
#define FORMATS_SHARED_BINARIES_H

#include "common/symbols/binary.h"
#include "common/tables/dict.h"
#include "formats/shared/reading.h"

#define MOST_INLINED 256 /* At one address. */

/* Starts zeroed, but for its load. */
struct binaries {
	struct load *load;

	/* Private. */
	struct dict listed;
	uint64_t addresses;
	struct buffer text;
};

struct listed_binary {
	struct binary *binary; /* Never NULL. */
	char *path;

	/* Set by the reader, where the profile has no build-id but other signs. */
	bool is_other_build; /* Not the build that was profiled, so its names are not used. */
	bool is_other_file; /* Not the same file, but perhaps a copy. */

	/* Private. */
	bool uses_debug_info;
	uint64_t unnamed;
};

/* The result lives as long as the binaries. */
struct listed_binary *binaries_find(struct binaries *binaries, struct span path,
				    struct build_id build_id);

/* The function at an offset in the file, or NULL. */
const char *binaries_function(const struct listed_binary *listed, uint64_t offset);

/* The location of that function, with the calls that are inlined there; in the system's libraries,
 * those only with --inline. Call it once for an address. */
uint32_t binaries_locate(struct binaries *binaries, struct listed_binary *listed, uint64_t offset);

/* Remarks on those whose names could not be used, and frees all. */
void binaries_close(struct binaries *binaries);

#endif
