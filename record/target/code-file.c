#include "record/target/code-file.h"

#include <unistd.h>

#include "common/model/shaping/demangle.h"
#include "common/symbols/elf/binary.h"
#include "common/symbols/files.h"
#include "record/system/file.h"

#ifdef HAVE_ELFUTILS
#include "common/symbols/elf/image.h"

/* Walks .symtab and .dynsym. */
struct symbol_cursor {
	const struct image *image;
	size_t tables; /* How many have been begun. */
	struct section table;
	int next;
	GElf_Sym symbol;
	struct span name; /* Without its version. */
};

static void read_name(struct code_file *file)
{
	char link[PATH_MAX];
	ssize_t length = readlink(PATH_OF("/proc/self/fd/%d", file->fd), link, sizeof(link));
	struct span path = { link, length > 0 ? (size_t)length : 0 };

	file->deleted = span_strip_suffix(&path, " (deleted)");
	file->name = alloc_string(span_basename(path));
}

static struct code_file *object_open(const char *path)
{
	struct image *image = elfutils_load() ? image_open(path) : NULL;
	struct code_file *file;

	if (!image)
		return NULL;
	file = alloc_zeroed(1, sizeof(*file));
	*file = (struct code_file){ .fd = regular_file_open(path), .image = image };
	/* Resolving a link in /proc would lead out of the container that it points into. */
	if (!span_starts(span_of(path), "/proc/"))
		file->path = realpath(path, NULL);
	if (!file->path)
		file->path = alloc_string(span_of(path));
	read_name(file);
	return file;
}

static void object_close(struct code_file *file)
{
	image_close(file->image);
	file_close(&file->fd);
	free(file->path);
	free(file->name);
	free(file);
}

static bool next_symbol(struct symbol_cursor *at)
{
	static const char *const tables[] = { ".symtab", ".dynsym" };

	while (!at->table.handle ||
	       !libelf.gelf_getsym(section_data(at->table), at->next++, &at->symbol)) {
		if (at->tables == COUNT_OF(tables))
			return false;
		at->table = image_section(at->image, tables[at->tables++]);
		at->next = 0;
	}
	at->name = span_of(image_string(at->image, at->table.header.sh_link, at->symbol.st_name));
	at->name = span_before(at->name, span_find(at->name, '@'));
	return true;
}

/* Defined or only used. */
static bool mentions(const struct code_file *file, const char *name)
{
	for (struct symbol_cursor at = { .image = file->image }; next_symbol(&at);)
		if (span_is(at.name, name))
			return true;
	return false;
}

static bool to_function(const struct code_file *file, const GElf_Sym *symbol,
			struct function_entry *function)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	*function = (struct function_entry){ symbol->st_value, 0, type == STT_GNU_IFUNC };
	return symbol->st_shndx != SHN_UNDEF && (type == STT_FUNC || function->indirect) &&
	       image_offset_of(file->image, function->address, &function->offset);
}

bool code_file_defines(const struct code_file *file, const char *symbol,
		       struct function_entry *function)
{
	for (struct symbol_cursor at = { .image = file->image }; next_symbol(&at);)
		if (span_is(at.name, symbol) && to_function(file, &at.symbol, function))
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

static struct function_entry *search(const struct code_file *file, const struct image *symbols,
				     const char *name, size_t *count)
{
	struct function_entry *found = NULL, function;
	size_t capacity = 0;

	for (struct symbol_cursor at = { .image = symbols }; next_symbol(&at);) {
		if (stands_for(at.name, name) && to_function(file, &at.symbol, &function)) {
			ARRAY_RESERVE(found, capacity, *count + 1);
			found[(*count)++] = function;
		}
	}
	return found;
}

static struct image *open_debug_file(const struct code_file *file)
{
	struct binary *binary = binary_open(&(struct binary_request){ .path = file->path });
	const char *path = binary_symbol_file(binary);
	struct image *image = path ? image_open(path) : NULL;

	binary_close(binary);
	return image;
}

struct function_entry *code_file_functions(const struct code_file *file, const char *name,
					   size_t *count)
{
	struct function_entry *found;
	struct image *debug;

	*count = 0;
	found = search(file, file->image, name, count);
	if (found || !(debug = open_debug_file(file)))
		return found;
	found = search(file, debug, name, count);
	image_close(debug);
	return found;
}

static struct span bytes_of(const struct code_file *file, const char *section)
{
	return section_bytes(image_section(file->image, section));
}

static bool is_x86_64(const struct code_file *file)
{
	return file->image->machine == EM_X86_64;
}

#else

static struct code_file *object_open(const char *path)
{
	return NULL;
}

static void object_close(struct code_file *file)
{
}

static bool mentions(const struct code_file *file, const char *name)
{
	return false;
}

bool code_file_defines(const struct code_file *file, const char *symbol,
		       struct function_entry *function)
{
	return false;
}

struct function_entry *code_file_functions(const struct code_file *file, const char *name,
					   size_t *count)
{
	*count = 0;
	return NULL;
}

static struct span bytes_of(const struct code_file *file, const char *section)
{
	return SPAN("");
}

static bool is_x86_64(const struct code_file *file)
{
	return false;
}

#endif

struct code_file *code_files_open(struct code_files *files, const char *path)
{
	struct code_file *file;

	for (size_t i = 0; i < files->count; i++)
		if (file_same(files->items[i]->path, path))
			return files->items[i];
	file = object_open(path);
	if (file) {
		ARRAY_RESERVE(files->items, files->capacity, files->count + 1);
		files->items[files->count++] = file;
	}
	return file;
}

void code_files_release(struct code_files *files)
{
	for (size_t i = 0; i < files->count; i++)
		object_close(files->items[i]);
	free(files->items);
}

const char *code_file_loader(const struct code_file *file)
{
	struct span path = bytes_of(file, ".interp");

	return span_has(path, '\0') ? path.ptr : NULL;
}

bool code_file_is_glibc(const struct code_file *file)
{
	struct span name = span_of(file->name);

	if (span_starts(name, "libc.so") || span_starts(name, "libc-") || span_starts(name, "ld-"))
		return mentions(file, "_rtld_global");
	return mentions(file, "_int_malloc");
}

bool code_file_is_go(const struct code_file *file)
{
	return bytes_of(file, ".go.buildinfo").len || bytes_of(file, ".gopclntab").len;
}

bool code_file_has_jit(const struct code_file *file)
{
	/* The launcher of the JVM, the JVM itself, V8 and .NET. */
	return mentions(file, "JLI_Launch") || mentions(file, "JNI_CreateJavaVM") ||
	       mentions(file, "_ZN2v87Isolate10GetCurrentEv") ||
	       mentions(file, "coreclr_initialize");
}

bool code_file_may_throw(const struct code_file *file)
{
	/* Stripped and static, a program has no symbol left to tell by. glibc's tables serve only
	 * the cancelling of threads. */
	return mentions(file, "__cxa_throw") || mentions(file, "_Unwind_RaiseException") ||
	       (bytes_of(file, ".gcc_except_table").len && !code_file_is_glibc(file));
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
	struct span table = bytes_of(file, ".eh_frame_hdr");
	size_t functions, frames;

	if (!is_x86_64(file) || table.len <= TABLE_HEADER + START_ENTRIES * TABLE_ENTRY)
		return false;
	functions = (table.len - TABLE_HEADER) / TABLE_ENTRY - START_ENTRIES;
	frames = count_matches(bytes_of(file, ".text"), mov_rsp_to_rbp);
	return frames <= START_FRAMES + functions / 5;
}
