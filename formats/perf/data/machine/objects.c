#ifdef HAVE_ELFUTILS
#include <stdio.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "common/symbols/files.h"
#include "formats/perf/data/machine/object.h"

#define KERNEL_NAME "[kernel.kallsyms]"

static void add_number(struct buffer *key, uint64_t number)
{
	buffer_add(key, (struct span){ (const char *)&number, sizeof(number) });
}

/* Whatever else tells two objects apart is in objects->key already. */
static struct object *find_or_add(struct objects *objects, enum object_kind kind, struct span name)
{
	size_t known = objects->keys.count;

	buffer_add(&objects->key, name);
	add_number(&objects->key, kind);

	size_t id = intern_add(&objects->keys, buffer_span(&objects->key));

	objects->key.len = 0;
	if (id < known)
		return objects->items[id];

	struct object *object = alloc_zeroed(1, sizeof(*object));

	object->all = objects;
	object->kind = kind;
	object->name = alloc_string(name);
	pthread_mutex_init(&object->lock, NULL);
	ARRAY_RESERVE(objects->items, objects->capacity, id + 1);
	return objects->items[id] = object;
}

struct objects *objects_new(const struct recording *recording, const struct perf_options *options,
			    const struct input *in)
{
	struct objects *objects = alloc_zeroed(1, sizeof(*objects));
	struct utsname system;
	struct stat status;

	objects->recording = recording;
	objects->options = options;
	pthread_mutex_init(&objects->contents_lock, NULL);
	objects->release = alloc_string(buffer_span(&recording->release));
	objects->same_host = uname(&system) == 0 &&
			     span_is(buffer_span(&recording->host), system.nodename);
	if (fstat(in->fd, &status) == 0 && S_ISREG(status.st_mode))
		objects->written = status.st_mtim;
	objects->kernel = find_or_add(objects, OBJECT_KERNEL, SPAN(KERNEL_NAME));
	return objects;
}

void objects_free(struct objects *objects)
{
	for (size_t i = 0; i < objects->keys.count; i++) {
		struct object *object = objects->items[i];

		object_unload(object);
		pthread_mutex_destroy(&object->lock);
		free(object->name);
		free(object->module);
		free(object);
	}
	objects_free_contents(objects);
	pthread_mutex_destroy(&objects->contents_lock);
	kernel_close(objects->kernel_symbols);
	intern_release(&objects->keys);
	buffer_release(&objects->key);
	free(objects->items);
	free(objects->release);
	free(objects->anchor);
	free(objects);
}

/* Nothing shows that this machine's file is the one that ran on another. */
static bool is_taken_on_trust(const struct object *object)
{
	const struct objects *all = object->all;

	return object->contents && binary_symbol_file(object->contents->binary) &&
	       !object->identity.build_id.len && all->recording->host.len && !all->same_host &&
	       !all->options->symfs;
}

static void report_kernel(const struct objects *objects)
{
	if (!objects->kernel_symbols || kernel_has_symbols(objects->kernel_symbols))
		return;
	if (objects->options->kallsyms)
		message("kernel frames have no names: '%s' is not a regular file of symbols with "
			"their addresses; copy /proc/kallsyms as root",
			objects->options->kallsyms);
	else
		message("kernel frames have no names: the recording's kernel is not the one "
			"running, or kptr_restrict hides its symbols; --kallsyms can supply them");
}

void objects_report(const struct objects *objects)
{
	size_t trusted = 0;

	for (size_t i = 0; i < objects->keys.count; i++) {
		const struct object *object = objects->items[i];

		trusted += is_taken_on_trust(object);
		if (object->rebuilt)
			message("'%s' has changed since the recording, so its frames have no "
				"names; --symfs can point to a copy of the old one",
				object->name);
	}
	if (trusted)
		message("the recording is from '%.*s' and has no build-id for %zu of its binaries, "
			"so names from this machine's may be wrong; --symfs can point to copies",
			SPAN_ARG(buffer_span(&objects->recording->host)), trusted);
	report_kernel(objects);
}

/* The last of the ids on the line is the one that the process knows itself by. */
static int32_t inner_pid_of(int32_t pid)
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

/* The description of an object is written once: other threads may be reading it by now. */
static bool is_new(const struct objects *objects, size_t known)
{
	return objects->keys.count > known;
}

struct object *object_of_file(struct objects *objects, struct span path,
			      const struct file_identity *identity, struct container container)
{
	struct build_id build_id = identity->build_id.len ?
					   identity->build_id :
					   recording_build_id(objects->recording, path);
	size_t known = objects->keys.count;

	buffer_add(&objects->key, (struct span){ (const char *)&build_id, sizeof(build_id) });
	add_number(&objects->key, identity->inode);
	add_number(&objects->key, identity->generation);
	add_number(&objects->key, container.namespace);

	struct object *object = find_or_add(objects, OBJECT_FILE, path);

	if (is_new(objects, known)) {
		object->identity = *identity;
		object->identity.build_id = build_id;
		object->container = container;
	}
	return object;
}

struct object *object_of_jit(struct objects *objects, int32_t pid, struct container container)
{
	size_t known = objects->keys.count;
	char path[64];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", pid);

	struct object *object = find_or_add(objects, OBJECT_JIT, span_of(path));

	if (is_new(objects, known))
		object->container = container;
	return object;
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

struct object *object_of_module(struct objects *objects, struct span path)
{
	struct buffer name = { 0 };

	add_module_name(&name, path);

	/* perf prints the path of a module whose build-id it noted. */
	bool by_path = recording_build_id(objects->recording, path).len > 0;
	struct object *object = find_or_add(objects, OBJECT_MODULE,
					    by_path ? path : buffer_span(&name));

	if (!object->module)
		object->module = alloc_string(buffer_span(&name));
	buffer_release(&name);
	return object;
}

struct object *object_of_nothing(struct objects *objects, struct span name)
{
	return find_or_add(objects, OBJECT_NOTHING, name);
}

struct object *object_of_kernel_symbol(struct objects *objects, struct span name)
{
	return find_or_add(objects, OBJECT_KERNEL_SYMBOL, name);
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
	objects->kernel->identity.build_id =
		build_id.len ? build_id : recording_build_id(objects->recording, SPAN(KERNEL_NAME));
}
#endif
