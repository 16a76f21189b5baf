#include "flamegraph/source/finder.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/lines.h"
#include "common/symbols/files.h"

#define LARGEST_SOURCE_MIB 64
#define COPY_SECONDS 2 /* Files that were copied with a profile may be so much newer than it. */
#define CURE_FOR_AGE " (if it is the same text, backdate it with touch -r)"

/* The search for one source file. */
struct file_search {
	struct finder *finder;
	const struct body *body;
	struct source_file *file;
	struct buffer trouble; /* With the first candidate that exists. */
};

static bool is_newer_than_profile(const struct finder *finder, struct timespec time)
{
	return finder->options->recorded && time.tv_sec > finder->options->recorded + COPY_SECONDS;
}

struct binary *finder_binary(struct finder *finder, struct frame frame)
{
	const char *const key[] = { frame_binary(frame).ptr, frame.mapping->build_id.ptr };
	struct binary **binary = dict_add(&finder->binaries, DICT_KEY(key), sizeof(*binary));
	struct build_id id = build_id_in_digits(frame.mapping->build_id);

	if (!*binary) {
		char *path = alloc_string(frame_binary(frame));

		*binary = binary_open(&(struct binary_request){
			.path = path, .build_id = id, .symfs = finder->options->symfs });
		free(path);
	}
	if (!(*binary)->machine || (!id.len && is_newer_than_profile(finder, (*binary)->modified)))
		return NULL;
	return *binary;
}

static struct binary *binary_that_names(struct finder *finder, const struct body *body)
{
	for (size_t i = 0; i < body->instructions.count; i++) {
		struct frame frame = body->instructions.items[i]->frame;
		struct binary *binary = finder_binary(finder, frame);

		if (!binary || !frame.file.len)
			continue;
		binary_calls(binary, frame_offset(frame), &finder->calls);
		for (size_t call = 0; call < finder->calls.count; call++)
			if (span_equal(finder->calls.items[call].file, frame.file))
				return binary;
	}
	return NULL;
}

static bool lies_in(const char *path, const char *folder)
{
	struct span rest = span_of(path);

	return folder && span_strip_prefix(&rest, folder) &&
	       (span_starts(rest, "/") || strcmp(folder, "/") == 0);
}

static bool is_in_our_folders(const struct source_options *options, const char *path)
{
	char *here = realpath(".", NULL);
	bool found = lies_in(path, here);

	free(here);
	for (size_t i = 0; i < options->folders.count; i++)
		found |= lies_in(path, options->folders.items[i]);
	return found;
}

/* Both return what is wrong, or NULL. `binary` is one that names the file, or NULL. */
static const char *check_age(const struct finder *finder, const struct binary *binary,
			     struct timespec modified)
{
	if (binary && timespec_is_later(modified, binary->modified))
		return "is newer than the binary" CURE_FOR_AGE;
	if (!binary && is_newer_than_profile(finder, modified))
		return "is newer than the profile" CURE_FOR_AGE;
	return NULL;
}

static const char *read_text(const struct file_search *search, const struct binary *binary,
			     const char *path)
{
	struct buffer *text = &search->file->text;
	int fd = regular_file_open(path);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) != 0)
		return errno == EINVAL ? "is not a regular file" : "cannot be read";

	const char *trouble = status.st_size > LARGEST_SOURCE_MIB << 20 ?
				      "is larger than the limit of 64 MiB" :
				      check_age(search->finder, binary, status.st_mtim);
	size_t size = trouble ? 0 : (size_t)status.st_size;

	if (read(fd, buffer_reserve(text, size), size) != (ssize_t)size)
		trouble = "cannot be read";
	close(fd);
	text->len = trouble ? 0 : size;
	return span_has(buffer_span(text), '\0') ? "is not UTF-8 text" : trouble;
}

static bool try_path(struct file_search *search, const char *candidate, bool is_as_named)
{
	char *path = realpath(candidate, NULL);

	if (!path)
		return false;

	/* Asked only of a file that exists, since it reads the debug information. */
	const struct binary *binary = binary_that_names(search->finder, search->body);
	const char *trouble =
		(is_as_named && binary) || is_in_our_folders(search->finder->options, path) ?
			read_text(search, binary, path) :
			"is outside the working folder, and no binary here names it; see --source-dir";

	if (!trouble) {
		struct lines lines = { .text = buffer_span(&search->file->text) };

		for (struct span line; lines_next(&lines, &line);)
			LIST_ADD(search->file->lines, line);
		search->file->path = path;
		return true;
	}
	if (!search->trouble.len)
		buffer_printf(&search->trouble, "%s %s", candidate, trouble);
	search->file->text.len = 0;
	free(path);
	return false;
}

static bool try_in_folder(struct file_search *search, const char *folder, struct span name)
{
	struct buffer path = { 0 };

	buffer_printf(&path, "%s/", folder);
	buffer_add(&path, name);

	bool found = try_path(search, buffer_string(&path), false);

	buffer_release(&path);
	return found;
}

/* For /a/b/c.h, it tries a/b/c.h in each folder, then b/c.h, then c.h: that first in one named b.
 */
static bool try_folders(struct file_search *search, struct span name)
{
	const struct source_options *options = search->finder->options;

	for (struct span parent = SPAN(""); name.len; parent = span_split(&name, '/')) {
		for (int is_namesake = true; is_namesake >= false; is_namesake--) {
			for (size_t i = 0; i < options->folders.count; i++) {
				const char *folder = options->folders.items[i];

				if (span_equal(span_basename(span_of(folder)), parent) ==
					    is_namesake &&
				    try_in_folder(search, folder, name))
					return true;
			}
		}
	}
	return false;
}

/* The JVM tells no files: a.b.Outer$Inner.method is taken to be in a/b/Outer.java. */
static void add_class_file(struct buffer *name, struct span method)
{
	struct span class = span_before(method, span_find_last(method, '.'));

	buffer_add_replacing(name, span_until(class, "$"), '.', '/');
	buffer_add_string(name, ".java");
}

static void add_file_name(struct buffer *name, const struct body *body)
{
	struct span file = body->whole.frame.file;
	bool is_url = span_strip_prefix(&file, "file://");

	if (!file.len)
		add_class_file(name, body->whole.frame.name);
	for (size_t i = 0; i < file.len; i++) {
		uint64_t byte = (unsigned char)file.ptr[i];

		if (is_url && byte == '%' && i + 2 < file.len &&
		    span_to_hex(span_slice(file, i + 1, i + 3), &byte))
			i += 2;
		buffer_add_byte(name, (char)byte);
	}
}

const struct source_file *finder_source(struct finder *finder, const struct body *body)
{
	struct buffer name = { 0 };

	add_file_name(&name, body);

	struct source_file *file = dict_add(&finder->files, buffer_span(&name), sizeof(*file));

	if (!file->path && !file->trouble) {
		struct file_search search = { finder, body, file, { 0 } };

		if (!try_path(&search, buffer_string(&name), true) &&
		    !try_folders(&search, buffer_span(&name))) {
			if (!search.trouble.len)
				buffer_printf(&search.trouble, "%s was not found; see --source-dir",
					      buffer_string(&name));
			file->trouble = alloc_string(buffer_span(&search.trouble));
		}
		buffer_release(&search.trouble);
	}
	buffer_release(&name);
	return file;
}

void finder_release(struct finder *finder)
{
	for (size_t i = 0; i < finder->files.count; i++) {
		struct source_file *file = finder->files.items[i];

		free(file->path);
		free(file->trouble);
		free(file->lines.items);
		buffer_release(&file->text);
	}
	for (size_t i = 0; i < finder->binaries.count; i++)
		binary_close(*(struct binary **)finder->binaries.items[i]);
	dict_release(&finder->files);
	dict_release(&finder->binaries);
	source_calls_release(&finder->calls);
}
