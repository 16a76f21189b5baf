#include "common/io/files/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "common/base/alloc.h"
#include "common/io/files/temporary.h"

#define MOST_LINKS 40 /* As in the kernel. */
#define COPY_SIZE ((size_t)1 << 30)

/* The folder is held open, so that nobody can put another in its place meanwhile. */
struct replacement {
	int folder;
	char name[PATH_MAX];
	bool exists;
	struct stat old;
};

static bool fail(int cause)
{
	errno = cause;
	return false;
}

static void close_keeping_errno(int fd)
{
	int cause = errno;

	if (fd >= 0)
		close(fd);
	errno = cause;
}

/* Moves on to a path, which starts from the present folder. Does not follow a link at its end. */
static bool step_to(struct replacement *file, struct span path)
{
	struct span name = span_basename(path);
	char folder[PATH_MAX];
	int from = file->folder;

	if (path.len >= PATH_MAX - 1)
		return fail(ENAMETOOLONG);
	if (!name.len)
		return fail(path.len ? EISDIR : ENOENT);
	snprintf(folder, sizeof(folder), "%.*s.", (int)(path.len - name.len), path.ptr);
	snprintf(file->name, sizeof(file->name), "%.*s", (int)name.len, name.ptr);
	file->folder = openat(from, folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	close_keeping_errno(from);
	file->exists = file->folder >= 0 &&
		       fstatat(file->folder, file->name, &file->old, AT_SYMLINK_NOFOLLOW) == 0;
	return file->exists || (file->folder >= 0 && errno == ENOENT);
}

/* Whether a stranger may have laid it in wait. This is the test of fs.protected_symlinks. */
static bool is_planted(const struct replacement *file)
{
	struct stat folder;

	return fstat(file->folder, &folder) != 0 ||
	       ((folder.st_mode & S_ISVTX) && (folder.st_mode & S_IWOTH) &&
		file->old.st_uid != geteuid() && file->old.st_uid != folder.st_uid);
}

static bool is_in_proc(const struct replacement *file)
{
	struct statfs system;

	return fstatfs(file->folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/* Stops at a link of /proc, which stands for an open file, and not for a path. */
static bool find(struct replacement *file, const char *path)
{
	char link[PATH_MAX];

	file->folder = AT_FDCWD;
	if (!step_to(file, span_of(path)))
		return false;
	for (int links = 0; file->exists && S_ISLNK(file->old.st_mode) && !is_in_proc(file);
	     links++) {
		if (links == MOST_LINKS || is_planted(file))
			return fail(links == MOST_LINKS ? ELOOP : EACCES);

		ssize_t length = readlinkat(file->folder, file->name, link, sizeof(link));

		if (length < 0 || !step_to(file, (struct span){ link, (size_t)length }))
			return false;
	}
	return true;
}

static bool is_open_as(const struct stat *file, int fd)
{
	struct stat open;

	return fstat(fd, &open) == 0 && open.st_dev == file->st_dev && open.st_ino == file->st_ino;
}

/* A descriptor of ours is shared, as opening it anew would write at another offset. */
static int open_stream(const struct replacement *link)
{
	struct stat file;
	uint64_t fd;

	if (span_to_decimal(span_of(link->name), &fd) &&
	    fstatat(link->folder, link->name, &file, 0) == 0 && is_open_as(&file, (int)fd))
		return fcntl((int)fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	return openat(link->folder, link->name, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
}

/* With O_CREAT, the kernel applies fs.protected_regular and fs.protected_fifos. */
static int open_in_place(const struct replacement *file)
{
	return openat(file->folder, file->name,
		      O_WRONLY | O_CREAT | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC, 0600);
}

static int open_nameless(const struct replacement *file)
{
	if (file->exists && is_planted(file)) {
		int allowed = open_in_place(file);

		if (allowed < 0)
			return -1;
		close(allowed);
	}

	int fd = openat(file->folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	/* Some file systems, NFS among them, have no such files. They get a copy in the end. */
	if (fd < 0 && (errno == EOPNOTSUPP || errno == EISDIR) &&
	    faccessat(file->folder, ".", W_OK, 0) == 0)
		return temporary_open(&ERROR_INIT);
	return fd;
}

int replacement_open(const char *path, struct replacement **replacement)
{
	struct replacement *file = alloc_zeroed(1, sizeof(*file));
	int fd;

	*replacement = NULL;
	if (!find(file, path))
		fd = -1;
	else if (file->exists && S_ISLNK(file->old.st_mode))
		fd = open_stream(file);
	else if (file->exists && !S_ISREG(file->old.st_mode))
		fd = open_in_place(file);
	else if ((fd = open_nameless(file)) >= 0)
		*replacement = file;
	if (!*replacement)
		replacement_free(file);
	return fd;
}

/* Only root may give a file away; others can still keep its group. */
static void take_owner_and_mode(const struct replacement *file, int fd)
{
	mode_t mask = umask(0), mode = file->exists ? file->old.st_mode & 0777 : 0666 & ~mask;

	umask(mask);
	if (file->exists && fchown(fd, file->old.st_uid, file->old.st_gid) != 0 &&
	    fchown(fd, (uid_t)-1, file->old.st_gid) != 0)
		mode &= ~(S_IRWXG & ~(mode << 3)); /* Our own group gets no more than anyone. */
	fchmod(fd, mode);
}

/* The name that a new file has for the moment before it takes the old one's. */
struct draft {
	char name[64];
	sigset_t signals; /* As they were. None may end the process in that moment. */
};

static struct draft draft_begin(void)
{
	struct draft draft;
	struct timespec now;
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &draft.signals);
	clock_gettime(CLOCK_REALTIME, &now);
	snprintf(draft.name, sizeof(draft.name), ".flamekit-%d-%ld", (int)getpid(), now.tv_nsec);
	return draft;
}

static int draft_create(const struct draft *draft, const struct replacement *file)
{
	return openat(file->folder, draft->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

static bool draft_end(const struct draft *draft, const struct replacement *file, bool is_whole)
{
	bool ok = is_whole && renameat(file->folder, draft->name, file->folder, file->name) == 0;
	int cause = errno;

	if (!ok)
		unlinkat(file->folder, draft->name, 0);
	pthread_sigmask(SIG_SETMASK, &draft->signals, NULL);
	return ok || fail(cause);
}

static bool copy_to_draft(const struct draft *draft, const struct replacement *file, int fd)
{
	int copy = draft_create(draft, file);
	off_t offset = 0;
	ssize_t count;

	if (copy < 0)
		return false;
	take_owner_and_mode(file, copy);
	while ((count = sendfile(copy, fd, &offset, COPY_SIZE)) > 0)
		;
	/* NFS may report a full disk only on closing. */
	return close(copy) == 0 && count == 0;
}

bool replacement_commit(const struct replacement *replacement, int fd)
{
	struct draft draft = draft_begin();
	char link[sizeof("/proc/self/fd/2147483647")];

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);

	bool linked = linkat(AT_FDCWD, link, replacement->folder, draft.name, AT_SYMLINK_FOLLOW) ==
		      0;

	if (linked)
		take_owner_and_mode(replacement, fd);
	return draft_end(&draft, replacement, linked || copy_to_draft(&draft, replacement, fd));
}

void replacement_free(struct replacement *replacement)
{
	if (replacement)
		close_keeping_errno(replacement->folder);
	free(replacement);
}

static bool may_become_private(const struct replacement *file)
{
	return !file->exists || ((S_ISREG(file->old.st_mode) || fail(EINVAL)) &&
				 (file->old.st_uid == geteuid() || fail(EPERM)));
}

int replacement_open_private(const char *path)
{
	struct replacement file = { 0 };
	int fd = -1;

	if (find(&file, path) && may_become_private(&file)) {
		struct draft draft = draft_begin();

		fd = draft_create(&draft, &file);
		if (!draft_end(&draft, &file, fd >= 0)) {
			close_keeping_errno(fd);
			fd = -1;
		}
	}
	close_keeping_errno(file.folder);
	return fd;
}
