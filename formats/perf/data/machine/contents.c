/* contents.c - finds the binary behind a mapped file, unless that has been rebuilt since. */
#ifdef HAVE_ELFUTILS
#include <linux/fs.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/symbols/elf/source.h"
#include "common/symbols/files.h"
#include "common/symbols/process/cfi.h"
#include "formats/perf/data/machine/object.h"

static bool is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* Either time alone can mislead: a link sets the one, and an archive the other. */
static bool was_written_after(const struct stat *status, struct timespec time)
{
	return time.tv_sec && is_later(status->st_mtim, time) && is_later(status->st_ctim, time);
}

/* A file that replaces another often gets its inode number, but never its generation too. */
static bool is_another_inode(int fd, const struct stat *status,
			     const struct file_identity *identity)
{
	unsigned long generation = 0;

	if (!identity->inode || status->st_dev != makedev(identity->major, identity->minor))
		return false;
	return status->st_ino != identity->inode ||
	       (identity->generation && ioctl(fd, FS_IOC_GETVERSION, &generation) == 0 &&
		(uint32_t)generation != (uint32_t)identity->generation);
}

/* A piped or compressed recording has no build-ids, which leaves lesser signs of a rebuild. */
static bool looks_rebuilt(const struct object *object)
{
	const struct objects *all = object->all;
	struct stat status;

	if (object->identity.build_id.len || object->container.namespace || all->options->symfs)
		return false;

	int fd = regular_file_open(object->name);

	if (fd < 0)
		return false;

	bool rebuilt = fstat(fd, &status) == 0 &&
		       (was_written_after(&status, all->written) ||
			(all->same_host && is_another_inode(fd, &status, &object->identity)));

	close(fd);
	return rebuilt;
}

/* Takes over the binary, or closes it in favour of an earlier one from the same files. */
static struct contents *share(struct objects *all, struct binary *binary)
{
	struct buffer identity = { 0 };

	binary_add_identity(binary, &identity);
	pthread_mutex_lock(&all->contents_lock);

	size_t known = all->identities.count;
	size_t id = intern_add(&all->identities, buffer_span(&identity));

	ARRAY_RESERVE(all->contents, all->contents_capacity, id + 1);
	if (id == known) {
		all->contents[id] = alloc_zeroed(1, sizeof(struct contents));
		all->contents[id]->binary = binary;
		pthread_mutex_init(&all->contents[id]->lock, NULL);
	}

	struct contents *contents = all->contents[id];

	pthread_mutex_unlock(&all->contents_lock);
	if (id != known)
		binary_close(binary);
	buffer_release(&identity);
	return contents;
}

void object_find_contents(struct object *object)
{
	char root[64];

	object->rebuilt = looks_rebuilt(object);
	if (object->rebuilt)
		return;
	snprintf(root, sizeof(root), "/proc/%d/root", object->container.pid);

	struct binary *binary = binary_open(&(struct binary_request){
		.path = object->name,
		.build_id = object->identity.build_id,
		.symfs = object->all->options->symfs,
		.root = object->container.namespace ? root : NULL,
		.old_plt = recording_perf_before(object->all->recording, PERF_VERSION(6, 3)),
	});

	object->rebuilt = binary_was_rebuilt(binary);
	object->contents = share(object->all, binary);
}

void objects_free_contents(struct objects *objects)
{
	for (size_t i = 0; i < objects->identities.count; i++) {
		struct contents *contents = objects->contents[i];

		source_close(contents->source);
		cfi_close(contents->cfi);
		binary_close(contents->binary);
		pthread_mutex_destroy(&contents->lock);
		free(contents);
	}
	intern_release(&objects->identities);
	free(objects->contents);
}
#endif
