#include "record/target/cgroup.h"

#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/system/file.h"

static bool is_cgroup(const char *folder)
{
	return access(PATH_OF("%s/cgroup.procs", folder), F_OK) == 0;
}

/* Events go by the first version's perf_event hierarchy if there is one. */
static const char *top(void)
{
	if (is_cgroup("/sys/fs/cgroup/perf_event"))
		return "/sys/fs/cgroup/perf_event";
	return is_cgroup("/sys/fs/cgroup") ? "/sys/fs/cgroup" : "/sys/fs/cgroup/unified";
}

char *cgroup_find(const char *name, struct error *error)
{
	const char *named = PATH_OF("%s/%s", top(), name);

	if (*name && (is_cgroup(name) || is_cgroup(named)))
		return realpath(is_cgroup(name) ? name : named, NULL);
	error_set(error, "'%s' is no control group: /proc/PID/cgroup names that of a process",
		  name);
	return NULL;
}

void cgroups_visit(const char *folder, void (*visit)(void *context, const struct cgroup *),
		   void *context)
{
	FTS *tree = fts_open((char *[]){ (char *)(folder ? folder : top()), NULL },
			     FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	const char *prefix = top();

	for (FTSENT *entry; tree && (entry = fts_read(tree));) {
		struct span name = span_of(entry->fts_path);

		span_strip_prefix(&name, prefix);
		if (entry->fts_info == FTS_D)
			visit(context,
			      &(struct cgroup){ entry->fts_path, name.len ? name : SPAN("/"),
						entry->fts_statp->st_ino });
	}
	if (tree)
		fts_close(tree);
}

void cgroup_add_processes(void *pids, const struct cgroup *cgroup)
{
	struct buffer list = { 0 };
	uint64_t pid;

	file_read(PATH_OF("%s/cgroup.procs", cgroup->folder), &list);
	/* One in another pid namespace is listed as 0. */
	for (struct span rest = buffer_span(&list); rest.len;)
		if (span_to_decimal(span_split(&rest, '\n'), &pid) && pid)
			pids_add(pids, (pid_t)pid);
	buffer_release(&list);
}

uint64_t cgroup_id_at(const char *folder)
{
	struct stat status;

	return stat(folder, &status) == 0 ? status.st_ino : 0;
}

/* The lines are "NUMBER:CONTROLLERS:NAME", and the second version's is the last. */
uint64_t cgroup_id_of(pid_t pid)
{
	struct buffer list = { 0 };
	struct span name = SPAN("");

	file_read(PATH_OF("/proc/%d/cgroup", pid), &list);
	for (struct span rest = buffer_span(&list); rest.len;) {
		name = span_split(&rest, '\n');
		span_split(&name, ':');
		if (span_is(span_split(&name, ':'), "perf_event"))
			break;
	}

	uint64_t id = name.len ? cgroup_id_at(PATH_OF("%s%.*s", top(), SPAN_ARG(name))) : 0;

	buffer_release(&list);
	return id;
}
