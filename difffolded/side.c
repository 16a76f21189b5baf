#include "difffolded/side.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "common/base/buffer.h"

static void add_path(struct cli_operands *files, const char *folder, const char *name)
{
	struct buffer path = { 0 };
	bool parted = !*folder || span_ends(span_of(folder), "/");

	buffer_printf(&path, "%s%s%s", folder, parted ? "" : "/", name);
	files->items = alloc_resize(files->items, files->count + 2, sizeof(*files->items));
	files->items[files->count++] = buffer_string(&path);
	files->items[files->count] = NULL;
}

/* The folder of `perf record --threads`, which a file named data heads, is a single run. */
static bool is_folder_of_runs(const char *path)
{
	int folder = strcmp(path, "-") == 0 ? -1 : open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	bool of_runs = folder >= 0 && faccessat(folder, "data", F_OK, 0) != 0;

	if (folder >= 0)
		close(folder);
	return of_runs;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

bool side_list(struct cli_operands *files, const char *operand, struct error *error)
{
	if (!is_folder_of_runs(operand)) {
		add_path(files, "", operand);
		return true;
	}

	struct dirent **entries;
	int count = scandir(operand, &entries, is_visible, versionsort);

	if (count < 0)
		return error_set(error, "cannot list '%s': %s", operand, strerror(errno));
	for (int i = 0; i < count; i++) {
		add_path(files, operand, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return count > 0 || error_set(error, "the folder '%s' holds no runs", operand);
}

void side_release(struct cli_operands *files)
{
	for (size_t i = 0; i < files->count; i++)
		free((char *)files->items[i]);
	free(files->items);
}
