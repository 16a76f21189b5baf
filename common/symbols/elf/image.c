#include "common/symbols/elf/image.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/symbols/files.h"

static struct section section_of(Elf_Scn *handle)
{
	struct section section = { .handle = handle };

	return libelf.gelf_getshdr(handle, &section.header) ? section : (struct section){ 0 };
}

static void read_segments(struct image *image)
{
	size_t capacity = 0;
	GElf_Phdr segment;

	for (int i = 0; libelf.gelf_getphdr(image->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		ARRAY_RESERVE(image->segments, capacity, image->segment_count + 1);
		image->segments[image->segment_count++] = segment;
	}
}

static void read_build_id(struct image *image)
{
	Elf_Scn *handle = NULL;

	while (!image->build_id.len && (handle = libelf.elf_nextscn(image->elf, handle))) {
		struct section section = section_of(handle);

		if (section.header.sh_type == SHT_NOTE)
			image->build_id = build_id_in_notes(section_bytes(section));
	}
}

static struct image *image_new(Elf *elf, const struct stat *status)
{
	GElf_Ehdr header;

	if (!libelf.gelf_getehdr(elf, &header)) {
		libelf.elf_end(elf);
		return NULL;
	}

	struct image *image = alloc_zeroed(1, sizeof(*image));

	*image = (struct image){ elf,
				 .identity = { status->st_dev, status->st_ino,
					       (uint64_t)status->st_mtim.tv_sec,
					       (uint64_t)status->st_mtim.tv_nsec },
				 .modified = status->st_mtim, .machine = header.e_machine };
	image->bytes.ptr = libelf.elf_rawfile(elf, &image->bytes.len);
	libelf.elf_getshdrstrndx(elf, &image->section_names);
	read_segments(image);
	read_build_id(image);
	return image;
}

struct image *image_open_descriptor(int fd)
{
	Elf *elf = libelf.elf_begin(fd, ELF_C_READ_MMAP, NULL);
	struct stat status = { 0 };

	libelf.elf_cntl(elf, ELF_C_FDDONE);
	fstat(fd, &status);
	return image_new(elf, &status);
}

struct image *image_open(const char *path)
{
	int fd = regular_file_open(path);

	if (fd < 0)
		return NULL;

	struct image *image = image_open_descriptor(fd);

	close(fd);
	return image;
}

struct image *image_open_bytes(struct span bytes)
{
	return image_new(libelf.elf_memory((char *)bytes.ptr, bytes.len),
			 &(struct stat){ .st_ino = (ino_t)-1 });
}

struct image *image_open_own_vdso(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes it as a number. */
	ElfW(Ehdr) *header = (ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);

	if (!header)
		return NULL;

	/* The section headers come last. */
	size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;

	return image_open_bytes((struct span){ (const char *)header, size });
}

void image_close(struct image *image)
{
	if (!image)
		return;
	libelf.elf_end(image->elf);
	free(image->segments);
	free(image);
}

struct section image_section(const struct image *image, const char *name)
{
	for (Elf_Scn *handle = NULL; (handle = libelf.elf_nextscn(image->elf, handle));) {
		struct section section = section_of(handle);

		if (strcmp(image_string(image, image->section_names, section.header.sh_name),
			   name) == 0)
			return section;
	}
	return (struct section){ 0 };
}

struct section image_section_at(const struct image *image, size_t index)
{
	return section_of(libelf.elf_getscn(image->elf, index));
}

static bool has_bytes(struct section section)
{
	return section.handle && section.header.sh_type != SHT_NOBITS;
}

Elf_Data *section_data(struct section section)
{
	return has_bytes(section) ? libelf.elf_getdata(section.handle, NULL) : NULL;
}

struct span section_bytes(struct section section)
{
	const Elf_Data *data = section_data(section);

	return data && data->d_buf ? (struct span){ data->d_buf, data->d_size } : SPAN("");
}

bool image_has(const struct image *image, const char *name)
{
	return has_bytes(image_section(image, name));
}

const char *image_string(const struct image *image, size_t strings, size_t offset)
{
	const char *string = libelf.elf_strptr(image->elf, strings, offset);

	return string ? string : "";
}

bool image_offset_of(const struct image *image, uint64_t address, uint64_t *offset)
{
	for (size_t i = 0; image && i < image->segment_count; i++) {
		const GElf_Phdr *segment = &image->segments[i];

		if (address - segment->p_vaddr < segment->p_memsz) {
			*offset = address - segment->p_vaddr + segment->p_offset;
			return true;
		}
	}
	return false;
}

bool image_address_of(const struct image *image, uint64_t offset, uint64_t *address)
{
	for (size_t i = 0; image && i < image->segment_count; i++) {
		const GElf_Phdr *segment = &image->segments[i];

		if (offset - segment->p_offset < segment->p_filesz) {
			*address = offset - segment->p_offset + segment->p_vaddr;
			return true;
		}
	}
	return false;
}
