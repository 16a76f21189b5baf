#include "record/cutters/archive.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/cli/clock.h"
#include "formats/pprof/writer.h"
#include "record/system/file.h"
#include "record/system/series.h"

/* Unlike flock(), this lock is not inherited, and so ends with the recorder. */
static bool take_lock(struct archive *archive, struct error *error)
{
	struct flock whole = { .l_type = F_WRLCK };

	archive->lock = open(PATH_OF("%s/.lock", archive->folder),
			     O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (archive->lock >= 0 && fcntl(archive->lock, F_SETLK, &whole) == 0)
		return true;
	if (archive->lock < 0 || (errno != EAGAIN && errno != EACCES))
		return error_set(error, "cannot write in '%s': %s", archive->folder,
				 strerror(errno));
	fcntl(archive->lock, F_GETLK, &whole);
	return error_set(error, "another recorder (pid %d) is writing to '%s'", (int)whole.l_pid,
			 archive->folder);
}

static int is_period(const struct dirent *entry)
{
	return period_of_file(entry->d_name, &(struct period){ 0 });
}

static bool has_periods(const char *folder)
{
	struct dirent **entries;
	int count = scandir(folder, &entries, is_period, NULL);

	for (int i = 0; i < count; i++)
		free(entries[i]);
	if (count >= 0)
		free(entries);
	return count > 0;
}

/* Periods of two modes do not add up, so the lock's file names the folder's. */
static bool claim_for(struct archive *archive, const char *mode, struct error *error)
{
	char earlier[32] = "";

	if (pread(archive->lock, earlier, sizeof(earlier) - 1, 0) > 0 &&
	    strcmp(earlier, mode) != 0 && has_periods(archive->folder))
		return error_set(error, "'%s' holds periods of --mode %s: name another folder",
				 archive->folder, earlier);
	/* A full disk is told when the first period meets it. */
	(void)!pwrite(archive->lock, mode, strlen(mode) + 1, 0);
	return true;
}

bool archive_open(struct archive *archive, const char *folder, const char *mode,
		  struct retention retention, struct error *error)
{
	struct stat status;

	*archive = (struct archive){ folder, retention, .lock = -1 };
	umask(stat(folder, &status) == 0 && status.st_mode & S_ISGID ? 027 : 077);
	if (!series_make_folder(folder, error) || !take_lock(archive, error) ||
	    !claim_for(archive, mode, error))
		return false;
	return faccessat(AT_FDCWD, folder, W_OK, AT_EACCESS) == 0 ||
	       error_set(error, "cannot write in '%s': %s", folder, strerror(errno));
}

void archive_close(struct archive *archive)
{
	file_close(&archive->lock);
}

/* Returns 0 for what cannot be a file of ours, such as a link. */
static uint64_t size_of(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

/* A clock that leaps ahead must not wipe the folder. So after the first time, age takes only twice
 * as much as was just recorded. */
static void prune(struct archive *archive, struct period newest, const char *spared)
{
	struct retention limit = archive->retention;
	uint64_t allowance = archive->was_pruned ? 2 * (newest.end - newest.start) : UINT64_MAX;
	uint64_t bytes = 0;
	struct dirent **entries;
	int count = scandir(archive->folder, &entries, is_period, alphasort);

	for (int i = 0; limit.bytes && i < count; i++)
		bytes += size_of(PATH_OF("%s/%s", archive->folder, entries[i]->d_name));
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		struct period period;

		period_of_file(name, &period);
		if (bytes > limit.bytes ||
		    (limit.age && allowance && period.end + limit.age <= newest.end)) {
			const char *path = PATH_OF("%s/%s", archive->folder, name);
			uint64_t size = size_of(path);

			if (size && strcmp(path, spared) != 0 && unlink(path) == 0) {
				bytes -= lesser(bytes, size);
				allowance -= lesser(allowance, period.end - period.start);
			}
		}
		free(entries[i]);
	}
	if (count >= 0)
		free(entries);
	archive->was_pruned = true;
}

/* The bytes reach the disk before the name does, so not even a power cut leaves half a file. */
static bool write_file(const char *path, struct view *view, struct error *error)
{
	struct output out;
	bool ok = output_replace(&out, path, error);

	out.is_durable = true;
	ok = ok && pprof_write(&out, view, 1, error) && output_close(&out, error);
	output_release(&out);
	return ok;
}

bool archive_add(struct archive *archive, struct period period, struct view *view,
		 struct error *error)
{
	struct buffer path = { 0 };

	/* After the clock was set back, a name may be taken. */
	for (struct period named = period; !path.len || access(buffer_string(&path), F_OK) == 0;
	     named.end += CLOCK_MILLISECOND) {
		path.len = 0;
		buffer_printf(&path, "%s/", archive->folder);
		period_add_name(&path, named);
	}

	bool ok = write_file(buffer_string(&path), view, error);

	if (archive->retention.age || archive->retention.bytes)
		prune(archive, period, buffer_string(&path));
	buffer_release(&path);
	return ok;
}
