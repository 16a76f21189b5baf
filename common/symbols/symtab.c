#include "common/symbols/symtab.h"

#include <limits.h>
#include <sys/param.h>

#include "common/symbols/languages.h"

#define PAGE 4096
#define PLT_NAME_MAX 1023 /* perf cuts them there. */

struct symbol *symtab_add(struct symtab *table, uint64_t start, uint64_t size, const char *name)
{
	struct symbol *symbol = arena_alloc(&table->memory, sizeof(*symbol));

	*symbol = (struct symbol){
		.range = { .start = start, .end = start + size },
		.name = name,
		.first_alias = name,
		.binding = SYMBOL_GLOBAL,
	};
	LIST_ADD(table->entries, (struct symtab_entry){ .start = start, .symbol = symbol });
	LIST_ADD(table->changes, symbol);
	return symbol;
}

const char *symtab_keep(struct symtab *table, struct span name)
{
	char *copy = arena_alloc(&table->memory, name.len + 1);

	memcpy(copy, name.ptr, name.len);
	copy[name.len] = '\0';
	return copy;
}

/* Done late, since a profile meets few of a large program's symbols. */
static void finish_name(struct symtab *table, struct symbol *symbol)
{
	struct buffer *name = &table->scratch;

	if (!symbol->mangled)
		return;
	symbol->mangled = false;
	name->len = 0;
	languages_add_name(name, symbol->name);
	if (symbol->plt) {
		buffer_add_string(name, "@plt");
		if (name->len > PLT_NAME_MAX)
			name->len = PLT_NAME_MAX;
	}
	symbol->name = symtab_keep(table, buffer_span(name));
}

static bool has_size(const struct symbol *symbol)
{
	return symbol->range.end != symbol->range.start;
}

static bool later_is_better(struct symtab *table, struct symbol *earlier, struct symbol *later)
{
	if (has_size(earlier) != has_size(later))
		return has_size(later);
	if (earlier->binding != later->binding)
		return later->binding > earlier->binding;
	if (strcmp(earlier->name, later->name) == 0)
		return false;
	finish_name(table, earlier);
	finish_name(table, later);

	const char *a = earlier->name, *b = later->name;

	if (strspn(a, "_") != strspn(b, "_"))
		return strspn(b, "_") < strspn(a, "_");
	if (strlen(a) != strlen(b))
		return strlen(b) > strlen(a);
	return span_starts(span_of(a), "SyS") || span_starts(span_of(a), "compat_SyS");
}

/* A radix sort, which keeps equals in order and takes a fifth of qsort()'s time. */
static void sort_entries(struct symtab *table)
{
	struct symtab_entry *entries = table->entries.items;
	size_t count = table->entries.count;
	struct symtab_entry *spare = alloc_resize(NULL, count, sizeof(*spare));
	uint64_t varying = 0;

	for (size_t i = 0; i < count; i++)
		varying |= entries[i].start ^ entries[0].start;
	for (unsigned shift = 0; shift < 64 && varying >> shift; shift += CHAR_BIT) {
		struct symtab_entry *from = entries;
		size_t places[1 + UCHAR_MAX + 1] = { 0 };

		for (size_t i = 0; i < count; i++)
			places[1 + (uint8_t)(from[i].start >> shift)]++;
		for (size_t digit = 0; digit < UCHAR_MAX; digit++)
			places[digit + 1] += places[digit];
		for (size_t i = 0; i < count; i++)
			spare[places[(uint8_t)(from[i].start >> shift)]++] = from[i];
		entries = spare;
		spare = from;
	}
	free(spare);
	table->entries.items = entries;
	table->entries.capacity = count;
}

static uint64_t part_of(const struct symtab *table, uint64_t address)
{
	return (address - table->entries.items[0].start) >> table->part_bits;
}

static void index_entries(struct symtab *table)
{
	struct symtab_entry *entries = table->entries.items;
	size_t count = table->sorted = table->entries.count;
	uint64_t reach = 0;

	if (count == 0)
		return;
	for (size_t i = 0; i < count; i++) {
		uint64_t start = entries[i].start, end = entries[i].symbol->range.end;

		/* An empty range holds its start. */
		entries[i].reach = reach = MAX(reach, end > start ? end - 1 : start);
	}
	for (table->part_bits = 0; part_of(table, entries[count - 1].start) > count;)
		table->part_bits++;
	table->parts = alloc_resize(table->parts, count + 2, sizeof(*table->parts));
	for (size_t part = 0, at = 0; part < count + 2; part++) {
		while (at + 1 < count && part_of(table, entries[at + 1].start) < part)
			at++;
		table->parts[part] = (uint32_t)at;
	}
}

void symtab_sort(struct symtab *table)
{
	if (table->sorted < table->entries.count)
		sort_entries(table);
	index_entries(table);
}

void symtab_settle(struct symtab *table)
{
	sort_entries(table);

	struct symtab_entry *entries = table->entries.items;
	size_t count = table->entries.count, kept = 0;

	for (size_t i = 0; i < count; i++) {
		struct symbol *symbol = entries[i].symbol;

		if (!has_size(symbol))
			symbol->range.end =
				i + 1 < count ? entries[i + 1].start :
						(entries[i].start + PAGE - 1) / PAGE * PAGE + PAGE;
		if (kept == 0 || entries[kept - 1].start != entries[i].start) {
			entries[kept++] = entries[i];
			continue;
		}

		struct symbol **best = &entries[kept - 1].symbol, *loser = symbol;

		if (later_is_better(table, *best, symbol)) {
			symbol->first_alias = (*best)->first_alias;
			loser = *best;
			*best = symbol;
		}
		LIST_ADD(table->changes, loser);
	}
	table->entries.count = kept;
	index_entries(table);
}

/* The last entry that starts at or before the address, or NULL. */
static inline const struct symtab_entry *entry_before(const struct symtab *table, uint64_t address)
{
	const struct symtab_entry *entries = table->entries.items;

	if (table->sorted == 0 || address < entries[0].start)
		return NULL;

	const uint32_t *part = &table->parts[MIN(part_of(table, address), table->sorted)];
	size_t low = part[0], high = part[1];

	while (low < high) {
		size_t middle = (low + high + 1) / 2;

		if (entries[middle].start <= address)
			low = middle;
		else
			high = middle - 1;
	}
	return &entries[low];
}

/* Whether a symbol before the entry holds the address. */
static bool is_overlapped(const struct symtab *table, const struct symtab_entry *entry,
			  uint64_t address)
{
	return entry > table->entries.items && address <= entry[-1].reach;
}

struct symtab_group symtab_group_of(const struct symtab *table, uint64_t address)
{
	const struct symtab_entry *entry = entry_before(table, address);

	if (!entry || (address > entry->reach && table->entries.items[0].start > 0))
		return (struct symtab_group){ table->entries.count, 0 };
	if (address > entry->reach || is_overlapped(table, entry, entry->start))
		return (struct symtab_group){ SYMTAB_NO_GROUP, address };
	return (struct symtab_group){ (size_t)(entry - table->entries.items), entry->start };
}

static struct symbol *ask_tree(struct symtab *table, uint64_t address)
{
	for (size_t i = 0; i < table->changes.count; i++) {
		struct symbol *symbol = table->changes.items[i];

		(symbol->in_tree ? rbtree_remove : rbtree_insert)(&table->tree, &symbol->range);
		symbol->in_tree = !symbol->in_tree;
	}
	table->changes.count = 0;
	return (struct symbol *)rbtree_find(&table->tree, address);
}

struct symbol *symtab_find(struct symtab *table, uint64_t address)
{
	const struct symtab_entry *entry = entry_before(table, address);
	struct symbol *symbol = NULL;

	if (table->sorted < table->entries.count || (entry && is_overlapped(table, entry, address)))
		symbol = ask_tree(table, address);
	else if (entry && (address == entry->start || address < entry->symbol->range.end))
		symbol = entry->symbol;
	if (symbol)
		finish_name(table, symbol);
	return symbol;
}

void symtab_release(struct symtab *table)
{
	free(table->entries.items);
	free(table->parts);
	free(table->changes.items);
	arena_release(&table->memory);
	buffer_release(&table->scratch);
	*table = (struct symtab){ 0 };
}
