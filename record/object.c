#include "record/object.h"

#include <unistd.h>

#include "common/model/shaping/demangle.h"
#include "common/symbols/elf/binary.h"
#include "common/symbols/files.h"
#include "record/file.h"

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

static void read_name(struct object *object)
{
	char link[PATH_MAX];
	ssize_t length = readlink(PATH_OF("/proc/self/fd/%d", object->fd), link, sizeof(link));
	struct span path = { link, length > 0 ? (size_t)length : 0 };

	object->deleted = span_strip_suffix(&path, " (deleted)");
	object->name = alloc_string(span_basename(path));
}

static struct object *object_open(const char *path)
{
	struct image *image = elfutils_load() ? image_open(path) : NULL;
	struct object *object;

	if (!image)
		return NULL;
	object = alloc_zeroed(1, sizeof(*object));
	*object = (struct object){ .fd = regular_file_open(path), .image = image };
	/* Resolving a link in /proc would lead out of the container that it points into. */
	if (!span_starts(span_of(path), "/proc/"))
		object->path = realpath(path, NULL);
	if (!object->path)
		object->path = alloc_string(span_of(path));
	read_name(object);
	return object;
}

static void object_close(struct object *object)
{
	image_close(object->image);
	file_close(&object->fd);
	free(object->path);
	free(object->name);
	free(object);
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
static bool mentions(const struct object *object, const char *name)
{
	for (struct symbol_cursor at = { .image = object->image }; next_symbol(&at);)
		if (span_is(at.name, name))
			return true;
	return false;
}

static bool to_function(const struct object *object, const GElf_Sym *symbol,
			struct function *function)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	*function = (struct function){ symbol->st_value, 0, type == STT_GNU_IFUNC };
	return symbol->st_shndx != SHN_UNDEF && (type == STT_FUNC || function->indirect) &&
	       image_offset_of(object->image, function->address, &function->offset);
}

bool object_defines(const struct object *object, const char *symbol, struct function *function)
{
	for (struct symbol_cursor at = { .image = object->image }; next_symbol(&at);)
		if (span_is(at.name, symbol) && to_function(object, &at.symbol, function))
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

static struct function *search(const struct object *object, const struct image *symbols,
			       const char *name, size_t *count)
{
	struct function *found = NULL, function;
	size_t capacity = 0;

	for (struct symbol_cursor at = { .image = symbols }; next_symbol(&at);) {
		if (stands_for(at.name, name) && to_function(object, &at.symbol, &function)) {
			ARRAY_RESERVE(found, capacity, *count + 1);
			found[(*count)++] = function;
		}
	}
	return found;
}

static struct image *open_debug_file(const struct object *object)
{
	struct binary *binary = binary_open(&(struct binary_request){ .path = object->path });
	const char *path = binary_symbol_file(binary);
	struct image *image = path ? image_open(path) : NULL;

	binary_close(binary);
	return image;
}

struct function *object_functions(const struct object *object, const char *name, size_t *count)
{
	struct function *found;
	struct image *debug;

	*count = 0;
	found = search(object, object->image, name, count);
	if (found || !(debug = open_debug_file(object)))
		return found;
	found = search(object, debug, name, count);
	image_close(debug);
	return found;
}

static struct span bytes_of(const struct object *object, const char *section)
{
	return section_bytes(image_section(object->image, section));
}

static bool is_x86_64(const struct object *object)
{
	return object->image->machine == EM_X86_64;
}

#else

static struct object *object_open(const char *path)
{
	return NULL;
}

static void object_close(struct object *object)
{
}

static bool mentions(const struct object *object, const char *name)
{
	return false;
}

bool object_defines(const struct object *object, const char *symbol, struct function *function)
{
	return false;
}

struct function *object_functions(const struct object *object, const char *name, size_t *count)
{
	*count = 0;
	return NULL;
}

static struct span bytes_of(const struct object *object, const char *section)
{
	return SPAN("");
}

static bool is_x86_64(const struct object *object)
{
	return false;
}

#endif

struct object *objects_open(struct objects *objects, const char *path)
{
	struct object *object;

	for (size_t i = 0; i < objects->count; i++)
		if (file_same(objects->items[i]->path, path))
			return objects->items[i];
	object = object_open(path);
	if (object) {
		ARRAY_RESERVE(objects->items, objects->capacity, objects->count + 1);
		objects->items[objects->count++] = object;
	}
	return object;
}

void objects_release(struct objects *objects)
{
	for (size_t i = 0; i < objects->count; i++)
		object_close(objects->items[i]);
	free(objects->items);
}

const char *object_loader(const struct object *object)
{
	struct span path = bytes_of(object, ".interp");

	return span_has(path, '\0') ? path.ptr : NULL;
}

bool object_is_glibc(const struct object *object)
{
	struct span file = span_of(object->name);

	if (span_starts(file, "libc.so") || span_starts(file, "libc-") || span_starts(file, "ld-"))
		return mentions(object, "_rtld_global");
	return mentions(object, "_int_malloc");
}

bool object_is_go(const struct object *object)
{
	return bytes_of(object, ".go.buildinfo").len || bytes_of(object, ".gopclntab").len;
}

bool object_has_jit(const struct object *object)
{
	/* The launcher of the JVM, the JVM itself, V8 and .NET. */
	return mentions(object, "JLI_Launch") || mentions(object, "JNI_CreateJavaVM") ||
	       mentions(object, "_ZN2v87Isolate10GetCurrentEv") ||
	       mentions(object, "coreclr_initialize");
}

bool object_may_throw(const struct object *object)
{
	/* Stripped and static, a program has no symbol left to tell by. glibc's tables serve only
	 * the cancelling of threads. */
	return mentions(object, "__cxa_throw") || mentions(object, "_Unwind_RaiseException") ||
	       (bytes_of(object, ".gcc_except_table").len && !object_is_glibc(object));
}

static size_t count_matches(struct span text, const char *bytes)
{
	size_t count = 0;

	for (size_t at; (at = span_search(text, bytes)) < text.len; count++)
		text = span_from(text, at + 1);
	return count;
}

bool object_lacks_frame_pointers(const struct object *object)
{
	/* The start-up code and the PLT account for three unwind entries and one frame. */
	enum { TABLE_HEADER = 12, TABLE_ENTRY = 8, START_ENTRIES = 3, START_FRAMES = 1 };
	const char *mov_rsp_to_rbp = "\x48\x89\xe5";
	struct span table = bytes_of(object, ".eh_frame_hdr");
	size_t functions, frames;

	if (!is_x86_64(object) || table.len <= TABLE_HEADER + START_ENTRIES * TABLE_ENTRY)
		return false;
	functions = (table.len - TABLE_HEADER) / TABLE_ENTRY - START_ENTRIES;
	frames = count_matches(bytes_of(object, ".text"), mov_rsp_to_rbp);
	return frames <= START_FRAMES + functions / 5;
}
