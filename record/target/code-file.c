#include "record/target/code-file.h"

#include <elf.h>
#include <unistd.h>

#include "common/model/shaping/demangle.h"
#include "common/symbols/binary.h"
#include "common/symbols/files.h"
#include "record/system/file.h"

static void read_name(struct code_file *file)
{
	char link[PATH_MAX];
	ssize_t length = readlink(PATH_OF("/proc/self/fd/%d", file->fd), link, sizeof(link));
	struct span path = { link, length > 0 ? (size_t)length : 0 };

	file->deleted = span_strip_suffix(&path, " (deleted)");
	file->name = alloc_string(span_basename(path));
}

static struct code_file *code_file_open(const char *path)
{
	struct binary *binary =
		binary_open(&(struct binary_request){ .path = path, .alone = true });
	struct code_file *file;

	if (!binary->machine) {
		binary_close(binary);
		return NULL;
	}
	file = alloc_zeroed(1, sizeof(*file));
	*file = (struct code_file){ .fd = regular_file_open(path), .binary = binary };
	/* Resolving a link in /proc would lead out of the container that it points into. */
	if (!span_starts(span_of(path), "/proc/"))
		file->path = realpath(path, NULL);
	if (!file->path)
		file->path = alloc_string(span_of(path));
	read_name(file);
	return file;
}

static void code_file_close(struct code_file *file)
{
	binary_close(file->binary);
	file_close(&file->fd);
	free(file->path);
	free(file->name);
	free(file);
}

/* Defined or only used. */
bool code_file_mentions(const struct code_file *file, const char *name)
{
	for (struct raw_symbol symbol = { 0 }; binary_next_symbol(file->binary, &symbol);)
		if (span_is(symbol.name, name))
			return true;
	return false;
}

static bool to_function(const struct code_file *file, const struct raw_symbol *symbol,
			struct function_entry *function)
{
	*function = (struct function_entry){ symbol->address, 0, symbol->indirect };
	return symbol->defined && symbol->function &&
	       binary_offset_of(file->binary, function->address, &function->offset);
}

bool code_file_defines(const struct code_file *file, const char *name,
		       struct function_entry *function)
{
	for (struct raw_symbol symbol = { 0 }; binary_next_symbol(file->binary, &symbol);)
		if (span_is(symbol.name, name) && to_function(file, &symbol, function))
			return true;
	return false;
}

static bool stands_for(struct span symbol, const char *name)
{
	struct buffer plain = { 0 };
	bool same;

	/* These pieces of a function demangle to its name, but are not where it is called. */
	if (span_contains(symbol, ".cold") || span_contains(symbol, ".part."))
		return false;
	same = span_is(symbol, name) ||
	       (demangle(symbol, &plain) && span_is(buffer_span(&plain), name));
	buffer_release(&plain);
	return same;
}

static struct function_entry *search(const struct code_file *file, const struct binary *symbols,
				     const char *name, size_t *count)
{
	struct function_entry *found = NULL, function;
	size_t capacity = 0;

	for (struct raw_symbol symbol = { 0 }; binary_next_symbol(symbols, &symbol);) {
		if (stands_for(symbol.name, name) && to_function(file, &symbol, &function)) {
			ARRAY_RESERVE(found, capacity, *count + 1);
			found[(*count)++] = function;
		}
	}
	return found;
}

struct function_entry *code_file_functions(const struct code_file *file, const char *name,
					   size_t *count)
{
	struct function_entry *found;
	struct binary *debug;

	*count = 0;
	found = search(file, file->binary, name, count);
	if (found)
		return found;
	debug = binary_open(&(struct binary_request){ .path = file->path });
	found = search(file, debug, name, count);
	binary_close(debug);
	return found;
}

struct code_file *code_files_open(struct code_files *files, const char *path)
{
	struct code_file *file;

	for (size_t i = 0; i < files->count; i++)
		if (file_same(files->items[i]->path, path))
			return files->items[i];
	file = code_file_open(path);
	return file ? LIST_ADD(*files, file) : NULL;
}

void code_files_release(struct code_files *files)
{
	for (size_t i = 0; i < files->count; i++)
		code_file_close(files->items[i]);
	free(files->items);
}

const char *code_file_loader(const struct code_file *file)
{
	struct span path = binary_bytes(file->binary, ".interp");

	return span_has(path, '\0') ? path.ptr : NULL;
}

bool code_file_is_glibc(const struct code_file *file)
{
	struct span name = span_of(file->name);

	if (span_starts(name, "libc.so") || span_starts(name, "libc-") || span_starts(name, "ld-"))
		return code_file_mentions(file, "_rtld_global");
	return code_file_mentions(file, "_int_malloc");
}

bool code_file_is_go(const struct code_file *file)
{
	return binary_bytes(file->binary, ".go.buildinfo").len ||
	       binary_bytes(file->binary, ".gopclntab").len;
}

/* The JVM, or its launcher. */
bool code_file_is_jvm(const struct code_file *file)
{
	return code_file_mentions(file, "JLI_Launch") ||
	       code_file_mentions(file, "JNI_CreateJavaVM");
}

bool code_file_is_v8(const struct code_file *file)
{
	return code_file_mentions(file, "_ZN2v87Isolate10GetCurrentEv");
}

bool code_file_is_dotnet(const struct code_file *file)
{
	return code_file_mentions(file, "coreclr_initialize");
}

bool code_file_has_jit(const struct code_file *file)
{
	return code_file_is_jvm(file) || code_file_is_v8(file) || code_file_is_dotnet(file);
}

bool code_file_may_throw(const struct code_file *file)
{
	/* Stripped and static, a program has no symbol left to tell by. glibc's tables serve only
	 * the cancelling of threads. */
	return code_file_mentions(file, "__cxa_throw") ||
	       code_file_mentions(file, "_Unwind_RaiseException") ||
	       (binary_bytes(file->binary, ".gcc_except_table").len && !code_file_is_glibc(file));
}

static size_t count_matches(struct span text, const char *bytes)
{
	size_t count = 0;

	for (size_t at; (at = span_search(text, bytes)) < text.len; count++)
		text = span_from(text, at + 1);
	return count;
}

bool code_file_lacks_frame_pointers(const struct code_file *file)
{
	/* The start-up code and the PLT account for three unwind entries and one frame. */
	enum { TABLE_HEADER = 12, TABLE_ENTRY = 8, START_ENTRIES = 3, START_FRAMES = 1 };
	const char *mov_rsp_to_rbp = "\x48\x89\xe5";
	struct span table = binary_bytes(file->binary, ".eh_frame_hdr");
	size_t functions, frames;

	if (file->binary->machine != EM_X86_64 ||
	    table.len <= TABLE_HEADER + START_ENTRIES * TABLE_ENTRY)
		return false;
	functions = (table.len - TABLE_HEADER) / TABLE_ENTRY - START_ENTRIES;
	frames = count_matches(binary_bytes(file->binary, ".text"), mov_rsp_to_rbp);
	return frames <= START_FRAMES + functions / 5;
}
