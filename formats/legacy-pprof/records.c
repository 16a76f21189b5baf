#include "formats/legacy-pprof/records.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/symbols/files.h"
#include "formats/shared/allowance.h"
#include "formats/shared/binaries.h"

#define IN_ALLOCATOR NO_LOCATION

/* What is known of an address, or of a thread, from its first use on. */
struct known {
	uint32_t id; /* Of its location, or of its labels. */
	bool is_known;
};

struct given_name {
	uint32_t location;
	bool is_allocator;
};

struct adder {
	struct records *records;
	struct load *load;
	struct collector collector;
	struct binaries binaries;
	struct listed_binary **mapped; /* By region. */
	struct known *locations, *labels; /* By address, and by thread. */
	struct allowance allowance;
	struct timespec written; /* The profile's own time, or 0. */
	bool lacks_mapping;
};

bool records_add_mapping(struct records *records, struct span line)
{
	struct region region;

	if (!region_parse(line, &region) || region.path.len > PATH_MAX)
		return false;
	if (region.executable && !region_is_anonymous(&region)) {
		region.path = arena_copy(&records->texts, region.path);
		LIST_ADD(records->regions, region);
	}
	return true;
}

static bool is_allocator_function(struct span name)
{
	if (SPAN_ANY(span_starts, name, "je_", "_rjem_", "tc_new", "tcmalloc::", "TCMalloc",
		     "operator new", "newImpl"))
		return true;
	span_strip_prefix(&name, "tc_");
	return span_is_among(
		name,
		"malloc calloc realloc valloc pvalloc memalign posix_memalign aligned_alloc mallocx rallocx xallocx");
}

void records_name_address(struct records *records, struct profile *profile, uint64_t address,
			  const struct frame *frames, size_t count)
{
	struct given_name *given = dict_add(&records->named, DICT_KEY(address), sizeof(*given));

	given->is_allocator = is_allocator_function(frames->name);
	given->location = NO_LOCATION;
	for (size_t i = 0; i < count; i++)
		given->location = profile_add_inlined(profile, given->location, frames[i]);
}

static bool is_allocator_module(struct span path)
{
	return SPAN_ANY(span_starts, span_basename(path), "libjemalloc.", "libtcmalloc");
}

static int by_start(const void *left, const void *right)
{
	return ORDER(((const struct region *)left)->start, ((const struct region *)right)->start);
}

static int against_region(const void *key, const void *item)
{
	const struct region *region = item;
	uint64_t address = *(const uint64_t *)key;

	return address < region->start ? -1 : address >= region->end;
}

/* Whether the loader would map a segment so, with pages of any size that Linux has. */
static bool fits_segment(const struct binary *binary, const struct region *region)
{
	struct file_segment segment;

	for (size_t i = 0; binary_segment(binary, i, &segment); i++)
		for (uint64_t page = 4 << 10; page <= 64 << 10; page *= 4)
			if (region->offset == (segment.offset & -page) &&
			    region->offset + (region->end - region->start) ==
				    ((segment.offset + segment.size + page - 1) & -page))
				return true;
	return false;
}

/* These profiles have no build-ids, which leaves a file's layout, its times and its inode. */
static void check_build(const struct adder *adder, struct listed_binary *listed,
			const struct region *region)
{
	struct stat status;

	if (!listed->binary->machine || region->path.ptr[0] != '/')
		return;

	bool fits = fits_segment(listed->binary, region);

	if (adder->load->options->perf.symfs) {
		listed->is_other_file |= !fits;
	} else if (stat(listed->path, &status) == 0) {
		listed->is_other_build |= !fits || span_ends(region->path, " (deleted)") ||
					  (adder->written.tv_sec &&
					   timespec_is_later(status.st_mtim, adder->written) &&
					   timespec_is_later(status.st_ctim, adder->written));
		listed->is_other_file |= region->identity.inode &&
					 region->identity.inode != status.st_ino;
	}
}

static uint32_t locate_in(struct adder *adder, const struct region *region, uint64_t address)
{
	struct listed_binary **listed = &adder->mapped[region - adder->records->regions.items];
	uint64_t offset = address - region->start + region->offset;
	struct span path = region->path;

	span_strip_suffix(&path, " (deleted)");
	if (!*listed) {
		*listed = binaries_find(&adder->binaries, path, (struct build_id){ 0 });
		check_build(adder, *listed, region);
	}

	const char *function = binaries_function(*listed, offset);

	if (adder->records->is_heap && function && is_allocator_function(span_of(function)))
		return IN_ALLOCATOR;
	return binaries_locate(&adder->binaries, *listed, offset);
}

static const struct region *region_at(const struct records *records, uint64_t address)
{
	if (!records->regions.count)
		return NULL;
	return bsearch(&address, records->regions.items, records->regions.count,
		       sizeof(struct region), against_region);
}

static uint32_t locate(struct adder *adder, uint64_t address)
{
	const struct records *records = adder->records;
	const struct region *region = region_at(records, address);
	const struct given_name *given = dict_find(&records->named, DICT_KEY(address));
	uint64_t unadjusted = address + 1; /* jeprof lists a leaf's address as the record has it. */
	char name[sizeof("0x") + 2 * sizeof(address)];

	if (records->is_heap && region && is_allocator_module(region->path))
		return IN_ALLOCATOR;
	if (given || (given = dict_find(&records->named, DICT_KEY(unadjusted))))
		return records->is_heap && given->is_allocator ? IN_ALLOCATOR : given->location;
	if (region)
		return locate_in(adder, region, address);
	adder->lacks_mapping = true;
	snprintf(name, sizeof(name), "0x%" PRIx64, address);
	return profile_name(adder->load->profile, span_of(name));
}

/* A stack ends where it enters the allocator. */
static void build_path(struct adder *adder, const struct record *record)
{
	const struct records *records = adder->records;

	adder->collector.path.depth = 0;
	for (size_t at = record->first + record->depth; at-- > record->first;) {
		uint32_t index = records->stacks.frames[at];
		struct known *location = &adder->locations[index];

		if (!location->is_known)
			*location = (struct known){ locate(adder, records->addresses.ids[index]),
						    true };
		if (location->id == IN_ALLOCATOR)
			break;
		path_push(&adder->collector.path, location->id);
	}
}

static uint32_t labels_of(struct adder *adder, uint32_t thread)
{
	struct known *labels = &adder->labels[thread];

	if (thread && !labels->is_known)
		*labels = (struct known){ collector_name_thread(
						  &adder->collector,
						  adder->records->threads.texts[thread - 1], -1),
					  true };
	return labels->id;
}

static bool add_metric(struct adder *adder, size_t column, struct error *error)
{
	const struct records *records = adder->records;
	struct metrics *metrics = &adder->load->metrics;
	uint32_t metric = metrics_add(metrics, records->metrics[column].name,
				      records->metrics[column].unit);

	metrics_prefer(metrics, metric);
	for (size_t i = 0; metrics_need(metrics, metric) && i < records->all.count; i++) {
		const struct record *record = &records->all.items[i];

		if (!record->values[column])
			continue;
		if (!allowance_spend(&adder->allowance, record->depth))
			return error_set(error, ALLOWANCE_MESSAGE);
		build_path(adder, record);
		adder->collector.labels = labels_of(adder, record->thread);
		if (!collector_add(&adder->collector, metric, weight_of(record->values[column]),
				   error))
			return false;
	}
	return true;
}

static bool has_weight(const struct records *records, size_t column)
{
	for (size_t i = 0; i < records->all.count; i++)
		if (records->all.items[i].values[column])
			return true;
	return false;
}

bool records_add(struct records *records, struct load *load, const struct input *in, uint64_t size,
		 struct error *error)
{
	struct adder adder = {
		.records = records,
		.load = load,
		.binaries = { .load = load },
		.mapped = alloc_zeroed(records->regions.count, sizeof(struct listed_binary *)),
		.locations = alloc_zeroed(records->addresses.count, sizeof(struct known)),
		.labels = alloc_zeroed(records->threads.count + 1, sizeof(struct known)),
		.allowance = allowance_for(size),
	};
	struct stat status;
	bool ok = true;

	if (fstat(in->fd, &status) == 0 && S_ISREG(status.st_mode))
		adder.written = status.st_mtim;
	LIST_SORT(records->regions, by_start);
	collector_open(&adder.collector, load);
	for (size_t column = 0; ok && column < RECORD_VALUES; column++)
		if (has_weight(records, column))
			ok = add_metric(&adder, column, error);
	if (adder.lacks_mapping && !records->named.count) {
		load->report->damaged |= !records->regions.count;
		report_remark(
			load->report,
			"%s lists no file for %s of its addresses, as when its end is cut off",
			in->name, records->regions.count ? "some" : "any");
	}
	collector_close(&adder.collector);
	binaries_close(&adder.binaries);
	free(adder.mapped);
	free(adder.locations);
	free(adder.labels);
	records_release(records);
	return ok || error_set(error, "%s: %s", in->name, error->text);
}

void records_release(struct records *records)
{
	free(records->all.items);
	free(records->regions.items);
	path_release(&records->stacks);
	intern_release(&records->threads);
	id_map_release(&records->addresses);
	dict_release(&records->named);
	arena_release(&records->texts);
	*records = (struct records){ 0 };
}
