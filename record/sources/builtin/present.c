#include "record/sources/builtin/present.h"

#include <sys/mman.h>

#include "common/symbols/kallsyms.h"
#include "formats/perf/data/file/event-specs.h"
#include "formats/perf/data/file/writer.h"
#include "record/system/file.h"
#include "record/system/machine.h"
#include "record/target/cgroup.h"
#include "record/target/tasks/proc-maps.h"

enum { MOST_KERNEL_FRAMES = 64, MOST_STACK_BYTES = 63 << 10 };

static void add_ids(struct buffer *out, pid_t pid, pid_t tid)
{
	record_add_u32(out, (uint32_t)pid);
	record_add_u32(out, (uint32_t)tid);
}

/* Ends a record with the fields of EVENT_ORIGIN. One with no time applies at once. */
static void finish(struct buffer *out, size_t start, pid_t pid, pid_t tid, uint64_t time)
{
	add_ids(out, pid, tid);
	record_add_u64(out, time);
	record_add_u64(out, 0); /* The CPU. */
	record_add_u64(out, 0); /* The id, where 0 stands for the first event. */
	record_finish(out, start);
}

static void add_region(struct buffer *out, uint16_t mode, const struct region *region)
{
	size_t start = record_begin(out, PERF_RECORD_MMAP2, mode);

	add_ids(out, region->pid, region->pid);
	record_add_u64(out, region->start);
	record_add_u64(out, region->end - region->start);
	record_add_u64(out, region->offset);
	record_add_u32(out, region->identity.major);
	record_add_u32(out, region->identity.minor);
	record_add_u64(out, region->identity.inode);
	record_add_u64(out, identity_generation_field(&region->identity));
	record_add_u32(out, PROT_READ | (region->executable ? PROT_EXEC : 0));
	record_add_u32(out, MAP_PRIVATE);
	record_add_text(out, span_before(region->path, lesser(region->path.len, PATH_MAX)));
	finish(out, start, region->pid, region->pid, 0);
}

/* The line is "NAME SIZE USERS DEPENDENTS STATE 0xADDRESS", and perhaps its taints. */
static void add_module(struct buffer *out, struct span line)
{
	struct span name = span_take_word(&line), size = span_take_word(&line);
	struct region region = { .pid = -1,
				 .executable = true,
				 .path = span_of(PATH_OF("[%.*s]", SPAN_ARG(name))) };

	line = span_from(line, span_search(line, " 0x"));
	if (!span_strip_prefix(&line, " 0x") ||
	    !span_to_hex(span_take_word(&line), &region.start) ||
	    !span_to_decimal(size, &region.end) || !region.start)
		return;
	region.end += region.start;
	add_region(out, PERF_RECORD_MISC_KERNEL, &region);
}

void present_add_kernel(struct buffer *out)
{
	uint64_t start = machine_kernel_start();
	struct buffer modules = { 0 };

	add_region(out, PERF_RECORD_MISC_KERNEL,
		   &(struct region){ -1, start, UINT64_MAX, start,
				     .path = SPAN(KERNEL_NAME KERNEL_ANCHOR), .executable = true });
	file_read("/proc/modules", &modules);
	for (struct span rest = buffer_span(&modules); rest.len;)
		add_module(out, span_split(&rest, '\n'));
	buffer_release(&modules);
}

static void add_cgroup(void *out, const struct cgroup *cgroup)
{
	size_t start = record_begin(out, RECORD_CGROUP, 0);

	record_add_u64(out, cgroup->id);
	record_add_text(out, span_before(cgroup->name, lesser(cgroup->name.len, PATH_MAX)));
	finish(out, start, 0, 0, 0);
}

void present_add_cgroups(struct buffer *out, const char *folder)
{
	cgroups_visit(folder, add_cgroup, out);
}

static void add_threads(struct buffer *out, pid_t pid, struct buffer *text)
{
	struct pids threads = pids_of_threads(pid);

	for (size_t i = 0; i < threads.count; i++) {
		pid_t tid = threads.items[i];

		file_read(PATH_OF("/proc/%d/task/%d/comm", pid, tid), text);

		struct span comm = buffer_span(text);

		if (!span_strip_suffix(&comm, "\n"))
			continue;

		size_t start = record_begin(out, PERF_RECORD_COMM, 0);

		add_ids(out, pid, tid);
		record_add_text(out, comm);
		finish(out, start, pid, tid, 0);
	}
	pids_release(&threads);
}

void present_add_processes(struct buffer *out, const struct pids *pids, struct held_files *files)
{
	struct buffer text = { 0 };
	struct region region;

	for (size_t i = 0; i < pids->count; i++) {
		pid_t pid = pids->items[i], living = pid_living_thread(pid);

		add_threads(out, pid, &text);
		file_read(PATH_OF("/proc/%d/maps", living), &text);
		for (struct span rest = buffer_span(&text); proc_maps_next_any(&rest, &region);) {
			/* perf reads the unwinding tables through a file's mappings of data. */
			if (!region.executable && !region.identity.inode)
				continue;
			region.pid = living;
			region.identity.stamp = held_files_add(files, &region);
			region.pid = pid;
			add_region(out, PERF_RECORD_MISC_USER, &region);
		}
	}
	buffer_release(&text);
}

/* /proc gives the kernel's frames by name alone. */
static void add_chain(struct buffer *out, struct span stack, const struct dict *addresses)
{
	uint64_t chain[MOST_KERNEL_FRAMES] = { PERF_CONTEXT_KERNEL };
	size_t count = 1;

	for (struct span name; count < COUNT_OF(chain) && sleepers_take_frame(&stack, &name);) {
		const uint64_t *address = dict_find(addresses, name);

		if (address && *address)
			chain[count++] = *address;
	}
	record_add_u64(out, count);
	buffer_add(out, (struct span){ (const char *)chain, count * sizeof(*chain) });
}

static void add_user_stack(struct buffer *out, const struct stack_copy *copy)
{
	struct span bytes = copy ? buffer_span(&copy->bytes) : SPAN("");

	bytes.len = lesser(bytes.len, MOST_STACK_BYTES) & ~(size_t)7;
	record_add_u64(out, bytes.len ? PERF_SAMPLE_REGS_ABI_64 : PERF_SAMPLE_REGS_ABI_NONE);
	if (bytes.len) {
		record_add_u64(out, copy->sp);
		record_add_u64(out, copy->pc);
		record_add_u64(out, bytes.len);
		buffer_add(out, bytes);
	}
	record_add_u64(out, bytes.len);
}

static void add_sleeper(struct buffer *out, const struct sleeper *sleeper, uint64_t time,
			const struct dict *addresses, bool with_user_stack)
{
	size_t start = record_begin(out, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL);

	record_add_u64(out, SLEEPERS_ID);
	record_add_u64(out, sleeper->user_stack.pc);
	add_ids(out, sleeper->pid, sleeper->tid);
	record_add_u64(out, time);
	record_add_u32(out, NO_CPU);
	record_add_u32(out, 0);
	record_add_u64(out, 1); /* The period. */
	add_chain(out, buffer_span(&sleeper->kernel_stack), addresses);
	add_user_stack(out, with_user_stack && sleeper->has_stack ? &sleeper->user_stack : NULL);
	record_add_u64(out, cgroup_id_of(sleeper->tid));
	record_finish(out, start);
	finish(out, record_begin(out, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT),
	       sleeper->pid, sleeper->tid, time);
}

/* Returns, by name, the addresses of the kernel's functions in which they sleep. */
static struct dict find_addresses(const struct sleepers *sleepers)
{
	struct kallsyms symbols = { 0 };
	struct dict addresses = { 0 };

	for (size_t i = 0; i < sleepers->count; i++)
		for (struct span rest = buffer_span(&sleepers->items[i].kernel_stack), name;
		     sleepers_take_frame(&rest, &name);)
			dict_add(&addresses, name, sizeof(uint64_t));
	if (addresses.count)
		kallsyms_load(&symbols, "/proc/kallsyms", NULL);
	for (size_t i = 0; i < symbols.count; i++) {
		uint64_t *address = dict_find(&addresses, span_of(symbols.items[i].name));

		if (address)
			*address = symbols.items[i].address;
	}
	kallsyms_release(&symbols);
	return addresses;
}

void present_add_sleepers(struct buffer *out, const struct sleepers *sleepers,
			  const struct record_options *options)
{
	struct dict addresses = options->user_only ? (struct dict){ 0 } : find_addresses(sleepers);

	for (size_t i = 0; i < sleepers->count; i++)
		if (sleepers->items[i].woke)
			add_sleeper(out, &sleepers->items[i], sleepers->start, &addresses,
				    !options->kernel_only);
	dict_release(&addresses);
}

/* The record is a switch to the idle task, which no mode counts. */
void present_add_time(struct buffer *out, uint64_t time)
{
	finish(out, record_begin(out, PERF_RECORD_SWITCH, 0), 0, 0, time);
}

void present_add_end(struct buffer *out, uint64_t time, uint64_t lost)
{
	present_add_time(out, time);
	if (!lost)
		return;

	size_t start = record_begin(out, PERF_RECORD_LOST_SAMPLES, 0);

	record_add_u64(out, lost);
	finish(out, start, 0, 0, time);
}
