#include "formats/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/io/files/period.h"

struct listing {
	LIST_OF(struct listed {
		const char *path;
		struct period period; /* Zeroed for any other file. */
	}) files;
	struct arena *memory;
	size_t periods;
	struct time_extent extent; /* Of those. */
};

static void add_file(struct listing *listing, const char *folder, const char *name)
{
	bool is_parted = !*folder || span_ends(span_of(folder), "/");
	struct buffer path = { 0 };
	struct period period = { 0 };

	buffer_printf(&path, "%s%s%s", folder, is_parted ? "" : "/", name);
	if (period_of_file(name, &period)) {
		listing->periods++;
		time_extent_add(&listing->extent, period.start);
		time_extent_add(&listing->extent, period.end - 1);
	}
	buffer_add_byte(&path, 0);
	LIST_ADD(listing->files,
		 (struct listed){ arena_copy(listing->memory, buffer_span(&path)).ptr, period });
	buffer_release(&path);
}

/* The folder of `perf record --threads`, which a file named data heads, is a single input. */
static bool is_folder_of_inputs(const char *path)
{
	int folder = strcmp(path, "-") == 0 ? -1 : open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	bool of_inputs = folder >= 0 && faccessat(folder, "data", F_OK, 0) != 0;

	if (folder >= 0)
		close(folder);
	return of_inputs;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static bool add_folder(struct listing *listing, const char *folder, struct report *report,
		       struct error *error)
{
	struct dirent **entries;
	struct period period;
	int count = scandir(folder, &entries, is_visible, versionsort), others = 0;
	bool has_periods = false;

	if (count < 0)
		return error_set(error, "cannot list '%s': %s", folder, strerror(errno));
	for (int i = 0; i < count && !has_periods; i++)
		has_periods = period_of_file(entries[i]->d_name, &period);
	for (int i = 0; i < count; i++) {
		if (!has_periods || period_of_file(entries[i]->d_name, &period))
			add_file(listing, folder, entries[i]->d_name);
		else if (!others++)
			report_remark(report, "left out what is no period in '%s', such as '%s'",
				      folder, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return count > 0 || error_set(error, "the folder '%s' holds no files", folder);
}

static bool keep_periods_within(struct listing *listing, struct time_range *range,
				struct report *report, struct error *error)
{
	size_t kept = 0;
	uint64_t recorded = 0;

	if (!time_range_settle(range, listing->extent, report, error))
		return false;

	uint64_t start = MAX(range->start, listing->extent.first);
	uint64_t end = MIN(range->end, listing->extent.last);

	for (size_t i = 0; i < listing->files.count; i++) {
		struct listed file = listing->files.items[i];

		if (file.period.end <= range->start ||
		    !time_range_holds(range, MAX(file.period.start, range->start)))
			continue;
		listing->files.items[kept++] = file;
		recorded += MIN(file.period.end, range->end) - MAX(file.period.start, range->start);
	}
	listing->files.count = kept;
	if (!kept)
		return error_set(error,
				 "nothing was recorded then: the periods run from %s to %s%s",
				 clock_format(listing->extent.first).text,
				 clock_format(listing->extent.last + 1).text,
				 start < end ? ", with a gap there" : "");

	uint64_t asked = (range->end < UINT64_MAX ? range->end : end) -
			 (range->start ? range->start : start);

	if (recorded + CLOCK_SECOND <= asked)
		report_remark(report, "only %.*f of those %.0f seconds were recorded",
			      recorded < CLOCK_SECOND ? 3 : 0, (double)recorded / CLOCK_SECOND,
			      (double)asked / CLOCK_SECOND);
	return true;
}

bool folders_expand(struct cli_operands *files, struct arena *memory, struct cli_operands operands,
		    struct time_range *range, struct report *report, struct error *error)
{
	struct listing listing = { .memory = memory };
	bool ok = true;

	for (size_t i = 0; ok && i < operands.count; i++) {
		if (is_folder_of_inputs(operands.items[i]))
			ok = add_folder(&listing, operands.items[i], report, error);
		else
			add_file(&listing, "", operands.items[i]);
	}
	/* No name tells when the first sample was taken. */
	if (ok && range->given && listing.periods == listing.files.count &&
	    !time_range_has(range, TIME_AFTER_FIRST))
		ok = keep_periods_within(&listing, range, report, error);
	files->items = arena_alloc(memory, (listing.files.count + 1) * sizeof(*files->items));
	files->items[listing.files.count] = NULL;
	for (files->count = 0; files->count < listing.files.count; files->count++)
		files->items[files->count] = listing.files.items[files->count].path;
	free(listing.files.items);
	return ok;
}
