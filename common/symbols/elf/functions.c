/* functions.c - where functions lie, by .eh_frame, which has an entry for each. */
#include "common/io/cursor.h"
#include "common/symbols/elf/parts.h"

/* The one way in which compilers write an entry's range. */
#define USUAL_ENCODING (DW_EH_PE_pcrel | DW_EH_PE_sdata4)

/* The encoding is the data of the letter R, which is the last letter to have any. */
static bool is_usual(const Dwarf_CIE *common)
{
	return strchr(common->augmentation, 'R') && common->augmentation_data_size > 0 &&
	       common->augmentation_data[common->augmentation_data_size - 1] == USUAL_ENCODING;
}

static int by_start(const void *a, const void *b)
{
	return ORDER(((const struct function_range *)a)->start,
		     ((const struct function_range *)b)->start);
}

static void load_functions(struct binary_parts *parts)
{
	const struct image *code = parts->images[CODE];
	struct section section = image_section(code, ".eh_frame");
	const unsigned char *ident = (const unsigned char *)code->bytes.ptr;
	Elf_Data *data = section_data(section);
	Dwarf_CFI_Entry entry, common;
	Dwarf_Off after;

	for (Dwarf_Off at = 0;
	     data && libdw.dwarf_next_cfi(ident, data, true, at, &at, &entry) == 0;) {
		if (dwarf_cfi_cie_p(&entry) ||
		    libdw.dwarf_next_cfi(ident, data, true, entry.fde.CIE_pointer, &after,
					 &common) != 0 ||
		    !dwarf_cfi_cie_p(&common) || !is_usual(&common.cie))
			continue;

		struct cursor fields = cursor_over((struct span){
			(const char *)entry.fde.start, (size_t)(entry.fde.end - entry.fde.start) });
		uint64_t here = section.header.sh_addr +
				(uint64_t)(fields.rest.ptr - (const char *)data->d_buf);
		uint64_t start = here + (uint64_t)(int32_t)take_u32(&fields),
			 end = start + take_u32(&fields);

		LIST_ADD(parts->functions, (struct function_range){ start, end });
	}
	LIST_SORT(parts->functions, by_start);
}

static int holds(const void *address, const void *range)
{
	const struct function_range *function = range;
	uint64_t wanted = *(const uint64_t *)address;

	return wanted < function->start ? -1 : wanted >= function->end;
}

uint64_t binary_function_at(struct binary *binary, uint64_t offset)
{
	struct binary_parts *parts = binary->parts;
	const struct function_range *function = NULL;
	uint64_t address;

	if (!image_address_of(parts->images[CODE], offset, &address))
		return 0;
	if (!parts->functions_loaded)
		load_functions(parts);
	parts->functions_loaded = true;
	if (parts->functions.count)
		function = bsearch(&address, parts->functions.items, parts->functions.count,
				   sizeof(*function), holds);
	return function ? function->start : 0;
}
