#include "common/symbols/perf-map.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/symbols/files.h"

#define SHORTEST_NAME 3 /* perf passes over a line with less. */

static bool take_hex(struct span *line, uint64_t *value)
{
	struct span word = span_take_word(line);

	span_strip_prefix(&word, "0x");
	return span_to_hex(word, value);
}

/* Nothing tells whose a process was once it has gone. */
static bool may_be_of(uid_t owner, int32_t pid)
{
	struct stat process;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d", pid);
	return owner == 0 || owner == geteuid() || stat(path, &process) != 0 ||
	       owner == process.st_uid;
}

static const char *objection_to(int located, int32_t pid)
{
	struct stat status;

	if (fstat(located, &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink > 1)
		return "is a link, or no regular file";
	return may_be_of(status.st_uid, pid) ? NULL : "belongs to another user than the process";
}

/* A text has no holes, and one of a terabyte would cost its maker nothing. */
static bool read_up_to_hole(int fd, size_t from, struct buffer *contents)
{
	off_t end = lseek(fd, (off_t)from, SEEK_HOLE);
	ssize_t got = 1;

	for (off_t at = (off_t)from; got > 0 && at < end; at += got) {
		got = pread(fd, buffer_reserve(contents, (size_t)(end - at)), (size_t)(end - at),
			    at);
		contents->len += got > 0 ? (size_t)got : 0;
	}
	return got >= 0;
}

static bool is_alive(int32_t pid)
{
	return pid > 0 && getpgid(pid) >= 0;
}

static bool read_news(struct perf_map *map, const char *path, struct buffer *contents)
{
	int fd = path_locate(path, O_NOFOLLOW);

	if (fd < 0)
		return false;
	/* A stranger's file does not become the process's own by its exit. */
	if (!map->refusal || is_alive(map->pid))
		map->refusal = objection_to(fd, map->pid);
	if (!map->refusal && (fd = located_file_open(fd, path)) < 0)
		return false;

	bool ok = !map->refusal && read_up_to_hole(fd, map->read_to, contents);

	close(fd);
	return ok;
}

bool perf_map_load(struct perf_map *map, const char *path, struct symtab *table)
{
	struct buffer contents = { 0 };
	bool ok = read_news(map, path, &contents);
	struct span rest = buffer_span(&contents);

	if (map->is_growing)
		rest.len = span_has(rest, '\n') ? span_find_last(rest, '\n') + 1 : 0;
	map->read_to += rest.len;
	while (rest.len > 0) {
		struct span line = span_split(&rest, '\n');
		uint64_t start, size;

		if (take_hex(&line, &start) && take_hex(&line, &size) && line.len > SHORTEST_NAME)
			symtab_add(table, start, size, symtab_keep(table, span_trim(line)));
	}
	buffer_release(&contents);
	return ok;
}
