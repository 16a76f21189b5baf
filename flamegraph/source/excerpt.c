#include "flamegraph/source/excerpt.h"

#include "common/base/utf8.h"

#define CONTEXT_LINES 12 /* On each side of a sampled line, within its function. */
#define TAB_WIDTH 4
#define LONGEST_LINE 240

struct line_range {
	size_t first, last;
};

static size_t indent_of(struct span line)
{
	return span_leading(line, is_blank);
}

/* No profile tells where a function ends. In any language, that is before the next line that is
 * indented no more than its heading, unless that line closes it. */
static size_t find_end(const struct source_file *file, size_t heading, size_t sampled)
{
	const struct span *lines = file->lines.items;
	size_t outer = indent_of(lines[heading - 1]), end = sampled;
	struct span own = span_trim(lines[sampled - 1]);

	if (indent_of(lines[sampled - 1]) <= outer && span_ends(own, "}"))
		return end;
	for (size_t next = sampled + 1; next <= lesser(file->lines.count, sampled + CONTEXT_LINES);
	     next++) {
		struct span line = span_trim(lines[next - 1]);

		if (line.len && indent_of(lines[next - 1]) <= outer && !span_is(line, "{"))
			return span_starts(line, "}") || span_is(line, "end") ? next : end;
		end = line.len ? next : end;
	}
	return end;
}

static struct line_range range_around(const struct source_file *file, struct frame sampled,
				      size_t margin)
{
	size_t line = sampled.line, heading = sampled.first_line;

	if (!heading || heading > line)
		return (struct line_range){ line - lesser(margin, line - 1),
					    lesser(line + margin, file->lines.count) };
	return (struct line_range){ line - lesser(CONTEXT_LINES, line - heading),
				    find_end(file, heading, line) };
}

static void add_range(struct excerpt *excerpt, const struct source_file *file,
		      struct line_range range)
{
	for (size_t line = range.first; line <= range.last; line++)
		LIST_ADD(*excerpt, (struct excerpt_line){ (unsigned)line, NULL,
							  file->lines.items[line - 1] });
}

/* Of two with one number, that with a weight comes first. */
static int by_number(const void *left, const void *right)
{
	const struct excerpt_line *a = left, *b = right;

	return a->number != b->number ? ORDER(a->number, b->number) : ORDER(!a->spot, !b->spot);
}

static void drop_repeats(struct excerpt *excerpt)
{
	size_t kept = 0;

	LIST_SORT(*excerpt, by_number);
	for (size_t i = 0; i < excerpt->count; i++)
		if (!kept || excerpt->items[i].number != excerpt->items[kept - 1].number)
			excerpt->items[kept++] = excerpt->items[i];
	excerpt->count = kept;
}

struct excerpt excerpt_choose(struct finder *finder, const struct body *body, unsigned margin)
{
	const struct source_file *file = finder_source(finder, body);
	struct excerpt excerpt = { .trouble = file->trouble };

	if (file->path && body->lines.items[body->lines.count - 1]->frame.line > file->lines.count)
		excerpt.trouble = "the file that was found is too short to be the right one";
	excerpt.path = excerpt.trouble ? NULL : file->path;
	for (size_t i = 0; i < body->lines.count; i++) {
		const struct spot *spot = body->lines.items[i];
		unsigned line = spot->frame.line, heading = spot->frame.first_line;

		if (!line)
			continue;
		LIST_ADD(excerpt, (struct excerpt_line){
					  line, spot,
					  excerpt.path ? file->lines.items[line - 1] : SPAN("") });
		if (!excerpt.path)
			continue;
		add_range(&excerpt, file, range_around(file, spot->frame, margin));
		if (heading && heading <= line)
			add_range(&excerpt, file, (struct line_range){ heading, heading });
	}
	drop_repeats(&excerpt);
	return excerpt;
}

void excerpt_add_text(struct buffer *out, struct span line)
{
	size_t column = 0;

	while (line.len && column < LONGEST_LINE) {
		struct span character = utf8_head(line, 1);
		size_t width = span_is(character, "\t") ? TAB_WIDTH - column % TAB_WIDTH : 0;

		if (width)
			buffer_printf(out, "%*s", (int)width, "");
		else
			utf8_add_printable(out, character);
		column += width ? width : 1;
		line = span_from(line, character.len);
	}
	if (line.len)
		buffer_add_string(out, "...");
}
