/* binary.h - names the addresses in a program or a library, as perf does.
 *
 * Its symbols may be in the file itself, in a separate debug file or in perf's cache. A file of
 * another build is never used. A binary belongs to one thread at a time.
 *
 *	struct binary *binary = binary_open(&(struct binary_request){ .path = path });
 *	const struct symbol *symbol = binary_find(binary, address - map_start + map_offset);
 */
#ifndef COMMON_SYMBOLS_ELF_BINARY_H
#define COMMON_SYMBOLS_ELF_BINARY_H

#include "common/symbols/build-id.h"
#include "common/symbols/symtab.h"

struct binary_request {
	const char *path; /* As in /proc/PID/maps, so also "[vdso]". */
	struct build_id build_id; /* If unknown, the file at `path` is taken at its word. */
	const char *symfs; /* A folder that stands for /, or NULL. */
	const char *root; /* The process's own /, such as /proc/PID/root, or NULL. */
	bool old_plt; /* Name the PLT as perf did before 6.3. */
	bool kernel; /* A vmlinux: its symbols go by address, not by offset. */
};

/* False in a build without elfutils, or where its libraries are not installed. */
bool binary_supported(void);

/* Only finds the files; the first lookup reads them. Never NULL: a binary that was not found has
 * no symbols. */
struct binary *binary_open(const struct binary_request *request);
void binary_close(struct binary *binary); /* Accepts NULL. */

/* The symbol at an offset in the file, or NULL. It lives as long as the binary. */
const struct symbol *binary_find(struct binary *binary, uint64_t offset);

/* The address that the linker gave to a symbol, by its mangled name. Reads through them all. */
bool binary_address_of(const struct binary *binary, const char *name, uint64_t *address);

struct symtab *binary_symbols(struct binary *binary);

/* The path of the file that the symbols came from, or NULL. */
const char *binary_symbol_file(const struct binary *binary);

/* Whether nothing was found but a file of another build. */
bool binary_was_rebuilt(const struct binary *binary);

/* The rest is only for code under HAVE_ELFUTILS. */

/* Adds a text that two binaries share only if they were found in the very same files. */
void binary_add_identity(const struct binary *binary, struct buffer *key);

/* The file with the machine code, and the debug information. Either may be NULL. */
const struct image *binary_code(const struct binary *binary);
struct Dwarf *binary_dwarf(struct binary *binary);

#endif
