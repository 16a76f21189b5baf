#include "common/symbols/stripped/packages.h"

#include <glob.h>

#include "common/symbols/files.h"

/* Each has a package's paths, a line each. dpkg-query takes ten times as long to search them. */
#define LISTS "/var/lib/dpkg/info/%s*.list"

static bool has_line(struct span text, struct span line)
{
	const char *end = text.ptr + text.len;

	for (const char *at = text.ptr; (at = memmem(at, (size_t)(end - at), line.ptr, line.len));
	     at++)
		if (at > text.ptr && at[-1] == '\n' && at + line.len < end && at[line.len] == '\n')
			return true;
	return false;
}

static bool is_listed(const char *list, struct span path, struct buffer *text)
{
	text->len = 0;
	/* A package may list under /lib what the system keeps under /usr/lib. */
	return regular_file_read(list, text) &&
	       (has_line(buffer_span(text), path) ||
		(span_strip_prefix(&path, "/usr") && has_line(buffer_span(text), path)));
}

static bool search(struct buffer *name, const char *path, const char *prefix)
{
	struct buffer text = { 0 };
	glob_t lists = { 0 };
	bool found = false;

	buffer_printf(&text, LISTS, prefix);
	glob(buffer_string(&text), 0, NULL, &lists);
	for (size_t i = 0; i < lists.gl_pathc && !found; i++) {
		struct span file = span_basename(span_of(lists.gl_pathv[i]));

		if (!(found = is_listed(lists.gl_pathv[i], span_of(path), &text)))
			continue;
		span_strip_suffix(&file, ".list");

		struct span package = span_split(&file, ':'); /* Its architecture may follow. */

		buffer_add(name, package);
		/* The C library's is older than the packages that Debian makes for all others. */
		buffer_add_string(name, span_is(package, "libc6") ? "-dbg" : "-dbgsym");
	}
	globfree(&lists);
	buffer_release(&text);
	return found;
}

/* Reading all the lists takes 20 ms, and many a package is named after its program. */
bool packages_add_debug_name(struct buffer *name, const char *path)
{
	return search(name, path, span_basename(span_of(path)).ptr) || search(name, path, "");
}
