#ifdef HAVE_ELFUTILS
#include "common/symbols/elf/elf-symbols.h"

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

void elf_symbols_load(struct symtab *table, const struct image *names, const struct image *code)
{
	load_section(table, names, code, image_section(names, ".symtab"));
	load_section(table, names, code, image_section(names, ".dynsym"));
}

bool elf_symbols_address_of(const struct image *image, const char *name, uint64_t *address)
{
	struct section symbols = image_section(image,
					       image_has(image, ".symtab") ? ".symtab" : ".dynsym");
	Elf_Data *data = section_data(symbols);
	GElf_Sym entry;

	for (int i = 0; libelf.gelf_getsym(data, i, &entry); i++) {
		if (entry.st_shndx != SHN_UNDEF &&
		    strcmp(image_string(image, symbols.header.sh_link, entry.st_name), name) == 0) {
			*address = entry.st_value;
			return true;
		}
	}
	return false;
}
#endif
