#include "common/symbols/perf-map.h"

#include "common/symbols/files.h"

#define SHORTEST_NAME 3 /* perf passes over a line with less. */

static bool take_hex(struct span *line, uint64_t *value)
{
	struct span word = span_take_word(line);

	span_strip_prefix(&word, "0x");
	return span_to_hex(word, value);
}

bool perf_map_load(struct symtab *table, const char *path, size_t *read_to)
{
	struct buffer contents = { 0 };
	bool ok = regular_file_read(path, &contents);

	struct span rest = buffer_span(&contents);

	if (read_to) {
		rest = span_from(rest, lesser(*read_to, rest.len));
		rest.len = span_has(rest, '\n') ? span_find_last(rest, '\n') + 1 : 0;
		*read_to += rest.len;
	}
	while (rest.len > 0) {
		struct span line = span_split(&rest, '\n');
		uint64_t start, size;

		if (take_hex(&line, &start) && take_hex(&line, &size) && line.len > SHORTEST_NAME)
			symtab_add(table, start, size, symtab_keep(table, span_trim(line)));
	}
	buffer_release(&contents);
	return ok;
}
