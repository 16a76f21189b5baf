#include "record/target/tasks/proc-maps.h"

#include <inttypes.h>
#include <unistd.h>

#include "record/system/file.h"

bool proc_maps_next_any(struct span *rest, struct region *region)
{
	while (rest->len) {
		struct span line = span_split(rest, '\n');
		struct span range = span_take_word(&line);
		struct span permissions = span_take_word(&line);
		struct span offset = span_take_word(&line);
		struct span device = span_take_word(&line), inode = span_take_word(&line);
		uint64_t major = 0, minor = 0;

		*region = (struct region){ .path = span_trim_start(line),
					   .executable = span_has(permissions, 'x') };
		span_to_hex(span_split(&device, ':'), &major);
		span_to_hex(device, &minor);
		region->identity = (struct file_identity){ .major = (uint32_t)major,
							   .minor = (uint32_t)minor };
		span_to_decimal(inode, &region->identity.inode);
		if (!region->path.len || span_starts(region->path, "[anon"))
			region->path = SPAN("//anon");
		if (span_to_hex(offset, &region->offset) &&
		    span_to_hex(span_split(&range, '-'), &region->start) &&
		    span_to_hex(range, &region->end))
			return true;
	}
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
	const char *plain = PATH_OF("%.*s", (int)region->path.len, region->path.ptr);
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
