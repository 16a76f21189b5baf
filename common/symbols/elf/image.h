/* image.h - one ELF file, mapped for reading. */
#ifndef COMMON_SYMBOLS_ELF_IMAGE_H
#define COMMON_SYMBOLS_ELF_IMAGE_H

#include "common/symbols/build-id.h"
#include "common/symbols/elf/elfutils.h"

struct image {
	Elf *elf;
	struct span bytes; /* All of the file. */
	uint64_t identity[4]; /* Its device and inode, and when it was written. */
	struct timespec modified;
	GElf_Half machine;
	struct build_id build_id;
	GElf_Phdr *segments; /* Those that are loaded. */
	size_t segment_count;
	size_t section_names; /* The index of their string table. */
};

struct section {
	Elf_Scn *handle; /* NULL if there is no such section; the header is then zero. */
	GElf_Shdr header;
};

/* All return NULL for what is not ELF. An image holds no descriptor open. */
struct image *image_open(const char *path);
struct image *image_open_descriptor(int fd);
struct image *image_open_bytes(struct span bytes); /* They must outlive it. */
struct image *image_open_own_vdso(void);

void image_close(struct image *image); /* Accepts NULL. */

struct section image_section(const struct image *image, const char *name);
struct section image_section_at(const struct image *image, size_t index);

/* NULL for a section that is absent or whose bytes were stripped. */
Elf_Data *section_data(struct section section);
struct span section_bytes(struct section section);

/* Whether the section is there with its bytes. */
bool image_has(const struct image *image, const char *name);

/* A string of the table in section `strings`; empty if there is none. */
const char *image_string(const struct image *image, size_t strings, size_t offset);

/* Between addresses as the linker chose them and offsets in the file. Both accept NULL. */
bool image_offset_of(const struct image *image, uint64_t address, uint64_t *offset);
bool image_address_of(const struct image *image, uint64_t offset, uint64_t *address);

#endif
