#include "record/target/tasks/proc-maps.h"

#include <inttypes.h>
#include <unistd.h>

#include "record/system/file.h"

bool proc_maps_next_any(struct span *rest, struct region *region)
{
	while (rest->len)
		if (region_parse(span_split(rest, '\n'), region))
			return true;
	return false;
}

bool proc_maps_next(struct span *rest, struct region *region)
{
	while (proc_maps_next_any(rest, region))
		if (region->executable)
			return true;
	return false;
}

char *proc_mapping_locate(const struct region *region, pid_t pid)
{
	const char *plain = PATH_OF("%.*s", SPAN_ARG(region->path));
	const char *rooted = PATH_OF("/proc/%d/root%s", pid, plain);
	const char *mapped = PATH_OF("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, region->start,
				     region->end);

	if (!span_starts(region->path, "/") || region_is_anonymous(region))
		return NULL;
	/* In a chroot the path starts with that folder, which may be another in our mount
	 * namespace. */
	if (span_ends(region->path, " (deleted)") ||
	    (access(mapped, F_OK) == 0 && !file_same(mapped, plain) && !file_same(mapped, rooted)))
		return alloc_string(span_of(mapped));
	if (access(rooted, F_OK) == 0 && !file_same(plain, rooted))
		return alloc_string(span_of(rooted));
	return alloc_string(span_of(plain));
}
