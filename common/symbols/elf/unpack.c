/* unpack.c - inflates the debug information that distributions ship compressed.
 *
 * libdw would do it, but with zlib and for every section, while all threads wait for the names. So
 * it is handed a file made in memory, in which all that we do not use is marked as absent. */
#include <sys/mman.h>
#include <unistd.h>

#include "common/io/cursor.h"
#include "common/io/unpack/isal.h"
#include "common/symbols/elf/parts.h"

#define DEFLATE_RATIO_MAX 1032

static bool is_used(const struct image *image, struct section section, size_t index)
{
	struct span name =
		span_of(image_string(image, image->section_names, section.header.sh_name));

	if (!span_strip_prefix(&name, ".debug_"))
		return index == image->section_names || span_is(name, ".gnu_debugaltlink");
	return !SPAN_ANY(span_starts, name, "aranges", "loc", "mac", "names", "pub", "gnu_pub");
}

/* Lets the pages of a mapped file go, as we will not read these bytes again. */
static void evict(struct span bytes)
{
	size_t page = (size_t)getpagesize(),
	       start = lesser(-(uintptr_t)bytes.ptr % page, bytes.len);

	madvise((char *)bytes.ptr + start, (bytes.len - start) / page * page, MADV_DONTNEED);
}

static bool add_contents(struct buffer *file, struct section section)
{
	struct cursor bytes = cursor_over(section_bytes(section));
	Elf64_Chdr packing;

	if (!(section.header.sh_flags & SHF_COMPRESSED)) {
		buffer_add(file, bytes.rest);
		return true;
	}
	take_into(&bytes, &packing, sizeof(packing));
	if (packing.ch_type != ELFCOMPRESS_ZLIB ||
	    packing.ch_size / DEFLATE_RATIO_MAX > bytes.rest.len ||
	    !isal_unpack_zlib(bytes.rest, buffer_reserve(file, packing.ch_size), packing.ch_size))
		return false;
	file->len += packing.ch_size;
	return true;
}

Elf *unpack_debug_info(const struct image *image, struct buffer *file)
{
	Elf64_Ehdr header;

	if (!(image_section(image, ".debug_info").header.sh_flags & SHF_COMPRESSED) ||
	    !libelf.gelf_getehdr(image->elf, &header) || header.e_ident[EI_CLASS] != ELFCLASS64 ||
	    header.e_ident[EI_DATA] != ELFDATA2LSB || header.e_shnum == 0)
		return NULL;
	header.e_phoff = header.e_phnum = 0;
	header.e_shoff = sizeof(header);
	buffer_add(file, (struct span){ (const char *)&header, sizeof(header) });
	buffer_reserve(file, header.e_shnum * sizeof(Elf64_Shdr));
	file->len += header.e_shnum * sizeof(Elf64_Shdr);
	for (size_t i = 0; i < header.e_shnum; i++) {
		struct section section = image_section_at(image, i);
		Elf64_Shdr copy = { section.header.sh_name, SHT_NOBITS, .sh_offset = file->len };

		if (is_used(image, section, i)) {
			if (!add_contents(file, section))
				return NULL;
			copy.sh_type = section.header.sh_type;
			copy.sh_size = file->len - copy.sh_offset;
		}
		memcpy(file->ptr + sizeof(header) + i * sizeof(copy), &copy, sizeof(copy));
	}
	for (size_t i = 0; i < header.e_shnum; i++)
		if (image_section_at(image, i).header.sh_flags & SHF_COMPRESSED)
			evict(section_bytes(image_section_at(image, i)));
	return libelf.elf_memory(file->ptr, file->len);
}
