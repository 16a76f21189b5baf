#include "formats/trees/csv-tree.h"

#include "formats/trees/call-tree.h"

#define MOST_COLUMNS 256
#define ABSENT MOST_COLUMNS

struct sheet {
	const struct csv_layout *layout;
	char separator;
	size_t name, module, file, level; /* These and `weights` are columns. */
	size_t weights[CALL_TREE_WEIGHTS];
	struct csv_measure measures[CALL_TREE_WEIGHTS];
	size_t measure_count;

	/* The current line's. The one at ABSENT stays empty. */
	struct span cells[MOST_COLUMNS + 1];
	size_t cell_count;
	struct buffer unquoted;
};

/* VTune puts a name's indent before its quote, and a spreadsheet after. Both keep it here. */
static bool split_cells(struct sheet *sheet, struct span line)
{
	char *end = buffer_reserve(&sheet->unquoted, line.len), *start = end;
	bool in_quotes = false;

	sheet->cell_count = 0;
	for (size_t at = 0; at <= line.len && sheet->cell_count < MOST_COLUMNS; at++) {
		if (at == line.len || (line.ptr[at] == sheet->separator && !in_quotes)) {
			sheet->cells[sheet->cell_count++] = (struct span){ start, end - start };
			start = end;
		} else if (line.ptr[at] != '"') {
			*end++ = line.ptr[at];
		} else if (in_quotes && span_starts(span_from(line, at), "\"\"")) {
			*end++ = line.ptr[at++];
		} else {
			in_quotes = !in_quotes;
		}
	}
	sheet->cells[ABSENT] = SPAN("");
	return !in_quotes;
}

static struct span cell_at(const struct sheet *sheet, size_t column)
{
	return sheet->cells[column < sheet->cell_count ? column : ABSENT];
}

static size_t find_column(const struct sheet *sheet, const char *heading)
{
	for (size_t column = 0; heading && column < sheet->cell_count; column++)
		if (span_is(span_trim(sheet->cells[column]), heading))
			return column;
	return ABSENT;
}

static bool is_heading(struct sheet *sheet, struct span line)
{
	const struct csv_layout *layout = sheet->layout;
	char earlier = sheet->separator;

	if (!span_contains(line, layout->name))
		return false;
	for (const char *separator = ",;\t"; *separator; separator++) {
		sheet->separator = *separator;
		if (split_cells(sheet, line) && sheet->cell_count > 1 &&
		    find_column(sheet, layout->name) != ABSENT &&
		    (!layout->level || find_column(sheet, layout->level) != ABSENT))
			return true;
	}
	sheet->separator = earlier;
	return false;
}

static bool read_heading(struct call_tree *tree, struct sheet *sheet)
{
	const struct csv_layout *layout = sheet->layout;
	const char *latest = "";

	call_tree_begin(tree);
	sheet->measure_count = 0;
	sheet->name = find_column(sheet, layout->name);
	sheet->module = find_column(sheet, layout->module);
	sheet->file = find_column(sheet, layout->file);
	sheet->level = find_column(sheet, layout->level);
	for (const struct csv_measure *measure = layout->measures; measure->column; measure++) {
		size_t column = find_column(sheet, measure->column);

		if (column == ABSENT || strcmp(measure->metric, latest) == 0)
			continue;
		latest = measure->metric;
		sheet->weights[sheet->measure_count] = column;
		sheet->measures[sheet->measure_count++] = *measure;
	}
	return sheet->measure_count ||
	       error_set(&tree->error, "no column here can be weighed; export one such as '%s'",
			 layout->measures->column);
}

static bool is_not_digit(char c)
{
	return !is_digit(c);
}

/* Adds `1,234`, `1.234` or `1 234` as 1234. What parts the groups may take several bytes. */
static bool add_ungrouped(struct buffer *plain, struct span text)
{
	for (bool is_first = true; text.len; is_first = false) {
		struct span digits = span_take(&text, is_digit);

		if (is_first ? !digits.len : digits.len != strlen("000"))
			return false;
		buffer_add(plain, digits);
		if (text.len && (is_letter(text.ptr[0]) || !span_trailing(text, is_digit)))
			return false;
		span_take(&text, is_not_digit);
	}
	return true;
}

/* In a column that has fractions, the last '.' or ',' is the decimal mark. */
static bool parse_weight(struct span text, unsigned scale, struct buffer *plain, weight_t *weight)
{
	size_t mark = text.len;

	for (size_t at = 0; scale && at < text.len; at++)
		if (text.ptr[at] == '.' || text.ptr[at] == ',')
			mark = at;
	plain->len = 0;
	if (!text.len || !add_ungrouped(plain, span_before(text, mark)))
		return scale && weight_parse(text, weight);
	buffer_add_replacing(plain, span_from(text, mark), ',', '.');
	return weight_parse(buffer_span(plain), weight);
}

/* Any column may be shown in percent, which only its cells tell. */
static void add_metrics(struct call_tree *tree, struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->measure_count; i++) {
		struct csv_measure *measure = &sheet->measures[i];

		if (span_has(cell_at(sheet, sheet->weights[i]), '%')) {
			measure->unit = CSV_PERCENT;
			measure->scale = 1;
		}
		call_tree_add_metric(tree, measure->metric, measure->unit);
	}
}

static bool read_weights(struct call_tree *tree, const struct sheet *sheet, struct call_row *row)
{
	for (size_t i = 0; i < tree->metric_count; i++) {
		const struct csv_measure *measure = &sheet->measures[i];
		struct span text = span_trim(cell_at(sheet, sheet->weights[i]));
		weight_t *weight = &row->weights[i];

		if (strcmp(measure->unit, CSV_PERCENT) == 0)
			span_strip_suffix(&text, "%");
		if (!parse_weight(span_trim_end(text), measure->scale, &tree->scratch, weight))
			return error_set(&tree->error, "'%.*s' is no value for the column '%s'",
					 SPAN_ARG(text), measure->column);
		if (measure->scale && __builtin_mul_overflow(*weight, measure->scale, weight))
			*weight = WEIGHT_MAX + 1;
	}
	return true;
}

static bool is_empty(const struct sheet *sheet)
{
	for (size_t column = 0; column < sheet->cell_count; column++)
		if (span_trim(sheet->cells[column]).len)
			return false;
	return true;
}

static bool read_line(struct call_tree *tree, void *context, struct span line)
{
	struct sheet *sheet = context;

	if (is_heading(sheet, line))
		return read_heading(tree, sheet);
	if (!sheet->measure_count)
		return true;
	if (!split_cells(sheet, line))
		return error_set(&tree->error, "a quote in this row is not closed");
	if (is_empty(sheet) || span_starts(line, "vtune: ") || span_starts(line, "amplxe: "))
		return true;

	struct span name = cell_at(sheet, sheet->name), level = cell_at(sheet, sheet->level);
	struct call_row row = { .depth = span_leading(name, is_blank),
				.frame = { .name = span_trim(name),
					   .module = span_trim(cell_at(sheet, sheet->module)),
					   .file = span_trim(cell_at(sheet, sheet->file)) } };

	if (!row.frame.name.len)
		return error_set(&tree->error, "this row names no function");
	if (sheet->level != ABSENT && !span_to_decimal(span_trim(level), &row.depth))
		return error_set(&tree->error, "'%.*s' is no level", SPAN_ARG(level));
	if (!tree->metric_count)
		add_metrics(tree, sheet);
	return read_weights(tree, sheet, &row) && call_tree_add(tree, &row);
}

enum fit csv_tree_probe(const struct csv_layout *layout, struct span head)
{
	struct span line = call_tree_find_line(head, layout->name);

	if (!line.len)
		return FIT_NONE;

	struct sheet sheet = { .layout = layout };
	bool fits = is_heading(&sheet, line);

	buffer_release(&sheet.unquoted);
	return fits ? FIT_CERTAIN : FIT_NONE;
}

bool csv_tree_read(const struct csv_layout *layout, struct load *load, struct input *in,
		   struct error *error)
{
	struct sheet sheet = { .layout = layout };
	bool ok = call_tree_read(load, in, read_line, &sheet, error);

	buffer_release(&sheet.unquoted);
	return ok;
}
