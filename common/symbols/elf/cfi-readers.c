#include "common/symbols/elf/cfi-readers.h"

/* libdw overlooks an index that follows the entries, as gold's does, and then reads them all. It
 * finds it among the segments if it is shown the file up to the headers of the sections. */
static size_t size_to_show(const struct image *code)
{
	struct section index = image_section(code, ".eh_frame_hdr");
	struct section entries = image_section(code, ".eh_frame");
	GElf_Ehdr header;

	if (index.handle && entries.handle &&
	    libelf.elf_ndxscn(index.handle) > libelf.elf_ndxscn(entries.handle) &&
	    libelf.gelf_getehdr(code->elf, &header) && header.e_shoff < code->bytes.len &&
	    header.e_shoff >= index.header.sh_offset + index.header.sh_size)
		return header.e_shoff;
	return code->bytes.len;
}

struct cfi_reader *cfi_readers_take(struct binary *binary)
{
	struct binary_parts *parts = binary->parts;
	const struct image *code = parts->images[CODE];

	pthread_mutex_lock(&binary->lock);

	struct cfi_reader *reader = parts->idle_readers;

	if (reader) {
		parts->idle_readers = reader->next_idle;
	} else {
		reader = alloc_zeroed(1, sizeof(*reader));
		reader->elf = libelf.elf_memory((char *)code->bytes.ptr, size_to_show(code));
		reader->eh_frame = libdw.dwarf_getcfi_elf(reader->elf);
	}
	pthread_mutex_unlock(&binary->lock);
	return reader;
}

void cfi_readers_give_back(struct binary *binary, struct cfi_reader *reader)
{
	pthread_mutex_lock(&binary->lock);
	reader->next_idle = binary->parts->idle_readers;
	binary->parts->idle_readers = reader;
	pthread_mutex_unlock(&binary->lock);
}

void cfi_readers_close(struct cfi_reader *first)
{
	for (struct cfi_reader *reader; (reader = first); free(reader)) {
		first = reader->next_idle;
		if (reader->eh_frame)
			libdw.dwarf_cfi_end(reader->eh_frame);
		libelf.elf_end(reader->elf);
		intern_release(&reader->rules);
		buffer_release(&reader->draft);
	}
}
