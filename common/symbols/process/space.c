#include "common/symbols/process/space.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

#define MMAP_HAS_BUILD_ID (1U << 14) /* In a record's misc. */

static void take_identity(struct cursor *cursor, uint16_t misc, struct file_identity *identity)
{
	if (misc & MMAP_HAS_BUILD_ID) {
		struct span size = take_bytes(cursor, 4), bytes = take_bytes(cursor, BUILD_ID_MAX);

		if (size.len > 0 && (uint8_t)size.ptr[0] <= bytes.len)
			identity->build_id = build_id_of(span_before(bytes, (uint8_t)size.ptr[0]));
		return;
	}
	identity->major = take_u32(cursor);
	identity->minor = take_u32(cursor);
	identity->inode = take_u64(cursor);

	uint64_t generation = take_u64(cursor);

	identity->generation = (uint32_t)generation;
	identity->stamp = (uint32_t)(generation >> 32);
}

struct region region_take(struct cursor *body, uint32_t type, uint16_t misc)
{
	struct region region = { .executable = !(misc & PERF_RECORD_MISC_MMAP_DATA) };

	region.pid = (int32_t)take_u32(body);
	take_u32(body);
	region.start = take_u64(body);
	region.end = region.start + take_u64(body);
	region.offset = take_u64(body);
	if (type == PERF_RECORD_MMAP2) {
		take_identity(body, misc, &region.identity);
		region.executable = take_u32(body) & PROT_EXEC;
		region.huge = take_u32(body) & MAP_HUGETLB;
	}
	region.path = unpadded(body->rest);
	return region;
}

/* .NET maps its compiled code twice, once to write and once to run, from a file in memory. */
bool region_is_anonymous(const struct region *region)
{
	static const char *const prefixes[] = {
		"//anon", "/dev/zero", "/anon_hugepage",     "[stack",
		"[heap]", "/SYSV",     "/memfd:doublemapper"
	};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (span_starts(region->path, prefixes[i]))
			return true;
	return region->huge;
}

void space_add(struct space *space, struct mapping mapping)
{
	static _Atomic uint64_t versions;

	*space = (struct space){ maps_add(space->maps, mapping), ++versions };
}

void space_add_region(struct space *space, struct objects *objects, const struct region *region,
		      struct container container)
{
	struct mapping mapping = { .start = region->start, .end = region->end };

	if (!region_is_anonymous(region)) {
		bool is_vdso = span_is(region->path, "[vdso]");
		struct span path = is_vdso && region->start <= UINT32_MAX ? SPAN(VDSO_32) :
									    region->path;

		mapping.bias = region->start - (is_vdso ? 0 : region->offset);
		mapping.object = object_of_file(objects, path, &region->identity, container);
	} else if (region->executable) {
		mapping.object = object_of_jit(objects, region->pid, container);
	} else {
		mapping.object = object_of_nothing(objects, region->path);
	}
	space_add(space, mapping);
}
