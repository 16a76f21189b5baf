#include "flamegraph/source/options.h"

#include <errno.h>
#include <sys/stat.h>

bool source_parse_folder(const char *text, void *target, struct error *error)
{
	struct source_options *options = target;
	char *folder = realpath(text, NULL);
	struct stat status;

	if (!folder)
		return error_set(error, "'%s': %s", text, strerror(errno));
	LIST_ADD(options->folders, folder);
	return (stat(folder, &status) == 0 && S_ISDIR(status.st_mode)) ||
	       error_set(error, "'%s' is not a folder", text);
}

void source_options_release(struct source_options *options)
{
	pattern_free(options->annotated);
	for (size_t i = 0; i < options->folders.count; i++)
		free(options->folders.items[i]);
	free(options->folders.items);
}
