#include "common/symbols/process/held-files.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/symbols/files.h"
#include "common/tables/dict.h"

struct held_files {
	pthread_mutex_t lock;
	struct dict by_inode;
	size_t room;
};

struct held_file {
	bool is_open;
	unsigned sweeps; /* Since it was last asked for. */
	int fd;
	uint32_t stamp;
	uint64_t changes;
	off_t size; /* These two as when it was stamped. */
	struct timespec modified;
};

struct held_files *held_files_new(void)
{
	struct held_files *files = alloc_zeroed(1, sizeof(*files));
	struct rlimit descriptors = { 0 };

	getrlimit(RLIMIT_NOFILE, &descriptors);
	files->room = descriptors.rlim_cur / 2;
	pthread_mutex_init(&files->lock, NULL);
	return files;
}

void held_files_free(struct held_files *files)
{
	for (size_t i = 0; i < files->by_inode.count; i++) {
		const struct held_file *file = files->by_inode.items[i];

		if (file->is_open)
			close(file->fd);
	}
	dict_release(&files->by_inode);
	free(files);
}

/* The caller has the lock. */
static struct held_file *entry_for(struct held_files *files, const struct file_identity *identity)
{
	const uint64_t key[] = { identity->major, identity->minor, identity->inode,
				 identity->generation };
	struct held_file *file = dict_add(&files->by_inode, DICT_KEY(key), sizeof(*file));

	file->sweeps = 0;
	return file;
}

int held_files_find(struct held_files *files, const struct file_identity *identity)
{
	if (!files)
		return -1;
	pthread_mutex_lock(&files->lock);

	struct held_file file = *entry_for(files, identity);

	pthread_mutex_unlock(&files->lock);
	return file.is_open ? file.fd : -1;
}

/* Empties the path. The devices are not compared, as overlayfs and btrfs give stat() other ones. */
static int open_if_mapped(struct buffer *path, const struct region *region)
{
	int fd = regular_file_open(buffer_string(path));
	struct stat status;

	path->len = 0;
	if (fd < 0 || (fstat(fd, &status) == 0 && status.st_ino == region->identity.inode))
		return fd;
	close(fd);
	return -1;
}

static int open_mapped(const struct region *region)
{
	struct buffer path = { 0 };
	struct span name = region->path;
	int fd;

	/* Only root may follow this link, and anyone the next. Both lead to deleted files too. */
	buffer_printf(&path, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, region->pid, region->start,
		      region->end);
	if ((fd = open_if_mapped(&path, region)) < 0) {
		buffer_printf(&path, "/proc/%d/exe", region->pid);
		fd = open_if_mapped(&path, region);
	}
	/* /proc/PID/maps puts the folder of a chroot ahead of its files, so the path is shortened.
	 */
	for (; fd < 0 && name.len; name = span_from(name, 1 + span_find(span_from(name, 1), '/'))) {
		buffer_printf(&path, "/proc/%d/root%.*s", region->pid, (int)name.len, name.ptr);
		fd = open_if_mapped(&path, region);
	}
	if (fd < 0) {
		buffer_add(&path, region->path);
		fd = open_if_mapped(&path, region);
	}
	buffer_release(&path);
	return fd;
}

/* Returns its entry, with the stamp that it has now. That is 0 unless it is held. */
static struct held_file look_at(struct held_files *files, const struct file_identity *identity)
{
	struct stat status;

	pthread_mutex_lock(&files->lock);

	struct held_file *file = entry_for(files, identity);

	if (file->is_open && fstat(file->fd, &status) == 0 &&
	    (status.st_size != file->size ||
	     !span_equal(DICT_KEY(status.st_mtim), DICT_KEY(file->modified)))) {
		uint32_t stamp = regular_file_stamp(file->fd, status.st_size);

		file->changes += file->stamp && stamp != file->stamp;
		file->stamp = stamp;
		file->size = status.st_size;
		file->modified = status.st_mtim;
	}

	struct held_file copy = *file;

	pthread_mutex_unlock(&files->lock);
	return copy;
}

static void hold(struct held_files *files, const struct file_identity *identity, int fd)
{
	pthread_mutex_lock(&files->lock);

	struct held_file *file = entry_for(files, identity);

	if (file->is_open || !files->room) {
		close(fd);
	} else {
		*file = (struct held_file){ .is_open = true, .fd = fd };
		files->room--;
	}
	pthread_mutex_unlock(&files->lock);
}

uint32_t held_files_add(struct held_files *files, const struct region *region)
{
	int fd;

	if (!region->executable || !region->identity.inode || region_is_anonymous(region))
		return 0;
	if (held_files_find(files, &region->identity) < 0 && (fd = open_mapped(region)) >= 0)
		hold(files, &region->identity, fd);
	return look_at(files, &region->identity).stamp;
}

bool held_files_is_overwritten(struct held_files *files, const struct file_identity *identity)
{
	uint32_t stamp = files && identity->stamp ? look_at(files, identity).stamp : 0;

	return stamp && stamp != identity->stamp;
}

uint64_t held_files_changes(struct held_files *files, const struct file_identity *identity)
{
	return files && identity->stamp ? look_at(files, identity).changes : 0;
}

static void on_bus_error(int number, siginfo_t *fault, void *context)
{
	size_t size = (size_t)getpagesize();
	char *page = (char *)fault->si_addr - (uintptr_t)fault->si_addr % size;

	if (fault->si_code == BUS_ADRERR &&
	    mmap(page, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page)
		return;
	signal(number, SIG_DFL);
	raise(number);
}

void held_files_survive_shrinking(void)
{
	sigaction(SIGBUS,
		  &(struct sigaction){ .sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO },
		  NULL);
}

static bool is_open(const void *file)
{
	return ((const struct held_file *)file)->is_open;
}

/* The records that name a file may still be on their way at the first sweep. */
void held_files_sweep(struct held_files *files)
{
	pthread_mutex_lock(&files->lock);
	for (size_t i = 0; i < files->by_inode.count; i++) {
		struct held_file *file = files->by_inode.items[i];

		if (file->is_open && file->sweeps++ > 1) {
			close(file->fd);
			file->is_open = false;
			files->room++;
		}
	}
	dict_keep(&files->by_inode, sizeof(struct held_file), is_open);
	pthread_mutex_unlock(&files->lock);
}
