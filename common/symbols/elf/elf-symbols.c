/* elf-symbols.c - reads a binary's symbol tables, whose strings it goes on using. */
#include "common/symbols/elf/parts.h"

static const char *const tables[] = { ".symtab", ".dynsym" };

static bool is_arm(const struct image *image)
{
	return image->machine == EM_ARM || image->machine == EM_AARCH64;
}

/* Hand-written assembly often leaves its functions without a type. */
static bool is_useful_label(const struct image *image, const GElf_Sym *entry,
			    struct section section)
{
	int visibility = GELF_ST_VISIBILITY(entry->st_other);
	const char *name = image_string(image, image->section_names, section.header.sh_name);

	return visibility != STV_HIDDEN && visibility != STV_INTERNAL &&
	       (strstr(name, "text") || strstr(name, "data"));
}

static bool is_wanted(const struct image *image, const GElf_Sym *entry, struct section section)
{
	if (!entry->st_name || !(section.header.sh_flags & SHF_ALLOC))
		return false;
	switch (GELF_ST_TYPE(entry->st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
	case STT_OBJECT:
		return true;
	case STT_NOTYPE:
		return is_useful_label(image, entry, section);
	default:
		return false;
	}
}

static uint64_t start_of(const struct image *code, const GElf_Sym *entry, struct section section)
{
	uint64_t address = entry->st_value, offset;

	if (!code)
		return address;
	if (code->machine == EM_ARM && GELF_ST_TYPE(entry->st_info) == STT_FUNC)
		address &= ~(uint64_t)1; /* The bit that marks Thumb code. */
	if (image_offset_of(code, address, &offset))
		return offset;
	if (section.header.sh_type == SHT_NOBITS)
		section = image_section_at(code, entry->st_shndx);
	return address - section.header.sh_addr + section.header.sh_offset;
}

static enum symbol_binding binding_of(const GElf_Sym *entry)
{
	int binding = GELF_ST_BIND(entry->st_info);

	return binding == STB_GLOBAL ? SYMBOL_GLOBAL :
	       binding == STB_WEAK   ? SYMBOL_WEAK :
				       SYMBOL_LOCAL;
}

/* Adds the symbols of `names` by their offsets in the file `code`, which may be another copy of
 * the same build. With no `code` they go by address and stay mangled, as a kernel's do. */
static void load_section(struct symtab *table, const struct image *names, const struct image *code,
			 struct section symbols)
{
	Elf_Data *data = section_data(symbols);
	GElf_Sym entry;

	if (!data)
		return;
	for (int i = 0; libelf.gelf_getsym(data, i, &entry); i++) {
		struct section section = image_section_at(names, entry.st_shndx);

		if (!is_wanted(names, &entry, section))
			continue;

		const char *name = image_string(names, symbols.header.sh_link, entry.st_name);

		if (is_arm(names) && name[0] == '$') /* Marks the start of code or data. */
			continue;

		struct symbol *symbol = symtab_add(table, start_of(code, &entry, section),
						   entry.st_size, name);

		symbol->binding = binding_of(&entry);
		symbol->mangled = code != NULL;
	}
	symtab_settle(table);
}

struct symtab *binary_symbols(struct binary *binary)
{
	struct binary_parts *parts = binary->parts;
	const struct image *names = parts->images[NAMES];
	const struct image *code = parts->kernel ? NULL : parts->images[CODE];

	if (parts->symbols_loaded || !(parts->kernel ? names : code))
		return &binary->symbols;
	parts->symbols_loaded = true;
	for (size_t i = 0; i < COUNT_OF(tables); i++)
		load_section(&binary->symbols, names, code, image_section(names, tables[i]));
	if (parts->mini)
		load_section(&binary->symbols, parts->mini, code,
			     image_section(parts->mini, ".symtab"));
	if (binary->named_by_go)
		go_table_add_symbols(parts->go, &binary->symbols);
	if (code && binary->symbols.entries.count > 0)
		(parts->old_plt ? plt_add_old_symbols : plt_add_symbols)(&binary->symbols, code);
	symtab_sort(&binary->symbols);
	return &binary->symbols;
}

bool binary_next_symbol(const struct binary *binary, struct raw_symbol *symbol)
{
	const struct image *names = binary->parts->images[NAMES];
	GElf_Sym entry;

	for (; names && symbol->table < COUNT_OF(tables); symbol->table++, symbol->next = 0) {
		struct section table = symbol->next ? image_section_at(names, symbol->section) :
						      image_section(names, tables[symbol->table]);

		if (!libelf.gelf_getsym(section_data(table), (int)symbol->next++, &entry))
			continue;

		struct span name =
			span_of(image_string(names, table.header.sh_link, entry.st_name));

		symbol->section = libelf.elf_ndxscn(table.handle);
		symbol->name = span_before(name, span_find(name, '@'));
		symbol->address = entry.st_value;
		symbol->defined = entry.st_shndx != SHN_UNDEF;
		symbol->indirect = GELF_ST_TYPE(entry.st_info) == STT_GNU_IFUNC;
		symbol->function = GELF_ST_TYPE(entry.st_info) == STT_FUNC || symbol->indirect;
		return true;
	}
	return false;
}
