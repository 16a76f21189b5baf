/* sheet.h - rows of text with weights in the margin, in the columns of --top. */
#ifndef FLAMEGRAPH_SOURCE_SHEET_H
#define FLAMEGRAPH_SOURCE_SHEET_H

#include "flamegraph/source/heat.h"

enum row_kind { ROW_TITLE, ROW_REMARK, ROW_HEADINGS, ROW_WHOLE, ROW_CODE };

struct sheet_row {
	enum row_kind kind;
	struct function figures; /* Its name is the row's text. */
};

/* Starts zeroed. */
struct sheet {
	struct sheet_row *items;
	size_t count, capacity;
	struct buffer text; /* Of the row in the making. */
	struct arena memory;
};

/* Makes a row of the text so far and this ending. `spot` may be NULL. */
static inline void sheet_end_row(struct sheet *sheet, const char *ending, enum row_kind kind,
				 const struct spot *spot)
{
	struct sheet_row row = { .kind = kind };

	buffer_add_string(&sheet->text, ending);
	row.figures.name = arena_copy(&sheet->memory, span_trim_end(buffer_span(&sheet->text)));
	if (spot) {
		row.figures.self = spot->self;
		row.figures.total = spot->total;
	}
	LIST_ADD(*sheet, row);
	sheet->text.len = 0;
}

static inline void sheet_release(struct sheet *sheet)
{
	free(sheet->items);
	buffer_release(&sheet->text);
	arena_release(&sheet->memory);
	*sheet = (struct sheet){ 0 };
}

#endif
