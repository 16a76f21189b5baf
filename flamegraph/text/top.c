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
static void set_cell(struct buffer *cell, const struct top *top, const struct function *function,
		     enum top_column column)
{
	cell->len = 0;
	if (!function || column == TOP_FATE) {
		buffer_add_string(cell, function ? fate_of(function) : headings[column]);
		return;
	}

	const struct graph_options *options = top->options;
	bool of_total = column == TOP_CHANGE ? options->diff_total : column >= TOP_TOTAL;
	struct sum sum = of_total ? function->total : function->self;

	if (column == TOP_CHANGE)
		number_add_change(cell, number_change(sum.before, sum.after), top->whole, options);
	else if (column == TOP_SELF_SHARE || column == TOP_TOTAL_SHARE)
		number_add_share(cell, sum.after, top->whole, options);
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

struct top top_measure(struct functions functions, const struct view *view,
		       const struct graph_options *options)
{
	struct top top = { options, number_whole(view->total_before, view->total, options), { 0 } };
	enum top_column end = !view->differential      ? TOP_CHANGE :
			      options->by == BY_CHANGE ? TOP_COLUMNS :
							 TOP_FATE;
	struct buffer cell = { 0 };

	for (size_t i = 0; i <= functions.count; i++) {
		for (enum top_column column = 0; column < end; column++) {
			set_cell(&cell, &top, i < functions.count ? &functions.items[i] : NULL,
				 column);
			if (width_of(&cell) > top.widths[column])
				top.widths[column] = width_of(&cell);
		}
	}
	buffer_release(&cell);
	return top;
}

void top_add_columns(struct buffer *out, const struct top *top, const struct function *function)
{
	struct buffer cell = { 0 };

	for (enum top_column column = 0; column < TOP_COLUMNS && top->widths[column]; column++) {
		set_cell(&cell, top, function, column);

		size_t room = top->widths[column], width = width_of(&cell);

		buffer_printf(out, "%*s%s  ", width < room ? (int)(room - width) : 0, "",
			      buffer_string(&cell));
	}
	buffer_release(&cell);
}

size_t top_width(const struct top *top)
{
	size_t width = 0;

	for (enum top_column column = 0; column < TOP_COLUMNS && top->widths[column]; column++)
		width += top->widths[column] + strlen("  ");
	return width;
}

static void write_row(struct output *out, const struct top *top, const struct function *function)
{
	top_add_columns(&out->pending, top, function);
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
	struct functions all = functions_weigh(view), shown = { all.items, 0 };

	functions_rank(all, options);
	while (shown.count < all.count && shown.count < options->top &&
	       (options->by != BY_CHANGE || has_changed(&all.items[shown.count])))
		shown.count++;

	struct top top = top_measure(shown, view, options);

	write_row(out, &top, NULL);
	for (size_t i = 0; i < shown.count; i++)
		write_row(out, &top, &shown.items[i]);
	free(all.items);
}
