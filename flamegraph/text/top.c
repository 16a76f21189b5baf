#include "flamegraph/text/top.h"

#include "common/base/utf8.h"
#include "flamegraph/number.h"

static const char *const headings[TOP_COLUMNS] = {
	"self", "self%", "total", "total%", "change", ""
};

static const char *fate_of(const struct function *function)
{
	if (!function->total.before == !function->total.after)
		return "";
	return function->total.after ? "new" : "gone";
}

/* With no function, the heading. */
static void set_cell(struct buffer *cell, const struct columns *columns,
		     const struct function *function, enum top_column column)
{
	cell->len = 0;
	if (!function || column == TOP_FATE) {
		buffer_add_string(cell, function ? fate_of(function) : headings[column]);
		return;
	}

	const struct graph_options *options = columns->options;
	bool of_total = column == TOP_CHANGE ? options->diff_total : column >= TOP_TOTAL;
	struct sum sum = of_total ? function->total : function->self;

	if (column == TOP_CHANGE)
		number_add_change(cell, number_change(sum.before, sum.after), columns->whole,
				  options);
	else if (column == TOP_SELF_SHARE || column == TOP_TOTAL_SHARE)
		number_add_share(cell, sum.after, columns->whole, options);
	else
		number_add_count(cell, sum.after, options);
}

static size_t width_of(const struct buffer *cell)
{
	size_t width = 0;

	for (struct span text = buffer_span(cell); text.len; width++)
		utf8_take(&text);
	return width;
}

struct columns columns_open(const struct view *view, const struct graph_options *options,
			    bool has_fate)
{
	struct columns columns = { options, number_whole(view->total_before, view->total, options),
				   .count = !view->differential ? TOP_CHANGE :
					    has_fate		? TOP_COLUMNS :
								  TOP_FATE };

	columns_widen(&columns, NULL);
	return columns;
}

void columns_widen(struct columns *columns, const struct function *function)
{
	struct buffer cell = { 0 };

	for (enum top_column column = 0; column < columns->count; column++) {
		set_cell(&cell, columns, function, column);
		if (width_of(&cell) > columns->widths[column])
			columns->widths[column] = width_of(&cell);
	}
	buffer_release(&cell);
}

void columns_add(struct buffer *out, const struct columns *columns, const struct function *function)
{
	struct buffer cell = { 0 };

	for (enum top_column column = 0; column < TOP_COLUMNS && columns->widths[column];
	     column++) {
		set_cell(&cell, columns, function, column);

		size_t room = columns->widths[column], width = width_of(&cell);

		buffer_printf(out, "%*s%s  ", width < room ? (int)(room - width) : 0, "",
			      buffer_string(&cell));
	}
	buffer_release(&cell);
}

size_t columns_width(const struct columns *columns)
{
	size_t width = 0;

	for (enum top_column column = 0; column < TOP_COLUMNS && columns->widths[column]; column++)
		width += columns->widths[column] + strlen("  ");
	return width;
}

static void write_row(struct output *out, const struct columns *columns,
		      const struct function *function)
{
	columns_add(&out->pending, columns, function);
	utf8_add_printable(&out->pending, function ? function->name : SPAN("function"));
	output_add_string(out, "\n");
}

static bool has_changed(const struct function *function)
{
	return function->self.before != function->self.after ||
	       function->total.before != function->total.after;
}

void top_write(struct output *out, const struct view *view, const struct graph_options *options)
{
	struct functions all = functions_weigh(view);
	struct columns columns = columns_open(view, options, options->by == BY_CHANGE);
	size_t shown = 0;

	functions_rank(all, options);
	while (shown < lesser(all.count, options->top) &&
	       (options->by != BY_CHANGE || has_changed(&all.items[shown])))
		columns_widen(&columns, &all.items[shown++]);
	write_row(out, &columns, NULL);
	for (size_t i = 0; i < shown; i++)
		write_row(out, &columns, &all.items[i]);
	free(all.items);
}
