#include "record/target/cgroup.h"

#include <fts.h>
#include <unistd.h>

#include "record/system/file.h"

char *cgroup_find(const char *name, struct error *error)
{
	/* Events go by the first version's perf_event hierarchy if there is one. */
	static const char *const tops[] = { "", "/sys/fs/cgroup/perf_event/", "/sys/fs/cgroup/",
					    "/sys/fs/cgroup/unified/" };

	for (size_t i = 0; *name && i < COUNT_OF(tops); i++)
		if (access(PATH_OF("%s%s/cgroup.procs", tops[i], name), F_OK) == 0)
			return realpath(PATH_OF("%s%s", tops[i], name), NULL);
	error_set(error, "'%s' is no control group: /proc/PID/cgroup names that of a process",
		  name);
	return NULL;
}

void cgroup_add_processes(const char *folder, struct pids *pids)
{
	FTS *tree = fts_open((char *[]){ (char *)folder, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	struct buffer list = { 0 };
	uint64_t pid;

	for (FTSENT *entry; tree && (entry = fts_read(tree));) {
		if (entry->fts_info != FTS_D)
			continue;
		file_read(PATH_OF("%s/cgroup.procs", entry->fts_path), &list);
		/* One in another pid namespace is listed as 0. */
		for (struct span rest = buffer_span(&list); rest.len;)
			if (span_to_decimal(span_split(&rest, '\n'), &pid) && pid)
				pids_add(pids, (pid_t)pid);
	}
	if (tree)
		fts_close(tree);
	buffer_release(&list);
}
