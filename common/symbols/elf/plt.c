/* plt.c - names for the stubs of the procedure linkage table, which have no symbols. Each jumps
 * through a slot of the GOT, and the relocation that fills that slot says where to. */
#include <inttypes.h>

#include "common/symbols/elf/parts.h"

struct relocations {
	const struct image *image;
	struct section symbols;
	GElf_Rela *items;
	size_t count;
};

struct stubs {
	uint64_t offset, header_size, entry_size;
};

static bool is_x86(const struct image *image)
{
	return image->machine == EM_X86_64 || image->machine == EM_386;
}

static struct relocations relocations_read(const struct image *image, const char *name)
{
	struct section section = image_section(image, name);
	struct relocations list = { .image = image,
				    .symbols = image_section_at(image, section.header.sh_link) };
	Elf_Data *data = section_data(section);
	size_t capacity = 0;
	GElf_Rela item;
	GElf_Rel plain;

	for (int i = 0; data; i++) {
		if (libelf.gelf_getrel(data, i, &plain))
			item = (GElf_Rela){ .r_offset = plain.r_offset, .r_info = plain.r_info };
		else if (!libelf.gelf_getrela(data, i, &item))
			break;
		ARRAY_RESERVE(list.items, capacity, list.count + 1);
		list.items[list.count++] = item;
	}
	return list;
}

static struct relocations relocations_of_plt(const struct image *image)
{
	return relocations_read(image, image_has(image, ".rela.plt") ? ".rela.plt" : ".rel.plt");
}

static int compare_slots(const void *a, const void *b)
{
	uint64_t x = ((const GElf_Rela *)a)->r_offset, y = ((const GElf_Rela *)b)->r_offset;

	return ORDER(x, y);
}

static void relocations_sort(struct relocations *list)
{
	if (list->count > 0)
		qsort(list->items, list->count, sizeof(*list->items), compare_slots);
}

static const char *target_name(const struct relocations *list, const GElf_Rela *item)
{
	GElf_Sym entry;

	if (!libelf.gelf_getsym(section_data(list->symbols), (int)GELF_R_SYM(item->r_info), &entry))
		return "";
	return image_string(list->image, list->symbols.header.sh_link, entry.st_name);
}

static struct stubs stubs_of(const struct image *image, struct section section)
{
	uint64_t offset = section.header.sh_offset, size = section.header.sh_entsize;

	if (image->machine == EM_ARM)
		return (struct stubs){ offset, 20, 12 };
	if (image->machine == EM_AARCH64)
		return (struct stubs){ offset, 32, 16 };
	return (struct stubs){ offset, size, size };
}

static void add_stub(struct symtab *table, uint64_t offset, uint64_t size, const char *target)
{
	struct symbol *symbol = symtab_add(table, offset, size, target);

	symbol->mangled = symbol->plt = true;
}

void plt_add_old_symbols(struct symtab *table, const struct image *code)
{
	struct section plt = image_section(code, ".plt");
	struct stubs stubs = stubs_of(code, plt);
	struct relocations list = relocations_of_plt(code);

	if (plt.handle && list.symbols.header.sh_type == SHT_DYNSYM)
		for (size_t i = 0; i < list.count; i++)
			add_stub(table, stubs.offset + stubs.header_size + i * stubs.entry_size,
				 stubs.entry_size, target_name(&list, &list.items[i]));
	free(list.items);
}

/* An IFUNC's relocation has no symbol, but the address of the function that picks the code. */
static const char *ifunc_name(struct symtab *table, const struct image *code, const GElf_Rela *item)
{
	uint64_t offset;

	if (code->machine != EM_X86_64 || GELF_R_TYPE(item->r_info) != R_X86_64_IRELATIVE ||
	    !image_offset_of(code, (uint64_t)item->r_addend, &offset))
		return "";

	const struct symbol *picker = symtab_find(table, offset);

	return picker && picker->range.start == offset ? picker->name : "";
}

/* `item` may be NULL. */
static void add_stub_for(struct symtab *table, uint64_t offset, uint64_t size,
			 const struct relocations *list, const GElf_Rela *item)
{
	const char *name = item ? target_name(list, item) : "";

	if (item && !*name)
		name = ifunc_name(table, list->image, item);
	if (!*name) {
		table->scratch.len = 0;
		buffer_printf(&table->scratch, "offset_%#" PRIx64, offset);
		name = symtab_keep(table, buffer_span(&table->scratch));
	}
	add_stub(table, offset, size, name);
}

/* Decodes `jmp *slot(%rip)`, perhaps after endbr64 and the bnd prefix. Returns 0 for other code. */
static uint64_t slot_jumped_through(struct span stub, uint64_t address)
{
	struct span rest = stub;
	int32_t distance;

	span_strip_prefix(&rest, "\xf3\x0f\x1e\xfa");
	span_strip_prefix(&rest, "\xf2");
	if (!span_strip_prefix(&rest, "\xff\x25") || rest.len < sizeof(distance))
		return 0;
	memcpy(&distance, rest.ptr, sizeof(distance));
	return address + (stub.len - rest.len) + sizeof(distance) + (uint64_t)distance;
}

/* The stubs of functions whose address is also taken. */
static void add_plt_got(struct symtab *table, const struct image *code)
{
	struct section section = image_section(code, ".plt.got");
	struct span bytes = section_bytes(section);
	uint64_t size = section.header.sh_entsize;

	if (size == 0)
		return;

	struct relocations list = relocations_read(code, ".rela.dyn");

	relocations_sort(&list);
	for (size_t at = 0; size <= bytes.len - at; at += size) {
		GElf_Rela key = { .r_offset = slot_jumped_through(span_slice(bytes, at, at + size),
								  section.header.sh_addr + at) };
		const GElf_Rela *item = NULL;

		if (list.count > 0)
			item = bsearch(&key, list.items, list.count, sizeof(key), compare_slots);
		add_stub_for(table, section.header.sh_offset + at, size, &list, item);
	}
	free(list.items);
}

void plt_add_symbols(struct symtab *table, const struct image *code)
{
	struct section plt = image_section(code, ".plt"), second = image_section(code, ".plt.sec");
	struct stubs stubs = stubs_of(code, plt);

	if (!plt.handle)
		return;
	if (is_x86(code) && stubs.entry_size != 8 && stubs.entry_size != 16)
		stubs.header_size = stubs.entry_size = plt.header.sh_addralign == 8 ? 8 : 16;

	/* _init has no size, and so was made to run on to here and beyond. */
	struct symbol *before = symtab_find(table, stubs.offset);
	struct relocations list = relocations_of_plt(code);

	if (before && before->range.start < stubs.offset)
		before->range.end = stubs.offset;
	if (second.handle) {
		symtab_add(table, stubs.offset, plt.header.sh_size, ".plt");
		stubs = stubs_of(code, second);
	} else if (list.count * stubs.entry_size != plt.header.sh_size) {
		symtab_add(table, stubs.offset, stubs.header_size, ".plt");
		stubs.offset += stubs.header_size;
	}
	if (is_x86(code)) {
		add_plt_got(table, code);
		relocations_sort(&list); /* IFUNCs are listed last, wherever their stubs lie. */
	}
	for (size_t i = 0; i < list.count && list.symbols.header.sh_type != SHT_NULL; i++)
		add_stub_for(table, stubs.offset + i * stubs.entry_size, stubs.entry_size, &list,
			     &list.items[i]);
	free(list.items);
}
