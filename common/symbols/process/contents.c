/* contents.c - finds the binary behind a mapped file, unless that has been rebuilt since. */
#include <linux/fs.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/symbols/files.h"
#include "common/symbols/process/held-files.h"
#include "common/symbols/process/object.h"

/* Either time alone can mislead: a link sets the one, and an archive the other. */
static bool was_written_after(const struct stat *status, struct timespec time)
{
	return time.tv_sec && timespec_is_later(status->st_mtim, time) &&
	       timespec_is_later(status->st_ctim, time);
}

/* A file that replaces another often gets its inode number, but never its generation too. */
static bool is_another_file(int fd, const struct stat *status, const struct file_identity *identity)
{
	unsigned long generation = 0;

	if (!identity->inode || status->st_dev != makedev(identity->major, identity->minor))
		return false;
	return status->st_ino != identity->inode ||
	       (identity->generation && ioctl(fd, FS_IOC_GETVERSION, &generation) == 0 &&
		(uint32_t)generation != identity->generation) ||
	       (identity->stamp && identity->stamp != regular_file_stamp(fd, status->st_size));
}

/* A piped or compressed recording has no build-ids, which leaves lesser signs of a rebuild. */
static bool looks_rebuilt(const struct object *object)
{
	const struct objects *all = object->all;
	struct stat status;

	if (object->identity.build_id.len || object->container.namespace || all->host.symfs)
		return false;

	int fd = regular_file_open(object->name);

	if (fd < 0)
		return false;

	bool rebuilt = fstat(fd, &status) == 0 &&
		       (was_written_after(&status, all->host.time) ||
			(all->same_host && is_another_file(fd, &status, &object->identity)));

	close(fd);
	return rebuilt;
}

/* Takes over the binary, or closes it in favour of an earlier one from the same files. */
static struct binary *share(struct objects *all, struct binary *binary)
{
	pthread_mutex_lock(&all->binaries_lock);

	struct binary **first = dict_add(&all->binaries, DICT_KEY(binary->identity),
					 sizeof(void *));

	if (*first)
		binary_close(binary);
	else
		*first = binary;
	pthread_mutex_unlock(&all->binaries_lock);
	return *first;
}

struct binary *object_binary(struct object *object)
{
	char root[64];

	if (object->searched || object->kind != OBJECT_FILE)
		return object->binary;
	object->searched = true;

	struct held_files *files = object->all->host.live_files;
	int held = held_files_find(files, &object->identity);

	object->rebuilt = held < 0 ? looks_rebuilt(object) :
				     held_files_is_overwritten(files, &object->identity);
	if (object->rebuilt)
		return NULL;
	snprintf(root, sizeof(root), "/proc/%d/root", object->container.pid);

	struct binary *binary = binary_open(&(struct binary_request){
		.path = object->name,
		.fd = held >= 0 ? &held : NULL,
		.build_id = object->identity.build_id,
		.symfs = object->all->host.symfs,
		.root = object->container.namespace ? root : NULL,
		.machine = object->all->host.machine,
		.old_plt = object->all->host.old_plt,
	});

	object->rebuilt = binary->rebuilt;
	return object->binary = share(object->all, binary);
}

struct binary *site_binary(const struct code_site *site)
{
	/* It was settled before the site was made. */
	return site->is_outdated ? NULL : site->object->binary;
}

/* Only a live recording holds files, and that has one thread. */
void site_check_file(struct code_site *site)
{
	struct object *object = site->object;

	if (!held_files_is_overwritten(object->all->host.live_files, &object->identity))
		return;
	object->rebuilt = site->is_outdated = true;
	site->name = NULL;
	site->symbol = NULL;
	site->scope = NULL;
	site->function = 0;
}

struct span object_bytes(struct object *object)
{
	pthread_mutex_lock(&object->lock);

	const struct binary *binary = object_binary(object);

	pthread_mutex_unlock(&object->lock);
	return binary ? binary_bytes(binary, NULL) : SPAN("");
}

bool object_is_in_kernel(const struct object *object)
{
	return object->kind >= OBJECT_KERNEL;
}
