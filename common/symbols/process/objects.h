/* objects.h - what can be mapped: files, JIT code, the kernel and its modules. Each address that
 * is met in one becomes a site, where all that is known of it is worked out once. Where only the
 * name matters, the addresses of a symbol share one.
 *
 * One thread at a time may ask for objects; any number may ask for sites meanwhile. */
#ifndef COMMON_SYMBOLS_PROCESS_OBJECTS_H
#define COMMON_SYMBOLS_PROCESS_OBJECTS_H

#include <time.h>

#include "common/model/report.h"
#include "common/symbols/binary.h"

#define KERNEL_NAME "[kernel.kallsyms]"

/* perf's name for the vdso of a 32-bit process, which is not the one that we have ourselves. */
#define VDSO_32 "[vdso32]"

/* Where the addresses were taken, and where their files are now. Zeroed, it is here and now. */
struct host {
	const char *name, *release; /* As uname prints them; NULL or empty if unknown. */
	struct timespec time; /* A file that is newer cannot be the one that ran; 0 if unknown. */
	const char *symfs, *kallsyms; /* As in struct kernel_request. */
	uint16_t machine; /* As in struct binary_request. */
	bool old_plt; /* Name the PLT as perf did before 6.3. */
	bool is_builtin; /* Our own sampler took them, so they can be named better than perf would.
			  */
	struct held_files *live_files; /* Not NULL while they are still being taken. */
	bool parts_addresses; /* Each address gets its own site. */
	bool parts_lines; /* So does each in a binary with debug information. */
	bool keeps_junk; /* So does an address where there can be no symbols. */
};

/* Which file a mapping was of. */
struct file_identity {
	struct build_id build_id; /* If it is unknown, the rest may be known. */
	uint32_t major, minor;
	uint64_t inode;
	uint32_t generation;
	/* Of its contents, which `cp` replaces within one inode; or 0. Our own recordings have it
	 * in the half of the generation's field that the kernel leaves empty. */
	uint32_t stamp;
};

static inline uint64_t identity_generation_field(const struct file_identity *identity)
{
	return (uint64_t)identity->stamp << 32 | identity->generation;
}

/* Where a process that is still alive keeps its files, if it is in a container. */
struct container {
	uint64_t namespace; /* 0 if it is in none. */
	int32_t pid, inner_pid;
};

struct site_key {
	uint32_t object; /* Its number. */
	uint16_t unwound; /* Whether it was reached by DWARF, which also finds inlined calls. */
	uint16_t returned_to; /* Whether it lies just after the call that it stands for. */
	uint64_t offset; /* In the object. */
	uint64_t shown; /* The address as perf would print it, if that matters; else the offset. */
};

/* All that is known of one address. Once it is returned, only whoever names it changes it: by its
 * frames and `is_in_close_up`, which start as zero, and by site_check_file(). What each sample
 * needs comes first. */
struct code_site {
	_Atomic uint32_t sole_frame[2]; /* The id plus one, if `frames` lists just one. */
	const char *name; /* NULL if unknown. */
	const uint32_t *_Atomic frames[2]; /* Its frames' ids: outside Java, and in it. */
	_Atomic bool is_in_close_up; /* See profile.h. It is set before the frames are. */
	struct span rule; /* If unwound. */
	struct site_key key;

	struct object *object;
	const char *module; /* As perf prints it. */
	uint64_t function; /* Where it starts, if it has no name but the unwinding tables tell; else
			      0. */
	uint64_t distance; /* From the start of the symbol. */
	const struct symbol *symbol; /* NULL unless its inlined calls are to be shown. */
	struct scope *scope; /* May be NULL. */
	bool is_outdated; /* Its file was overwritten before it was named. */
};

/* How many frames a thread has met, and how many had no name. Starts zeroed. */
struct frame_counts {
	uint64_t all;
	uint64_t *unnamed; /* By the object's number. */
	size_t objects, capacity;
};

/* The host's strings must outlive the objects. */
struct objects *objects_new(struct host host);
void objects_free(struct objects *objects);

/* Adds one thread's counts to those of the objects, and empties them. */
void objects_take_counts(struct objects *objects, struct frame_counts *counts);

/* Tells of the files that could not lend their names, by the counts taken. */
void objects_report(const struct objects *objects, struct report *report);

static inline void frame_counts_add(struct frame_counts *counts, const struct code_site *site)
{
	counts->all++;
	if (site->name)
		return;
	ARRAY_RESERVE(counts->unnamed, counts->capacity, (size_t)site->key.object + 1);
	while (counts->objects <= site->key.object)
		counts->unnamed[counts->objects++] = 0;
	counts->unnamed[site->key.object]++;
}

int32_t inner_pid_of(int32_t pid); /* The one that a living process knows itself by. */
struct container objects_container_of(const struct objects *objects, int32_t pid);

struct object *object_of_file(struct objects *objects, struct span path,
			      const struct file_identity *identity, struct container container);
struct object *object_of_jit(struct objects *objects, int32_t pid, struct container container);

/* A kernel module, whose sites name it as "[ext4]" unless `by_path`. */
struct object *object_of_module(struct objects *objects, struct span path, bool by_path);

/* What has no symbols, such as the heap. */
struct object *object_of_nothing(struct objects *objects, struct span name);

/* Code that the kernel made and named at run time, such as a BPF program. */
struct object *object_of_kernel_symbol(struct objects *objects, struct span name);

/* There is one. It may be described once, before any kernel site is asked for. */
struct object *object_of_kernel(struct objects *objects);
void objects_describe_kernel(struct objects *objects, struct span anchor, uint64_t anchor_address,
			     uint64_t start, uint64_t end, struct build_id build_id);

/* A site's texts lie in its file. Call this just before reading them: if the file has been
 * overwritten since, the site loses them. */
void site_check_file(struct code_site *site);

/* That of a site in a file, if it was found; else NULL. */
struct binary *site_binary(const struct code_site *site);

/* All the bytes of a file; none for any other object. */
struct span object_bytes(struct object *object);

bool object_is_in_kernel(const struct object *object);

/* Whether it is in a JIT's code that a perf map may yet name, while the recording goes on. */
bool site_may_get_name(const struct code_site *site);

/* At the end, and on one thread: looks for its name again. */
void site_look_again(struct code_site *site);

/* For a live recording that has no end, on its one thread. The sweep forgets every site, and frees
 * the objects that were neither kept nor sampled since the last one. */
void object_keep(struct object *object);
void objects_sweep(struct objects *objects);

#endif
