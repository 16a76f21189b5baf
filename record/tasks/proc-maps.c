#include "record/tasks/proc-maps.h"

#include <inttypes.h>
#include <unistd.h>

#include "record/system/file.h"

bool proc_maps_next(struct span *rest, struct proc_mapping *mapping)
{
	while (rest->len) {
		struct span line = span_split(rest, '\n');
		struct span range = span_take_word(&line);
		struct span permissions = span_take_word(&line);
		struct span offset = span_take_word(&line);

		span_take_word(&line); /* The device. */
		span_take_word(&line); /* The inode. */
		mapping->path = span_trim_start(line);
		if (span_has(permissions, 'x') && span_to_hex(offset, &mapping->offset) &&
		    span_to_hex(span_split(&range, '-'), &mapping->start) &&
		    span_to_hex(range, &mapping->end))
			return true;
	}
	return false;
}

bool proc_mapping_is_file(const struct proc_mapping *mapping)
{
	return span_starts(mapping->path, "/") && !span_starts(mapping->path, "//anon") &&
	       !span_starts(mapping->path, "/anon_hugepage") &&
	       !span_starts(mapping->path, "/dev/zero");
}

char *proc_mapping_locate(const struct proc_mapping *mapping, pid_t pid)
{
	const char *plain = PATH_OF("%.*s", (int)mapping->path.len, mapping->path.ptr);
	const char *rooted = PATH_OF("/proc/%d/root%s", pid, plain);
	const char *mapped = PATH_OF("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, mapping->start,
				     mapping->end);

	if (span_ends(mapping->path, " (deleted)"))
		return alloc_string(span_of(mapped));
	if (access(rooted, F_OK) == 0 && !file_same(plain, rooted))
		return alloc_string(span_of(rooted));
	return alloc_string(span_of(plain));
}
