#include <stdio.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "common/base/workers.h"
#include "common/symbols/files.h"
#include "common/symbols/process/held-files.h"
#include "common/symbols/process/object.h"
#include "common/system/threads.h"

/* Whatever else tells two objects apart is in objects->key already. An object is described only
 * when it is new: later, other threads may be reading it. */
static struct object *find_or_add(struct objects *objects, struct span name, struct object wanted)
{
	buffer_add(&objects->key, name);
	buffer_add(&objects->key, DICT_KEY(wanted.kind));

	struct object **known = dict_add(&objects->by_key, buffer_span(&objects->key),
					 sizeof(void *));

	objects->key.len = 0;
	if (*known)
		return *known;

	struct object *object = *known = alloc_zeroed(1, sizeof(*object));

	*object = wanted;
	object->all = objects;
	object->name = alloc_string(name);
	object->number = (uint32_t)objects->all.count;
	thread_init_brief_lock(&object->lock);
	return LIST_ADD(objects->all, object);
}

struct objects *objects_new(struct host host)
{
	struct objects *objects = alloc_zeroed(1, sizeof(*objects));
	struct utsname system;

	objects->host = host;
	objects->same_host = host.name && uname(&system) == 0 &&
			     strcmp(host.name, system.nodename) == 0;
	pthread_mutex_init(&objects->binaries_lock, NULL);
	objects->nowhere = object_of_nothing(objects, SPAN("[unknown]"));
	objects->kernel = find_or_add(objects, SPAN(KERNEL_NAME),
				      (struct object){ .kind = OBJECT_KERNEL });
	return objects;
}

static void object_free(struct object *object)
{
	symtab_release(&object->jit_symbols);
	dict_release(&object->sites);
	free(object->symbol_sites);
	free(object->name);
	free(object->module);
	free(object);
}

void object_keep(struct object *object)
{
	object->is_kept = true;
}

static bool is_kept(const void *item)
{
	const struct object *object = *(struct object *const *)item;

	return object->is_kept || object->has_sites || object == object->all->nowhere ||
	       object == object->all->kernel;
}

static void sweep_binaries(struct objects *objects)
{
	struct dict kept = { 0 };

	for (size_t i = 0; i < objects->all.count; i++) {
		struct binary *binary = objects->all.items[i]->binary;

		if (binary)
			*(struct binary **)dict_add(&kept, DICT_KEY(binary->identity),
						    sizeof(void *)) = binary;
	}
	for (size_t i = 0; i < objects->binaries.count; i++) {
		struct binary *binary = *(struct binary **)objects->binaries.items[i];

		if (!dict_find(&kept, DICT_KEY(binary->identity)))
			binary_close(binary);
	}
	dict_release(&objects->binaries);
	objects->binaries = kept;
}

void objects_sweep(struct objects *objects)
{
	size_t count = objects->all.count;

	dict_keep(&objects->by_key, sizeof(void *), is_kept);
	objects->all.count = objects->frames = 0;
	for (size_t i = 0; i < count; i++) {
		struct object *object = objects->all.items[i];

		if (!is_kept(&object)) {
			object_free(object);
			continue;
		}
		dict_release(&object->sites);
		object->sites = (struct dict){ 0 };
		object->has_sites = object->is_kept = false;
		object->number = (uint32_t)objects->all.count;
		objects->all.items[objects->all.count++] = object;
		held_files_find(objects->host.live_files, &object->identity);
	}
	sweep_binaries(objects);
	held_files_sweep(objects->host.live_files);
}

void objects_free(struct objects *objects)
{
	if (objects->has_kernel_loader)
		pthread_join(objects->kernel_loader, NULL);
	for (size_t i = 0; i < objects->all.count; i++)
		object_free(objects->all.items[i]);
	for (size_t i = 0; i < objects->binaries.count; i++)
		binary_close(*(struct binary **)objects->binaries.items[i]);
	dict_release(&objects->binaries);
	dict_release(&objects->by_key);
	free(objects->all.items);
	kernel_close(objects->kernel_symbols);
	buffer_release(&objects->key);
	free(objects->anchor);
	free(objects);
}

int32_t inner_pid_of(int32_t pid)
{
	struct buffer status = { 0 };
	uint64_t inner = (uint64_t)pid;
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/status", pid);
	regular_file_read(path, &status);
	for (struct span rest = buffer_span(&status); rest.len > 0;) {
		struct span line = span_split(&rest, '\n');

		if (span_starts(line, "NStgid:"))
			span_to_decimal(span_last_word(line), &inner);
	}
	buffer_release(&status);
	return (int32_t)inner;
}

struct container objects_container_of(const struct objects *objects, int32_t pid)
{
	struct stat ours, theirs;
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/ns/mnt", pid);
	if (!objects->same_host || stat(path, &theirs) != 0 ||
	    stat("/proc/self/ns/mnt", &ours) != 0 || ours.st_ino == theirs.st_ino)
		return (struct container){ 0 };
	return (struct container){ theirs.st_ino, pid, inner_pid_of(pid) };
}

struct object *object_of_file(struct objects *objects, struct span path,
			      const struct file_identity *identity, struct container container)
{
	/* A version that comes back gets a new object, as the old may have given up on it. */
	const uint64_t numbers[] = { held_files_changes(objects->host.live_files, identity),
				     identity->inode, identity_generation_field(identity),
				     container.namespace };

	buffer_add(&objects->key, DICT_KEY(identity->build_id));
	buffer_add(&objects->key, DICT_KEY(numbers));
	return find_or_add(objects, path,
			   (struct object){ .kind = OBJECT_FILE,
					    .identity = *identity,
					    .container = container });
}

struct object *object_of_jit(struct objects *objects, int32_t pid, struct container container)
{
	char path[64];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", pid);
	return find_or_add(
		objects, span_of(path),
		(struct object){ .kind = OBJECT_JIT,
				 .container = container,
				 .perf_map = { .pid = objects->same_host ? pid : 0,
					       .is_growing = objects->host.live_files } });
}

/* "/lib/modules/.../snd-hda.ko.xz" is "[snd_hda]". */
static void add_module_name(struct buffer *name, struct span path)
{
	struct span file = span_basename(path);

	if (span_starts(file, "[")) {
		buffer_add(name, file);
		return;
	}
	buffer_add_byte(name, '[');
	buffer_add_replacing(name, span_before(file, span_search(file, ".ko")), '-', '_');
	buffer_add_byte(name, ']');
}

struct object *object_of_module(struct objects *objects, struct span path, bool by_path)
{
	struct buffer name = { 0 };

	add_module_name(&name, path);

	struct object *object = find_or_add(objects, by_path ? path : buffer_span(&name),
					    (struct object){ .kind = OBJECT_MODULE });

	if (!object->module)
		object->module = alloc_string(buffer_span(&name));
	buffer_release(&name);
	return object;
}

struct object *object_of_nothing(struct objects *objects, struct span name)
{
	return find_or_add(objects, name, (struct object){ .kind = OBJECT_NOTHING });
}

struct object *object_of_kernel_symbol(struct objects *objects, struct span name)
{
	return find_or_add(objects, name, (struct object){ .kind = OBJECT_KERNEL_SYMBOL });
}

struct object *object_of_kernel(struct objects *objects)
{
	return objects->kernel;
}

void objects_describe_kernel(struct objects *objects, struct span anchor, uint64_t anchor_address,
			     uint64_t start, uint64_t end, struct build_id build_id)
{
	objects->anchor = alloc_string(anchor);
	objects->anchor_address = anchor_address;
	objects->kernel_start = start;
	objects->kernel_end = start || end ? end : UINT64_MAX;
	objects->kernel->identity.build_id = build_id;
	/* That takes 60 ms, in which the target runs and its own symbols are read. */
	objects->has_kernel_loader = objects->host.live_files &&
				     thread_start(&objects->kernel_loader, NULL,
						  objects_load_kernel, objects);
}
