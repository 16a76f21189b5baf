/* binary.c - finds the files that make up a binary. */
#include <zlib.h>

#include "common/base/workers.h"
#include "common/io/unpack/unpacker.h"
#include "common/symbols/elf/cfi-readers.h"
#include "common/symbols/stripped/debuginfod.h"

struct search {
	struct binary *binary;
	const struct binary_request *request;
	struct build_id build_id;
	struct buffer path;
	const char *link; /* From .gnu_debuglink, or NULL. */
	uint32_t link_crc;
};

static bool can_serve(const struct image *image, enum role role)
{
	switch (role) {
	case NAMES:
		return image_has(image, ".symtab");
	case CODE:
		return image_has(image, ".text") || image_has(image, ".dynsym");
	default:
		return image_has(image, ".debug_info") || image_has(image, ".zdebug_info") ||
		       image_has(image, ".debug_frame");
	}
}

static bool is_right_build(const struct search *search, const struct image *image)
{
	return !search->build_id.len || build_id_equal(&search->build_id, &image->build_id);
}

/* Gives the image each role that is still open, or closes it. Accepts NULL. */
static void consider(struct search *search, struct image *image)
{
	struct image **images = search->binary->parts->images;
	bool used = false;

	for (enum role role = 0; role < ROLES && image && is_right_build(search, image); role++) {
		if (!images[role] && can_serve(image, role)) {
			images[role] = image;
			used = true;
		}
	}
	if (!used)
		image_close(image);
}

/* Returns the image, or closes one that cannot have run there. Accepts NULL. */
static struct image *if_for_machine(const struct search *search, struct image *image)
{
	uint16_t machine = search->request->machine;
	uint16_t older = machine == EM_X86_64 ? EM_386 : EM_ARM; /* Its programs of 32 bits. */

	if (!image || !machine || image->machine == machine || image->machine == older)
		return image;
	image_close(image);
	return NULL;
}

/* Opens the path that has been put together, and starts the next. */
static struct image *open_path(struct search *search)
{
	struct image *image = image_open(buffer_string(&search->path));

	search->path.len = 0;
	return if_for_machine(search, image);
}

static void read_debuglink(struct search *search, const struct image *image)
{
	struct span link = section_bytes(image_section(image, ".gnu_debuglink"));

	if (span_find(link, '\0') + sizeof(search->link_crc) >= link.len)
		return;
	search->link = link.ptr;
	memcpy(&search->link_crc, link.ptr + link.len - sizeof(search->link_crc),
	       sizeof(search->link_crc));
}

static uint32_t checksum_of(const struct image *image)
{
	return (uint32_t)crc32_z(0, (const Bytef *)image->bytes.ptr, image->bytes.len);
}

/* With no build-id, only the link's checksum tells a stale debug file. */
static void consider_linked(struct search *search)
{
	struct image *image = open_path(search);

	if (image && !search->build_id.len && checksum_of(image) != search->link_crc)
		image_close(image);
	else
		consider(search, image);
}

static void search_debuglink(struct search *search, const char *top, struct span folder)
{
	static const char *const places[][2] = { { "", "" },
						 { "", "/.debug" },
						 { "/usr/lib/debug", "" } };

	buffer_add_string(&search->path, search->link);
	consider_linked(search);
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		buffer_printf(&search->path, "%s%s%.*s%s/%s", top, places[i][0], (int)folder.len,
			      folder.ptr, places[i][1], search->link);
		consider_linked(search);
	}
}

static void search_cache(struct search *search, const char *file)
{
	if (!search->build_id.len)
		return;
	build_id_add_cache_path(&search->path, &search->build_id, search->request->symfs, file);
	consider(search, open_path(search));
}

/* Where distributions install their debug packages. */
static void search_packages(struct search *search, const char *top)
{
	struct span path = span_of(search->request->path);

	buffer_printf(&search->path, "%s/usr/lib/debug%s.debug", top, path.ptr);
	consider(search, open_path(search));
	buffer_printf(&search->path, "%s/usr/lib/debug%s", top, path.ptr);
	consider(search, open_path(search));
	if (span_strip_prefix(&path, "/usr/lib/")) {
		buffer_printf(&search->path, "%s/usr/lib/debug/lib/%s", top, path.ptr);
		consider(search, open_path(search));
	}
	if (search->build_id.len) {
		buffer_printf(&search->path, "%s/usr/lib/debug", top);
		build_id_add_path(&search->path, &search->build_id);
		buffer_add_string(&search->path, ".debug");
		consider(search, open_path(search));
	}
}

static struct image *open_itself(struct search *search, const char *top)
{
	if (search->request->fd)
		return image_open_descriptor(*search->request->fd);
	buffer_printf(&search->path, "%s%s", top, search->request->path);
	return open_path(search);
}

/* Looks in perf's order, in the tree that `top` stands at the top of. */
static void search_tree(struct search *search, const char *top)
{
	struct span path = span_of(search->request->path), name = span_basename(path);
	struct span folder = span_before(path, path.len - name.len);

	span_strip_suffix(&folder, "/");

	struct image *itself = open_itself(search, top);

	search->link = NULL;
	if (itself) {
		if (!search->build_id.len)
			search->build_id = itself->build_id;
		search->binary->rebuilt |= !is_right_build(search, itself);
		if (is_right_build(search, itself)) /* A copy in a cache is younger. */
			search->binary->modified = itself->modified;
		read_debuglink(search, itself);
	}
	if (search->link)
		search_debuglink(search, top, folder);
	search_cache(search, "elf");
	search_cache(search, "debug");
	search_packages(search, top);
	consider(search, itself);
	buffer_printf(&search->path, "%s%.*s/.debug/%s", top, (int)folder.len, folder.ptr,
		      name.ptr);
	consider(search, open_path(search));
}

/* Only for what has no names otherwise, since a debug file may take long to come. */
static void search_servers(struct search *search)
{
	struct binary *binary = search->binary;
	struct image **images = binary->parts->images;
	const char **trouble = &binary->server_trouble;

	if (!search->build_id.len || search->request->kernel || !debuginfod_is_wanted() ||
	    (images[CODE] && image_has(images[CODE], ".go.buildinfo")))
		return;
	if (!images[NAMES] &&
	    debuginfod_fetch(&search->build_id, DEBUGINFOD_DEBUG_INFO, &search->path, trouble))
		consider(search, open_path(search));
	if (!images[CODE] && !*trouble &&
	    debuginfod_fetch(&search->build_id, DEBUGINFOD_EXECUTABLE, &search->path, trouble))
		consider(search, open_path(search));
}

static void search_everywhere(struct binary *binary, const struct binary_request *request)
{
	struct search search = { .binary = binary,
				 .request = request,
				 .build_id = request->build_id };

	if (request->alone) {
		consider(&search, image_open(request->path));
	} else if (binary->parts->vdso) {
		search_cache(&search, "vdso");
		search_packages(&search, request->symfs ? request->symfs : "");
		consider(&search, if_for_machine(&search, image_open_own_vdso()));
	} else {
		if (request->root && !request->symfs)
			search_tree(&search, request->root);
		search_tree(&search, request->symfs ? request->symfs : "");
		search_servers(&search);
	}
	buffer_release(&search.path);
}

/* eu-strip leaves the offsets of the code in a debug file, but objcopy does not. */
static bool knows_offsets(const struct image *image)
{
	for (size_t i = 0; i < image->segment_count; i++)
		if (image->segments[i].p_flags & PF_X)
			return image->segments[i].p_filesz == image->segments[i].p_memsz;
	return false;
}

/* Where one of the two was not found, the other may have to serve. */
static void fill_open_roles(struct image **images)
{
	if (!images[CODE] && images[NAMES] && knows_offsets(images[NAMES]))
		images[CODE] = images[NAMES];
	if (!images[NAMES])
		images[NAMES] = images[CODE];
}

/* What a stripped file may still hold: some of its symbols packed by xz, or Go's table. */
static void open_remains(struct binary *binary)
{
	struct binary_parts *parts = binary->parts;
	struct span packed = binary_bytes(binary, ".gnu_debugdata");

	if (!parts->images[DEBUG_INFO])
		parts->go = go_table_open(binary);
	if (binary->stripped && packed.len &&
	    unpacker_take_all(&xz_unpacker, packed, &parts->mini_bytes))
		parts->mini = image_open_bytes(buffer_span(&parts->mini_bytes));
}

struct binary *binary_open(const struct binary_request *request)
{
	struct binary *binary = alloc_zeroed(1, sizeof(*binary));
	struct binary_parts *parts = binary->parts = alloc_zeroed(1, sizeof(*parts));
	struct image **images = parts->images;

	thread_init_brief_lock(&binary->lock);
	parts->kernel = request->kernel;
	parts->vdso = strcmp(request->path, "[vdso]") == 0;
	parts->old_plt = request->old_plt;
	if (binary_supported())
		search_everywhere(binary, request);
	binary->stripped = images[CODE] && !images[NAMES];
	fill_open_roles(images);
	if (!request->alone)
		open_remains(binary);
	binary->machine = images[CODE] ? images[CODE]->machine : EM_NONE;
	if (images[CODE]) {
		binary->build_id = images[CODE]->build_id;
		if (!binary->modified.tv_sec)
			binary->modified = images[CODE]->modified;
	}
	binary->has_names = images[NAMES];
	binary->has_debug_info = images[DEBUG_INFO] || parts->go;
	binary->named_by_go = parts->go && binary->stripped;
	binary->rebuilt &= !images[CODE];
	for (enum role role = 0; role < ROLES; role++)
		if (images[role])
			memcpy(binary->identity[role], images[role]->identity,
			       sizeof(binary->identity[role]));
	return binary;
}

void binary_close(struct binary *binary)
{
	if (!binary)
		return;

	struct binary_parts *parts = binary->parts;

	source_close(parts->source);
	free(parts->functions.items);
	go_table_close(parts->go);
	image_close(parts->mini);
	buffer_release(&parts->mini_bytes);
	cfi_readers_close(parts->idle_readers);
	if (parts->dwarf)
		libdw.dwarf_end(parts->dwarf);
	if (parts->unpacked)
		libelf.elf_end(parts->unpacked);
	buffer_release(&parts->unpacked_bytes);
	for (enum role role = 0; role < ROLES; role++) {
		struct image *image = parts->images[role];

		for (enum role later = role; later < ROLES; later++)
			if (parts->images[later] == image)
				parts->images[later] = NULL;
		image_close(image);
	}
	symtab_release(&binary->symbols);
	free(parts);
	free(binary);
}

bool binary_offset_of(const struct binary *binary, uint64_t address, uint64_t *offset)
{
	return image_offset_of(binary->parts->images[CODE], address, offset);
}

bool binary_segment(const struct binary *binary, size_t index, struct file_segment *segment)
{
	const struct image *code = binary->parts->images[CODE];

	if (!code || index >= code->segment_count)
		return false;

	const GElf_Phdr *header = &code->segments[index];

	*segment = (struct file_segment){ header->p_vaddr, header->p_offset, header->p_filesz };
	return true;
}

struct span binary_bytes(const struct binary *binary, const char *section)
{
	const struct image *code = binary->parts->images[CODE];

	if (!code)
		return SPAN("");
	return section ? section_bytes(image_section(code, section)) : code->bytes;
}

Dwarf *parts_dwarf(struct binary_parts *parts)
{
	const struct image *image = parts->images[DEBUG_INFO];

	if (image && !parts->dwarf_tried) {
		parts->unpacked = unpack_debug_info(image, &parts->unpacked_bytes);
		parts->dwarf = libdw.dwarf_begin_elf(parts->unpacked ? parts->unpacked : image->elf,
						     DWARF_C_READ, NULL);
	}
	parts->dwarf_tried = true;
	return parts->dwarf;
}
