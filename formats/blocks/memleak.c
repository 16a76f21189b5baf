#include "formats/blocks/memleak.h"

#include "common/base/limits.h"
#include "formats/blocks/block.h"
#include "formats/blocks/generic-frame.h"
#include "formats/shared/stray-lines.h"

#define REPORT_HEADING " stacks with outstanding allocations:"
#define LEAK_HEADING " allocations from stack"

struct leak {
	weight_t bytes;
	size_t start; /* Of its frames, which follow the others' in the block's path. */
};

struct leak_report {
	struct block block;
	LIST_OF(struct leak) leaks;
	bool indents; /* Some frame was indented, so an unindented line is no frame. */
};

bool memleak_wrote(struct span head)
{
	return span_contains(head, REPORT_HEADING) || span_contains(head, LEAK_HEADING);
}

/* `96 bytes in 3 allocations from stack` */
static bool start_leak(struct leak_report *report, struct span text)
{
	weight_t bytes;

	if (!span_ends(text, LEAK_HEADING) || !weight_parse(span_take_word(&text), &bytes))
		return false;
	LIST_ADD(report->leaks, (struct leak){ bytes, report->block.path.depth });
	return true;
}

static void add_frame(struct leak_report *report, struct chunk *chunk, struct span line)
{
	struct block *block = &report->block;
	struct span text = span_trim_start(line);
	struct fingerprint key = fingerprint_of(text);
	const struct leak *leak = report->leaks.count ?
					  &report->leaks.items[report->leaks.count - 1] :
					  NULL;
	uint32_t name;

	report->indents |= leak && text.len < line.len;
	if (!leak || (report->indents && text.len == line.len)) {
		chunk_skip(chunk, "outside any leak");
	} else if (block->path.depth - leak->start == LIMIT_DEPTH) {
		chunk_fail(chunk, LIMIT_DEPTH_MESSAGE);
	} else if (memo_get(&block->frames.known, key, &name)) {
		block_add(block, chunk, name);
	} else {
		generic_frame_leak_name(text, &block->line);
		block_add_name(block, chunk, &key);
	}
}

static void read_line(struct leak_report *report, struct chunk *chunk, struct span line)
{
	struct span text = span_trim_start(line);

	if (span_ends(text, REPORT_HEADING))
		report->leaks.count = report->block.path.depth = 0;
	else if (text.len && !stray_line_is(line) && !span_starts(text, "addr = ") &&
		 !start_leak(report, text))
		add_frame(report, chunk, line);
}

static void add_leaks(struct leak_report *report, struct chunk *chunk)
{
	struct path *all = &report->block.path;

	while (report->leaks.count) {
		struct leak leak = report->leaks.items[--report->leaks.count];
		size_t depth = all->depth - leak.start;
		struct path path = { depth ? all->frames + leak.start : NULL, depth, depth };

		path_reverse(&path, 0);
		if (!tally_add(report->block.tally, &path, report->block.metric, leak.bytes))
			chunk_fail(chunk, LIMIT_DEPTH_MESSAGE);
		all->depth = leak.start;
	}
}

static void parse(void *report, struct chunk *chunk)
{
	for (struct span line; lines_next(&chunk->lines, &line);)
		read_line(report, chunk, stray_without_interrupts(line));
	if (chunk->last)
		add_leaks(report, chunk);
}

bool memleak_read(struct load *load, struct input *in, struct error *error)
{
	struct leak_report report = { 0 };

	load_set_unit(load, "bytes");
	block_open(&report.block, load);

	bool ok = load_lines(load, in, parse, &report, error);

	block_close(&report.block);
	free(report.leaks.items);
	return ok;
}
