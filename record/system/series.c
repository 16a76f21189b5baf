#include "record/system/series.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "run-"
#define SUFFIX ".folded"

bool series_make_folder(const char *path, struct error *error)
{
	char *part = alloc_string(span_of(path));

	for (char *slash = part; *slash && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(part, 0777);
		*slash = '/';
	}
	free(part);
	return mkdir(path, 0777) == 0 || errno == EEXIST ||
	       error_set(error, "cannot make the folder '%s': %s", path, strerror(errno));
}

static bool remove_runs(const char *path, struct error *error)
{
	DIR *folder = opendir(path);
	bool ok = folder;

	for (const struct dirent *entry; ok && (entry = readdir(folder));) {
		struct span name = span_of(entry->d_name);

		if (span_strip_prefix(&name, PREFIX) && span_strip_suffix(&name, SUFFIX) &&
		    span_all(name, is_digit))
			ok = unlinkat(dirfd(folder), entry->d_name, 0) == 0;
	}
	if (!ok)
		error_set(error, "cannot replace the runs in '%s': %s", path, strerror(errno));
	if (folder)
		closedir(folder);
	return ok;
}

bool series_begin(const char *folder, struct error *error)
{
	return series_make_folder(folder, error) && remove_runs(folder, error);
}

const char *series_path(struct buffer *path, const char *folder, unsigned number)
{
	buffer_printf(path, number ? "%s/" PREFIX "%u" SUFFIX : "%s/.draft" SUFFIX, folder, number);
	return buffer_string(path);
}

bool series_keep(const char *folder, const char *draft, unsigned number, struct error *error)
{
	struct buffer path = { 0 };
	bool ok = rename(draft, series_path(&path, folder, number)) == 0 ||
		  error_set(error, "cannot write '%s': %s", path.ptr, strerror(errno));

	buffer_release(&path);
	return ok;
}
