#include "flamegraph/text/top.h"

#include "common/base/utf8.h"
#include "flamegraph/number.h"

enum column { SELF, SELF_SHARE, TOTAL, TOTAL_SHARE, CHANGE, COLUMN_COUNT };

static const char *const headings[COLUMN_COUNT] = { "self", "self%", "total", "total%", "change" };

struct sum {
	weight_t before, after;
};

struct function {
	struct sum self, total;
	struct span name;
	const struct stack *counted; /* The latest stack in its total. NULL if no stack has it. */
};

struct report {
	const struct graph_options *options;
	weight_t whole;
	enum column columns;
	size_t widths[COLUMN_COUNT];
	struct buffer cell;
};

static void add_to(struct sum *sum, const struct stack *stack)
{
	sum->before += stack->before;
	sum->after += stack->weight;
}

static void count_stack(struct function *functions, const struct stack *stack)
{
	struct function *leaf = NULL;

	for (size_t i = 0; i < stack->depth; i++) {
		struct function *function = &functions[stack->frames[i]];

		if (function->name.len == 0)
			continue;
		if (function->counted != stack)
			add_to(&function->total, stack);
		function->counted = stack;
		leaf = function;
	}
	if (leaf)
		add_to(&leaf->self, stack);
}

static int heaviest_first(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	if (a->self.after != b->self.after)
		return a->self.after > b->self.after ? -1 : 1;
	if (a->total.after != b->total.after)
		return a->total.after > b->total.after ? -1 : 1;
	return span_compare(a->name, b->name);
}

static struct function *rank_functions(const struct profile *profile, size_t *count)
{
	struct function *functions = alloc_zeroed(profile->names.count, sizeof(*functions));

	for (uint32_t name = 0; name < profile->names.count; name++)
		functions[name].name = profile_text(profile, name);
	for (size_t i = 0; i < profile->count; i++)
		count_stack(functions, profile->stacks[i]);
	*count = 0;
	for (uint32_t name = 0; name < profile->names.count; name++)
		if (functions[name].counted)
			functions[(*count)++] = functions[name];
	qsort(functions, *count, sizeof(*functions), heaviest_first);
	return functions;
}

/* With no function, the heading. The text is valid until the next call. */
static struct span cell(struct report *report, const struct function *function, enum column column)
{
	if (!function)
		return span_of(headings[column]);

	const struct graph_options *options = report->options;
	bool of_total = column == CHANGE ? options->diff_total : column >= TOTAL;
	struct sum sum = of_total ? function->total : function->self;

	report->cell.len = 0;
	if (column == CHANGE)
		number_add_change(&report->cell, number_change(sum.before, sum.after),
				  report->whole, options);
	else if (column == SELF_SHARE || column == TOTAL_SHARE)
		number_add_share(&report->cell, sum.after, report->whole, options);
	else
		number_add_count(&report->cell, sum.after, options);
	return buffer_span(&report->cell);
}

static size_t width_of(struct span text)
{
	size_t width = 0;

	for (; text.len; width++)
		utf8_take(&text);
	return width;
}

static void make_room(struct report *report, const struct function *function)
{
	for (enum column column = 0; column < report->columns; column++) {
		size_t width = width_of(cell(report, function, column));

		if (width > report->widths[column])
			report->widths[column] = width;
	}
}

/* A name must not be able to steer the terminal. */
static void write_name(struct output *out, struct span name)
{
	while (name.len) {
		struct span character = name;
		uint32_t code = utf8_take(&name);
		bool control = code < ' ' || (code >= 0x7F && code < 0xA0);

		character.len -= name.len;
		output_add(out, control || code == UTF8_REPLACEMENT ? SPAN(UTF8_REPLACEMENT_TEXT) :
								      character);
	}
}

static void write_row(struct output *out, struct report *report, const struct function *function)
{
	for (enum column column = 0; column < report->columns; column++) {
		struct span text = cell(report, function, column);

		output_printf(out, "%*s", (int)(report->widths[column] - width_of(text)), "");
		output_add(out, text);
		output_add_string(out, "  ");
	}
	write_name(out, function ? function->name : SPAN("function"));
	output_add_string(out, "\n");
}

void top_write(struct output *out, const struct profile *profile,
	       const struct graph_options *options)
{
	struct report report = {
		.options = options,
		.whole = number_whole(profile->total_before, profile->total, options),
		.columns = profile->differential ? COLUMN_COUNT : CHANGE,
	};
	size_t count;
	struct function *functions = rank_functions(profile, &count);

	count = count < options->top ? count : options->top;
	make_room(&report, NULL);
	for (size_t i = 0; i < count; i++)
		make_room(&report, &functions[i]);
	write_row(out, &report, NULL);
	for (size_t i = 0; i < count; i++)
		write_row(out, &report, &functions[i]);
	buffer_release(&report.cell);
	free(functions);
}
