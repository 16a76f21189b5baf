#include "record/sources/runtimes/family.h"

#include "record/system/file.h"
#include "record/target/tasks/proc-maps.h"

/* /proc lists the processes in order, and so as a rule a parent before its child. */
void family_update(struct family *family)
{
	struct pids now = pids_of_machine(), *seen = &family->seen, *members = &family->members;
	size_t kept = 0;

	for (size_t i = 0, at = 0; i < now.count; i++) {
		pid_t pid = now.items[i];

		while (at < seen->count && seen->items[at] < pid)
			at++;
		if ((at == seen->count || seen->items[at] != pid) &&
		    pids_has(members, (pid_t)pid_status(pid, "PPid")))
			pids_add(members, pid);
	}
	for (size_t i = 0; i < members->count; i++)
		if (pid_is_alive(members->items[i]))
			members->items[kept++] = members->items[i];
	members->count = kept;
	pids_release(seen);
	*seen = now;
}

bool process_has_mapped(pid_t pid, const char *start)
{
	struct buffer maps = { 0 };
	struct region region;
	bool found = false;

	file_read(PATH_OF("/proc/%d/maps", pid), &maps);
	for (struct span rest = buffer_span(&maps); !found && proc_maps_next(&rest, &region);)
		found = span_starts(span_from(region.path, span_find_last(region.path, '/')),
				    start);
	buffer_release(&maps);
	return found;
}
