/* source.c - what the debug information says of an address: its scopes and their lines.
 *
 * libdw's own dwarf_getscopes() walks a whole unit for each address, and dwarf_addrdie() needs
 * .debug_aranges, which clang leaves out. So each unit is indexed here, when first asked for. */
#include "common/symbols/elf/parts.h"

struct range {
	uint64_t start, end;
	uint64_t reach; /* The highest end up to here, once sorted. */
	size_t order;
	void *owner;
};

struct ranges {
	struct range *items;
	size_t count, capacity;
};

struct unit {
	Dwarf_Die die;
	struct ranges scopes;
	bool indexed;
};

struct described_scope {
	struct scope scope;
	Dwarf_Die die;
};

struct source {
	struct ranges units;
	struct arena memory;
};

static void ranges_add(struct ranges *ranges, Dwarf_Die *die, void *owner)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = libdw.dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		/* The linker leaves the code that it discards at address 0. */
		if (start == 0 || start >= end)
			continue;

		struct range range = { start, end, .order = ranges->count, .owner = owner };

		LIST_ADD(*ranges, range);
	}
}

/* Puts a range after every range that holds it. */
static int compare_ranges(const void *left, const void *right)
{
	const struct range *a = left, *b = right;
	int order = ORDER(a->start, b->start);

	order = order ? order : ORDER(b->end, a->end);
	return order ? order : ORDER(a->order, b->order);
}

static void ranges_sort(struct ranges *ranges)
{
	uint64_t reach = 0;

	LIST_SORT(*ranges, compare_ranges);
	for (size_t i = 0; i < ranges->count; i++) {
		if (ranges->items[i].end > reach)
			reach = ranges->items[i].end;
		ranges->items[i].reach = reach;
	}
}

/* The owner of the innermost range that holds the address, or NULL. */
static void *ranges_find(const struct ranges *ranges, uint64_t address)
{
	size_t low = 0, high = ranges->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (ranges->items[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	while (low-- > 0 && ranges->items[low].reach > address)
		if (ranges->items[low].end > address)
			return ranges->items[low].owner;
	return NULL;
}

static struct source *source_open(struct binary_parts *parts)
{
	struct source *source = alloc_zeroed(1, sizeof(*source));
	Dwarf *dwarf = parts_dwarf(parts);
	Dwarf_Die die;

	for (Dwarf_CU *cu = NULL;
	     dwarf && libdw.dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &die, NULL) == 0;) {
		struct unit *unit = arena_alloc(&source->memory, sizeof(*unit));

		*unit = (struct unit){ .die = die };
		ranges_add(&source->units, &unit->die, unit);
	}
	/* Of the units that claim one copy of a template, the linker kept the first one's code. */
	for (size_t i = 0; i < source->units.count; i++)
		source->units.items[i].order = source->units.count - i;
	ranges_sort(&source->units);
	return source;
}

void source_close(struct source *source)
{
	if (!source)
		return;
	for (size_t i = 0; i < source->units.count; i++) {
		struct unit *unit = source->units.items[i].owner;

		free(unit->scopes.items);
		unit->scopes.items = NULL;
	}
	free(source->units.items);
	arena_release(&source->memory);
	free(source);
}

/* Returns the scope that the entry's children lie in. */
static struct scope *index_entry(struct source *source, struct unit *unit, Dwarf_Die *die,
				 struct scope *outer)
{
	int tag = libdw.dwarf_tag(die);
	size_t first = unit->scopes.count;

	if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine)
		return outer;
	ranges_add(&unit->scopes, die, NULL);
	if (unit->scopes.count == first)
		return outer;

	struct described_scope *described = arena_alloc(&source->memory, sizeof(*described));
	struct scope *scope = &described->scope;

	*described = (struct described_scope){ .die = *die };
	scope->caller = tag == DW_TAG_inlined_subroutine ? outer : NULL;
	for (size_t i = first; i < unit->scopes.count; i++)
		unit->scopes.items[i].owner = scope;
	return scope;
}

static void index_unit(struct source *source, struct unit *unit)
{
	struct level {
		Dwarf_Die die;
		struct scope *outer;
	} *path = NULL, next = { unit->die, NULL };
	size_t depth = 0, capacity = 0;

	do {
		ARRAY_RESERVE(path, capacity, depth + 1);
		path[depth++] = next;
		next.outer = index_entry(source, unit, &next.die, next.outer);
		if (libdw.dwarf_child(&next.die, &next.die) == 0)
			continue;
		do
			next = path[--depth];
		while (depth > 0 && libdw.dwarf_siblingof(&next.die, &next.die) != 0);
	} while (depth > 0);
	free(path);
	ranges_sort(&unit->scopes);
	unit->indexed = true;
}

static Dwarf_Die *die_of(struct scope *scope)
{
	return &((struct described_scope *)scope)->die;
}

static const char *string_of(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;

	return libdw.dwarf_formstring(libdw.dwarf_attr_integrate(die, name, &attribute));
}

static bool is_mangling(int language)
{
	return language != DW_LANG_C89 && language != DW_LANG_C && language != DW_LANG_C99 &&
	       language != DW_LANG_C11 && language != DW_LANG_Mips_Assembler;
}

static void name_scope(struct scope *scope, struct unit *unit)
{
	scope->name = string_of(die_of(scope), DW_AT_linkage_name);
	if (!scope->name)
		scope->name = string_of(die_of(scope), DW_AT_MIPS_linkage_name);
	if (scope->name)
		return;
	scope->name = string_of(die_of(scope), DW_AT_name);
	scope->bare = !scope->name || is_mangling(libdw.dwarf_srclang(&unit->die));
	if (!scope->name)
		scope->name = "??";
}

/* Returns NULL where the debug information has none. */
static struct unit *unit_at(struct binary_parts *parts, uint64_t offset, uint64_t *address)
{
	if (!image_address_of(parts->images[CODE], offset, address))
		return NULL;
	if (!parts->source)
		parts->source = source_open(parts);
	return ranges_find(&parts->source->units, *address);
}

struct scope *binary_scope(struct binary *binary, uint64_t offset)
{
	if (binary->parts->go)
		return go_table_scope(binary->parts->go, offset);

	uint64_t address;
	struct unit *unit = unit_at(binary->parts, offset, &address);

	if (!unit)
		return NULL;
	if (!unit->indexed)
		index_unit(binary->parts->source, unit);

	struct scope *innermost = ranges_find(&unit->scopes, address);

	for (struct scope *scope = innermost; scope && !scope->name; scope = scope->caller)
		name_scope(scope, unit);
	return innermost;
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *value)
{
	Dwarf_Attribute attribute;

	return libdw.dwarf_formudata(libdw.dwarf_attr(die, name, &attribute), value) == 0;
}

static struct source_line call_line(struct unit *unit, Dwarf_Die *call)
{
	struct source_line line = { 0 };
	Dwarf_Files *files;
	Dwarf_Word value;

	if (number_of(call, DW_AT_call_line, &value))
		line.number = (unsigned)value;
	if (number_of(call, DW_AT_call_file, &value) &&
	    libdw.dwarf_getsrcfiles(&unit->die, &files, NULL) == 0)
		line.file = libdw.dwarf_filesrc(files, value, NULL, NULL);
	return line;
}

struct source_line binary_line(struct binary *binary, uint64_t offset, struct scope *callee)
{
	if (binary->parts->go)
		return go_table_line(binary->parts->go, offset, callee);

	uint64_t address;
	struct unit *unit = unit_at(binary->parts, offset, &address);

	if (unit && callee)
		return call_line(unit, die_of(callee));

	Dwarf_Line *line = unit ? libdw.dwarf_getsrc_die(&unit->die, address) : NULL;
	int number;

	if (!line || libdw.dwarf_lineno(line, &number) != 0)
		return (struct source_line){ 0 };
	return (struct source_line){ libdw.dwarf_linesrc(line, NULL, NULL), (unsigned)number };
}

static struct span keep_path(struct source_calls *calls, struct unit *unit, const char *file)
{
	const char *folder = unit && *file != '/' ? string_of(&unit->die, DW_AT_comp_dir) : NULL;
	struct buffer path = { 0 };

	if (folder && *folder == '/')
		buffer_printf(&path, "%s/", folder);
	buffer_add_string(&path, file);

	uint32_t id = intern_add(&calls->files, buffer_span(&path));

	buffer_release(&path);
	return calls->files.texts[id];
}

static void add_call(struct source_calls *calls, struct unit *unit, struct scope *scope,
		     struct source_line line)
{
	struct source_call call = { scope, .file = SPAN("") };
	const char *own_file = unit && scope ? libdw.dwarf_decl_file(die_of(scope)) : NULL;
	int first_line;

	if (line.file) {
		call.file = keep_path(calls, unit, line.file);
		call.line = line.number;
		/* A function may take in lines of another file, by #include or #line. */
		if (own_file && strcmp(own_file, line.file) == 0 &&
		    libdw.dwarf_decl_line(die_of(scope), &first_line) == 0)
			call.first_line = (unsigned)first_line;
	}
	LIST_ADD(*calls, call);
}

void binary_calls(struct binary *binary, uint64_t offset, struct source_calls *calls)
{
	uint64_t address;
	struct unit *unit = binary->parts->go ? NULL : unit_at(binary->parts, offset, &address);
	struct scope *scope = binary_scope(binary, offset);

	calls->count = 0;
	add_call(calls, unit, scope, binary_line(binary, offset, NULL));
	for (; scope && scope->caller; scope = scope->caller)
		add_call(calls, unit, scope->caller, binary_line(binary, offset, scope));
}
