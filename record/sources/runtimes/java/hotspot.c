#include "record/sources/runtimes/java/hotspot.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "common/symbols/binary.h"
#include "common/symbols/files.h"
#include "record/system/file.h"
#include "record/system/machine.h"
#include "record/system/pids.h"
#include "record/system/watch.h"
#include "record/target/code-file.h"
#include "record/target/tasks/proc-maps.h"

enum {
	COUNTERS_SIZE = 64 << 10,
	COUNTERS_READY_AT = 7, /* PerfDataPrologue.accessible */
	LONGEST_START_SECONDS = 2,
	LOOK_MS = 10,
	MOST_FIELDS = 4096,
	MOST_FLAGS = 4096,
	MOST_WORDS_IN_FLAG = 8,
};

/* The start of the file in which a JVM publishes its counters, as it does by default. */
static void read_counters(pid_t jvm, struct buffer *counters)
{
	struct buffer maps = { 0 };

	file_read(PATH_OF("/proc/%d/maps", jvm), &maps);
	for (struct span rest = buffer_span(&maps); rest.len && !counters->len;) {
		struct span line = span_split(&rest, '\n');
		struct span path = span_from(line, span_search(line, "/hsperfdata_"));

		if (!path.len)
			continue;

		int fd = regular_file_open(
			PATH_OF("/proc/%d/root/tmp%.*s", jvm, (int)path.len, path.ptr));
		ssize_t got = read(fd, buffer_reserve(counters, COUNTERS_SIZE), COUNTERS_SIZE);

		counters->len = got > 0 ? (size_t)got : 0;
		file_close(&fd);
	}
	buffer_release(&maps);
}

pid_t hotspot_thread(pid_t jvm, const char *name)
{
	struct pids threads = pids_of_threads(jvm);
	struct buffer comm = { 0 };
	pid_t found = 0;

	for (size_t i = 0; i < threads.count && !found; i++)
		if (file_read(PATH_OF("/proc/%d/comm", threads.items[i]), &comm) &&
		    span_starts(buffer_span(&comm), name))
			found = threads.items[i];
	buffer_release(&comm);
	pids_release(&threads);
	return found;
}

static bool is_past_start(pid_t task)
{
	uint64_t born = watch_of(task).started * (NANOSECONDS / (uint64_t)sysconf(_SC_CLK_TCK));

	return born && machine_time(CLOCK_BOOTTIME) > born + LONGEST_START_SECONDS * NANOSECONDS;
}

/* A JVM's child has all its mappings and handlers too, until its exec. */
static bool is_forked_copy(pid_t pid)
{
	return pid_status(pid, "Threads") < 2;
}

/* Without counters only its age can tell. That of the VM thread counts, since the process may have
 * been a script for long before its exec. */
bool hotspot_has_started(pid_t jvm)
{
	struct buffer counters = { 0 };

	read_counters(jvm, &counters);

	bool started = counters.len > COUNTERS_READY_AT ?
			       counters.ptr[COUNTERS_READY_AT] :
			       is_past_start(hotspot_thread(jvm, "VM Thread"));

	buffer_release(&counters);
	return started && !is_forked_copy(jvm);
}

void hotspot_await_start(pid_t jvm)
{
	while (pid_is_alive(jvm) && !is_past_start(jvm) && !hotspot_has_started(jvm))
		poll(NULL, 0, LOOK_MS);
}

/* A JVM's memory, and its library, which exports a table of its own types' fields for debuggers. */
struct inspection {
	int memory;
	struct code_files files;
	const struct code_file *library;
	uint64_t bias; /* From an address in the library to that in the process. */
};

static void inspection_open(struct inspection *jvm, pid_t pid)
{
	struct buffer maps = { 0 };
	struct function_entry entry;
	struct region region;

	*jvm = (struct inspection){ .memory = open(PATH_OF("/proc/%d/mem", pid),
						   O_RDONLY | O_CLOEXEC) };
	file_read(PATH_OF("/proc/%d/maps", pid), &maps);
	for (struct span rest = buffer_span(&maps);
	     !jvm->library && proc_maps_next(&rest, &region);) {
		char *path = span_contains(region.path, "/libjvm.so") ?
				     proc_mapping_locate(&region, pid) :
				     NULL;
		const struct code_file *file = path ? code_files_open(&jvm->files, path) : NULL;

		if (file && code_file_defines(file, "JNI_CreateJavaVM", &entry)) {
			jvm->library = file;
			jvm->bias = region.start - region.offset + entry.offset - entry.address;
		}
		free(path);
	}
	buffer_release(&maps);
}

/* 0 where nothing can be read. */
static uint64_t word_at(const struct inspection *jvm, uint64_t address)
{
	uint64_t word;

	return pread(jvm->memory, &word, sizeof(word), (off_t)address) == sizeof(word) ? word : 0;
}

static bool points_to(const struct inspection *jvm, uint64_t address, const char *text)
{
	char found[32];
	size_t size = strlen(text) + 1;

	return pread(jvm->memory, found, size, (off_t)word_at(jvm, address)) == (ssize_t)size &&
	       memcmp(found, text, size) == 0;
}

static uint64_t exported(const struct inspection *jvm, const char *name)
{
	for (struct raw_symbol symbol = { 0 }; binary_next_symbol(jvm->library->binary, &symbol);)
		if (span_is(symbol.name, name))
			return word_at(jvm, jvm->bias + symbol.address);
	return 0;
}

/* A column of the table's row for one field of the flags' type. */
static uint64_t flag_field(const struct inspection *jvm, const char *field, const char *column)
{
	uint64_t row = exported(jvm, "gHotSpotVMStructs");
	uint64_t stride = exported(jvm, "gHotSpotVMStructEntryArrayStride");
	uint64_t type = exported(jvm, "gHotSpotVMStructEntryTypeNameOffset");
	uint64_t name = exported(jvm, "gHotSpotVMStructEntryFieldNameOffset");

	for (int i = 0; i < MOST_FIELDS && word_at(jvm, row + type); i++, row += stride)
		if (points_to(jvm, row + name, field) &&
		    (points_to(jvm, row + type, "JVMFlag") || points_to(jvm, row + type, "Flag")))
			return word_at(jvm, row + exported(jvm, column));
	return 0;
}

/* Only the JVM knows what its arguments, variables and option files have added up to. */
static bool read_flag(const struct inspection *jvm, const char *flag, bool *value)
{
	uint64_t at = word_at(jvm, flag_field(jvm, "flags", "gHotSpotVMStructEntryAddressOffset"));
	uint64_t name = flag_field(jvm, "_name", "gHotSpotVMStructEntryOffsetOffset");
	uint64_t address = flag_field(jvm, "_addr", "gHotSpotVMStructEntryOffsetOffset");

	for (int i = 0; at && i < MOST_FLAGS * MOST_WORDS_IN_FLAG; i++, at += sizeof(at)) {
		if (points_to(jvm, at + name, flag)) {
			*value = (uint8_t)word_at(jvm, word_at(jvm, at + address));
			return true;
		}
	}
	return false;
}

/* Yama may keep even its own user out of a JVM's memory. This counter starts with a 1 or a 0. */
static bool read_attach_counter(pid_t jvm, bool *disabled)
{
	const char *name = "sun.rt.jvmCapabilities";
	struct buffer counters = { 0 };

	read_counters(jvm, &counters);

	size_t at = span_search(buffer_span(&counters), name) + strlen(name);

	while (at < counters.len && !counters.ptr[at])
		at++;
	*disabled = at < counters.len && counters.ptr[at] != '1';

	bool found = at < counters.len;

	buffer_release(&counters);
	return found;
}

static bool catches(pid_t pid, int signal)
{
	struct buffer status = { 0 };
	uint64_t caught = 0;

	span_to_hex(pid_status_text(pid, "SigCgt", &status), &caught);
	buffer_release(&status);
	return caught >> (signal - 1) & 1;
}

/* Newer JVMs replace a socket that was removed. They are known by this message in their library. */
static bool can_listen_again(const struct inspection *jvm)
{
	return jvm->library && span_contains(binary_bytes(jvm->library->binary, ".rodata"),
					     "Restart Attach Listener");
}

static const char *obstacle_in(const struct inspection *jvm, pid_t pid)
{
	bool disabled = false, without_signals = false;
	bool known = jvm->library && read_flag(jvm, "DisableAttachMechanism", &disabled) &&
		     read_flag(jvm, "ReduceSignalUsage", &without_signals);

	if (!known && !read_attach_counter(pid, &disabled))
		return jvm->memory < 0 ?
			       "does not show whether it takes requests; root could tell" :
			       "is not HotSpot";
	if (disabled)
		return "runs with -XX:+DisableAttachMechanism";
	if (without_signals || is_forked_copy(pid) || !catches(pid, SIGQUIT))
		return "has no attach socket, and leaves SIGQUIT alone, as with -Xrs";
	if (hotspot_thread(pid, "Attach Listener") && !can_listen_again(jvm))
		return "has lost its attach socket, and is too old to make another";
	return NULL;
}

bool hotspot_answers_sigquit(pid_t jvm, struct error *error)
{
	struct inspection inspection;

	inspection_open(&inspection, jvm);

	const char *obstacle = obstacle_in(&inspection, jvm);

	file_close(&inspection.memory);
	code_files_release(&inspection.files);
	return !obstacle || error_set(error, "JVM %d %s", jvm, obstacle);
}
