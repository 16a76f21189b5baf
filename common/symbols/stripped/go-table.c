/* The layouts are those of pcHeader, moduledata, _func and inlinedCall in Go's runtime. A place in
 * the code, called a pc there, is counted here from the start of Go's text. */
#include "common/symbols/stripped/go-table.h"

#include "common/io/cursor.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
#define INLINE_DEPTH_MAX 256
#define TREES_TRIED 8
#define FLAGS_OF_ODD_STACKS 3 /* The function is a root, or switches stacks. */

/* Among a function's tables by pc, and among its other data. */
enum { TABLE_OF_INLINED = 2, DATA_OF_INLINED = 3 };

/* Words of the moduledata. Where the base of the functions' data lies depends on the version. */
enum { MODULE_NAMES = 1, MODULE_TEXT = 22, MODULE_DATA_FIRST = 38, MODULE_WORDS = 48 };

struct table_header {
	uint32_t magic;
	uint8_t zeros[2], instruction_size, pointer_size;
	uint64_t functions, files, unused;
	uint64_t names_at, units_at, files_at, values_at, functions_at;
};

struct go_table {
	struct table_header header;
	struct span names, units, files, values, functions;
	struct span data; /* Empty if it was not found; nothing is then known to be inlined. */
	uint64_t text; /* Its offset in the file. */
	struct arena memory;
};

struct function {
	uint32_t start, end; /* pcs. */
	uint32_t name, stack, files, lines, unit; /* The middle three are tables by pc. */
	uint8_t flags;
	uint32_t inlined, tree; /* Its table of inlined calls by pc, or 0; and those calls. */
};

struct inlined_call {
	const char *name; /* NULL for what is no call. */
	uint32_t caller_pc; /* From the start of the function. */
};

struct go_scope {
	struct scope scope;
	uint32_t caller_pc;
};

/* All that lies from there on; empty for a place past the end. */
static struct span tail_of(struct span bytes, uint64_t start)
{
	return span_from(bytes, start < bytes.len ? start : bytes.len);
}

static uint32_t u32_at(struct span bytes, uint64_t at)
{
	struct cursor cursor = cursor_over(tail_of(bytes, at));

	return take_u32(&cursor);
}

/* NULL unless a whole string starts there. */
static const char *string_at(struct span strings, uint32_t at)
{
	struct span rest = tail_of(strings, at);

	return span_has(rest, '\0') && (at == 0 || rest.ptr[-1] == '\0') ? rest.ptr : NULL;
}

static struct function function_of(const struct go_table *table, uint64_t index)
{
	struct cursor cursor =
		cursor_over(tail_of(table->functions, u32_at(table->functions, 8 * index + 4)));
	struct {
		uint32_t entry, name, arguments, deferred, stack, files, lines, tables, unit;
	} fixed;

	take_into(&cursor, &fixed, sizeof(fixed));
	take_bytes(&cursor, table->header.magic == MAGIC_1_20 ? 4 : 0); /* Its first line. */

	uint32_t last = take_u32(&cursor), data_count = last >> 24;
	struct span tables = take_array(&cursor, fixed.tables, 4),
		    data = take_array(&cursor, data_count, 4);
	uint32_t tree = data_count > DATA_OF_INLINED ? u32_at(data, 4ULL * DATA_OF_INLINED) :
						       UINT32_MAX;

	return (struct function){
		.start = u32_at(table->functions, 8 * index),
		.end = u32_at(table->functions, 8 * index + 8),
		.name = fixed.name,
		.stack = fixed.stack,
		.files = fixed.files,
		.lines = fixed.lines,
		.unit = fixed.unit,
		.flags = (uint8_t)(last >> 8),
		.inlined = tree == UINT32_MAX ? 0 : u32_at(tables, 4ULL * TABLE_OF_INLINED),
		.tree = tree,
	};
}

static bool find_function(const struct go_table *table, uint64_t pc, struct function *function)
{
	uint64_t low = 0, high = table->header.functions;

	while (high - low > 1) {
		uint64_t middle = low + (high - low) / 2;

		if (u32_at(table->functions, 8 * middle) <= pc)
			low = middle;
		else
			high = middle;
	}
	*function = function_of(table, low);
	return pc >= function->start && pc < function->end;
}

/* A table by pc is pairs of a change to the value and the instructions for which that holds.
 * Returns -1 where it has none. */
static int32_t value_at(const struct go_table *table, uint32_t start, uint64_t pc_in_function)
{
	struct cursor cursor = cursor_over(tail_of(table->values, start));
	uint32_t value = UINT32_MAX;

	for (uint64_t end = 0; start && !cursor.overrun;) {
		uint32_t change = (uint32_t)take_varint(&cursor);

		if (change == 0 && end > 0)
			break;
		value += change & 1 ? ~(change >> 1) : change >> 1;
		end += take_varint(&cursor) * table->header.instruction_size;
		if (pc_in_function < end)
			return (int32_t)value;
	}
	return -1;
}

static struct inlined_call call_of(const struct go_table *table, const struct function *function,
				   int32_t index)
{
	bool old = table->header.magic == MAGIC_1_18;
	uint64_t at = function->tree + (uint64_t)index * (old ? 20 : 16) + (old ? 12 : 4);
	struct inlined_call call = { string_at(table->names, u32_at(table->data, at)),
				     u32_at(table->data, at + 4) };
	bool sound = index >= 0 && at + 8 <= table->data.len &&
		     call.caller_pc < function->end - function->start;

	return sound ? call : (struct inlined_call){ 0 };
}

/* Whether the first few functions with inlined calls find them in table->data. */
static bool has_sound_data(const struct go_table *table)
{
	size_t tried = 0;

	for (uint64_t i = 0; i < table->header.functions && tried < TREES_TRIED; i++) {
		struct function function = function_of(table, i);
		struct inlined_call call = call_of(table, &function, 0);

		if (function.inlined && (!call.name || call.name == table->names.ptr))
			return false;
		tried += function.inlined != 0;
	}
	return true;
}

static struct span bytes_at(const struct binary *binary, uint64_t address)
{
	uint64_t offset = UINT64_MAX;

	binary_offset_of(binary, address, &offset);
	return tail_of(binary_bytes(binary, NULL), offset);
}

/* Fails unless the words are a moduledata. */
static bool read_module(struct go_table *table, const struct binary *binary, const uint64_t *words)
{
	struct span bytes = bytes_at(binary, words[0]);
	struct cursor cursor = cursor_over(bytes);
	struct table_header *header = &table->header;

	take_into(&cursor, header, sizeof(*header));
	if ((header->magic != MAGIC_1_18 && header->magic != MAGIC_1_20) ||
	    header->pointer_size != sizeof(*words) ||
	    words[MODULE_NAMES] != words[0] + header->names_at ||
	    !binary_offset_of(binary, words[MODULE_TEXT], &table->text))
		return false;
	table->names = tail_of(bytes, header->names_at);
	table->units = tail_of(bytes, header->units_at);
	table->files = tail_of(bytes, header->files_at);
	table->values = tail_of(bytes, header->values_at);
	table->functions = tail_of(bytes, header->functions_at);
	if (header->functions >= table->functions.len / 8)
		return false;
	for (size_t i = MODULE_DATA_FIRST; i < MODULE_WORDS; i++) {
		table->data = bytes_at(binary, words[i]);
		if (has_sound_data(table))
			return true;
	}
	table->data.len = 0;
	return true;
}

/* The table has no section of its own after some linkers, but the moduledata points to it. */
struct go_table *go_table_open(const struct binary *binary)
{
	static const char *const sections[] = { ".go.module", ".noptrdata" };
	struct go_table table = { 0 };
	uint64_t words[MODULE_WORDS];

	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		struct span rest = binary_bytes(binary, sections[i]);

		for (; rest.len >= sizeof(words); rest = span_from(rest, sizeof(*words))) {
			memcpy(words, rest.ptr, sizeof(words));
			if (read_module(&table, binary, words))
				return memcpy(alloc_zeroed(1, sizeof(table)), &table,
					      sizeof(table));
		}
	}
	return NULL;
}

void go_table_close(struct go_table *table)
{
	if (table)
		arena_release(&table->memory);
	free(table);
}

void go_table_add_symbols(const struct go_table *table, struct symtab *symbols)
{
	for (uint64_t i = 0; i < table->header.functions; i++) {
		struct function function = function_of(table, i);
		const char *name = string_at(table->names, function.name);

		if (name && function.start < function.end)
			symtab_add(symbols, table->text + function.start,
				   function.end - function.start, name)
				->from_go_table = true;
	}
}

bool go_table_has_no_frame(const struct go_table *table, uint64_t offset)
{
	struct function function;

	return find_function(table, offset - table->text, &function) &&
	       !(function.flags & FLAGS_OF_ODD_STACKS) &&
	       value_at(table, function.stack, offset - table->text - function.start) == 0;
}

struct scope *go_table_scope(struct go_table *table, uint64_t offset)
{
	struct scope *innermost = NULL, **link = &innermost;
	struct function function;

	if (!find_function(table, offset - table->text, &function) ||
	    !string_at(table->names, function.name))
		return NULL;

	struct inlined_call call = { .caller_pc = (uint32_t)(offset - table->text) -
						  function.start };

	for (size_t depth = 0; depth == 0 || call.name; depth++) {
		struct go_scope *scope = arena_alloc(&table->memory, sizeof(*scope));

		call = call_of(table, &function,
			       depth < INLINE_DEPTH_MAX ?
				       value_at(table, function.inlined, call.caller_pc) :
				       -1);
		*scope = (struct go_scope){ .caller_pc = call.caller_pc };
		scope->scope.name = call.name ? call.name : string_at(table->names, function.name);
		*link = &scope->scope;
		link = &scope->scope.caller;
	}
	return innermost;
}

struct source_line go_table_line(const struct go_table *table, uint64_t offset,
				 const struct scope *callee)
{
	struct function function;

	if (!find_function(table, offset - table->text, &function) || (callee && !callee->caller))
		return (struct source_line){ 0 };

	uint64_t pc = callee ? ((const struct go_scope *)callee)->caller_pc :
			       offset - table->text - function.start;
	int32_t file = value_at(table, function.files, pc),
		line = value_at(table, function.lines, pc);

	if (file < 0 || line < 0)
		return (struct source_line){ 0 };
	return (struct source_line){
		string_at(table->files,
			  u32_at(table->units, 4 * ((uint64_t)function.unit + (uint64_t)file))),
		(unsigned)line
	};
}
