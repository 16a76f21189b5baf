#include "record/sources/runtimes/java/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/symbols/files.h"
#include "record/system/file.h"

enum { COPY_SIZE = 1 << 30 };

static int open_folder(int parent, const char *name)
{
	return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

bool jfr_folder_make(int tmp, const char *name, struct span settings, struct error *error)
{
	int folder = mkdirat(tmp, name, 0700) == 0 ? open_folder(tmp, name) : -1;
	int fd = folder < 0 ? -1 :
			      openat(folder, JFR_SETTINGS, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
				     0600);
	bool ok = (fd >= 0 && write(fd, settings.ptr, settings.len) == (ssize_t)settings.len) ||
		  error_set(error, "cannot write in the JVM's /tmp: %s", strerror(errno));

	file_close(&fd);
	file_close(&folder);
	return ok;
}

/* A recording is a run of chunks, so several make one. A link, a device or a pipe is none. */
static bool add_to_capture(int folder, const char *name, int capture, struct error *error)
{
	int fd = located_file_open(openat(folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC), "");
	ssize_t copied = 0;

	while (fd >= 0 && (copied = sendfile(capture, fd, NULL, COPY_SIZE)) > 0)
		;

	bool ok = (fd >= 0 && copied == 0) ||
		  error_set(error, "cannot copy the JVM's recording '%s': %s", name,
			    strerror(errno));

	file_close(&fd);
	return ok;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* A JVM that was killed leaves a subfolder with its chunks so far. The last is unfinished, and must
 * end the capture: it does, as the JVM names each by its time. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes one folder deep. */
static bool collect(int parent, const char *name, int capture, bool with_subfolders,
		    struct error *error)
{
	struct dirent **entries = NULL;
	int folder = open_folder(parent, name);
	int count = folder < 0 ? 0 :
				 scandir(PATH_OF("/proc/self/fd/%d", folder), &entries, is_visible,
					 alphasort);
	bool ok = true;

	for (int i = 0; i < count; i++) {
		if (capture >= 0 && span_ends(span_of(entries[i]->d_name), ".jfr"))
			ok &= add_to_capture(folder, entries[i]->d_name, capture, error);
		unlinkat(folder, entries[i]->d_name, 0);
	}
	for (int i = 0; i < count; i++) {
		if (with_subfolders)
			ok &= collect(folder, entries[i]->d_name, capture, false, error);
		free(entries[i]);
	}
	free(entries);
	file_close(&folder);
	unlinkat(parent, name, AT_REMOVEDIR);
	return ok;
}

bool jfr_folder_collect(int tmp, const char *name, int capture, struct error *error)
{
	return collect(tmp, name, capture, true, error);
}
