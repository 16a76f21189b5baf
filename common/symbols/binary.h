/* binary.h - what a program or a library says of its code: names, inlined calls and unwinding.
 *
 * That may be in the file itself, in a separate debug file, in a cache or on a server. A file of
 * another build is never used. What a binary returns lives as long as it. elf/ implements this with
 * elfutils; elf-absent.c stands in for that, and finds no file.
 *
 *	struct binary *binary = binary_open(&(struct binary_request){ .path = path });
 *	const struct symbol *symbol = binary_find(binary, address - map_start + map_offset);
 */
#ifndef COMMON_SYMBOLS_BINARY_H
#define COMMON_SYMBOLS_BINARY_H

#include <pthread.h>

#include "common/symbols/build-id.h"
#include "common/symbols/symtab.h"
#include "common/tables/intern.h"

struct binary_request {
	const char *path; /* As in /proc/PID/maps, so also "[vdso]". */
	const int
		*fd; /* That file, if it is open already; else NULL. It may have no path by now. */
	struct build_id build_id; /* If unknown, the file at `path` is taken at its word. */
	const char *symfs; /* A folder that stands for /, or NULL. */
	const char *root; /* The process's own /, such as /proc/PID/root, or NULL. */
	uint16_t machine; /* Such as EM_AARCH64, if files for any other are of no use; else 0. */
	bool alone; /* Use no file but the one at `path`. */
	bool old_plt; /* Name the PLT as perf did before 6.3. */
	bool kernel; /* A vmlinux: its symbols go by address, not by offset. */
};

struct binary {
	uint16_t machine; /* Such as EM_X86_64; EM_NONE if its code was not found. */
	bool has_names, has_debug_info;
	bool named_by_go; /* Its symbols are from Go's table. */
	bool stripped; /* Its code was found, but no full table of its symbols. */
	const char *server_trouble; /* Why a debuginfod server that was wanted gave no answer, or
				       NULL. */
	bool rebuilt; /* Nothing was found but a file of another build. */
	struct build_id build_id; /* This and the next are of the file with the code. */
	struct timespec modified;
	uint64_t identity[3][4]; /* Equal only for binaries found in the very same files. */
	pthread_mutex_t lock; /* Threads that share it hold this for each call but binary_rule(). */
	bool is_sampled; /* By any path. It is for the binary's users to set. */

	/* Private. */
	struct symtab symbols;
	struct binary_parts *parts;
};

/* An entry of the symbol tables, as the linker left it. */
struct raw_symbol {
	struct span name; /* Mangled, but without its version. */
	uint64_t address;
	bool defined, function, indirect; /* An IFUNC is a function too. */

	/* Private. */
	size_t table, section, next;
};

/* A function, or one inlined copy of it. */
struct scope {
	struct scope *caller; /* What it was inlined into, or NULL. */
	const char *name; /* Not demangled. */
	bool bare; /* Just the identifier: GCC gives no more for C++ with internal linkage. */
};

struct source_line {
	const char *file; /* NULL if unknown. */
	unsigned number;
};

/* A line behind an instruction: its own, or that of a call through which it was inlined. */
struct source_call {
	const struct scope *scope; /* NULL for code in no function, such as assembly. */
	struct span file; /* Absolute, if the compiler knew where it ran. Empty if unknown. */
	unsigned line, first_line; /* The latter is the function's. Each is 0 if unknown. */
};

/* The innermost first. It starts zeroed, and may be filled again and again. */
struct source_calls {
	struct source_call *items;
	size_t count, capacity;
	struct intern files;
};

static inline void source_calls_release(struct source_calls *calls)
{
	free(calls->items);
	intern_release(&calls->files);
}

/* False in a build without elfutils, or where its libraries are not installed. */
bool binary_supported(void);

/* Only finds the files; the first lookup reads them. Never NULL: a binary that was not found has
 * no symbols. */
struct binary *binary_open(const struct binary_request *request);
void binary_close(struct binary *binary); /* Accepts NULL. */

struct symtab *binary_symbols(struct binary *binary);

/* The symbol at an offset in the file, or NULL. */
static inline const struct symbol *binary_find(struct binary *binary, uint64_t offset)
{
	return symtab_find(binary_symbols(binary), offset);
}

/* Where the function at an offset starts, by the unwinding tables, which a stripped file keeps.
 * It is an address as the linker chose it, or 0. */
uint64_t binary_function_at(struct binary *binary, uint64_t offset);

/* Steps through them all, from a zeroed one. */
bool binary_next_symbol(const struct binary *binary, struct raw_symbol *symbol);

/* From an address as the linker chose it. Leaves *offset alone if nothing is loaded there. */
bool binary_offset_of(const struct binary *binary, uint64_t address, uint64_t *offset);

/* A part of the file that is loaded. */
struct file_segment {
	uint64_t address, offset, size;
};

/* False past the last one. */
bool binary_segment(const struct binary *binary, size_t index, struct file_segment *segment);

static inline bool binary_segment_at(const struct binary *binary, uint64_t offset,
				     struct file_segment *segment)
{
	for (size_t i = 0; binary_segment(binary, i, segment); i++)
		if (offset - segment->offset < segment->size)
			return true;
	return false;
}

/* The bytes of a section of the file with the code, or with NULL of all that file. */
struct span binary_bytes(const struct binary *binary, const char *section);

/* The innermost scope, or NULL. */
struct scope *binary_scope(struct binary *binary, uint64_t offset);

/* The line at the offset. Given a scope there, the line of its caller that it stands for. */
struct source_line binary_line(struct binary *binary, uint64_t offset, struct scope *callee);

/* All the lines at the offset, which are one at least. */
void binary_calls(struct binary *binary, uint64_t offset, struct source_calls *calls);

/* How to get from there to the caller: see unwinding.h. It is empty where a stack ends.
 * This is slow, so threads may do it at the same time: it takes the lock itself, and briefly. */
struct span binary_rule(struct binary *binary, uint64_t offset);

#endif
