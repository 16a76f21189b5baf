#include "flamegraph/svg/boxes.h"

#include <math.h>

#include "common/base/utf8.h"
#include "common/io/batches.h"
#include "flamegraph/label.h"
#include "flamegraph/number.h"
#include "flamegraph/svg/xml.h"

#define ROW_GAP 1
#define LABEL_INSET 3
#define ELLIPSIS ".."

/* One box, with all that its parts have in common. */
struct figure {
	const struct box *box;
	const struct node *node;
	struct span name, label;
	struct short_labels shorter; /* Only for --truncate smart. */
	struct frame_attributes attributes;
	double left, right, top, bottom;
};

static double change_of(const struct drawing *drawing, uint32_t id)
{
	return number_frame_change(drawing->tree, id, drawing->options->diff_total);
}

/* The change that gets the deepest colour. */
static double largest_change(const struct drawing *drawing)
{
	double largest = 0;

	if (!drawing->options->diff_total)
		return fmax(weight_to_double(drawing->tree->largest_change), 1);
	for (size_t i = 0; i < drawing->layout->count; i++)
		largest = fmax(largest, fabs(change_of(drawing, drawing->layout->items[i].node)));
	return largest;
}

static struct figure figure_of(const struct drawing *drawing, const struct box *box)
{
	const struct node *node = &drawing->tree->nodes[box->node];
	struct span name = tree_title(drawing->tree, box->node);
	double scale = drawing->layout->scale, row = drawing->options->frame_height;
	double top = drawing->options->inverted ? drawing->base + node->depth * row :
						  drawing->base - (node->depth + 1) * row + ROW_GAP;

	/* Statements of their own, as a fused multiply-add would round differently. */
	double left = weight_to_double(box->start) * scale;
	double right = weight_to_double(box->start + box->size) * scale;

	return (struct figure){
		.box = box,
		.node = node,
		.name = name,
		.label = painter_label(drawing->painter, name),
		.attributes = attributes_of(drawing->attributes,
					    tree_spelling(drawing->tree, box->node)),
		.left = LAYOUT_MARGIN + left,
		.right = LAYOUT_MARGIN + right,
		.top = top,
		.bottom = top + row - ROW_GAP,
	};
}

/* The root stands for all of --total. */
static weight_t count_of(const struct drawing *drawing, const struct figure *figure)
{
	bool whole = figure->box->node == TREE_ROOT && drawing->options->total;

	return whole ? drawing->options->total : figure->node->after;
}

static void add_title(struct buffer *out, const struct drawing *drawing,
		      const struct figure *figure)
{
	const struct graph_options *options = drawing->options;
	bool root = figure->box->node == TREE_ROOT;

	xml_add_text(out, root ? SPAN("all") : figure->label);
	buffer_add_string(out, " (");
	if (!number_add_count(out, count_of(drawing, figure), options)) {
		buffer_add_byte(out, ' ');
		xml_add_setting(out, span_of(options->count_name));
	}
	buffer_add_string(out, ", ");
	if (root)
		buffer_add_string(out, "100%");
	else
		number_add_share(out, figure->node->after, drawing->layout->total, options);
	if (drawing->tree->differential && (!root || options->diff_total)) {
		buffer_add_string(out, "; ");
		number_add_change(out, change_of(drawing, figure->box->node),
				  drawing->layout->total, options);
	}
	buffer_add_byte(out, ')');
}

/* With no needless decimals. */
static void add_y(struct buffer *out, double y)
{
	if (y == number_round(y, 1))
		number_add_fixed(out, y, y == number_round(y, 0) ? 0 : 1);
	else
		buffer_printf(out, "%.15g", y);
}

static void add_weight(struct buffer *out, const char *opening, weight_t weight)
{
	char text[WEIGHT_TEXT_SIZE];

	buffer_add_string(out, opening);
	buffer_add(out, weight_format(weight, text));
	buffer_add_byte(out, '"');
}

/* Leaves out an attribute that would be empty. */
static void add_text(struct buffer *out, const char *opening, struct span text)
{
	if (text.len == 0)
		return;
	buffer_add_string(out, opening);
	xml_add_text(out, text);
	buffer_add_byte(out, '"');
}

/* What script.js needs. It works out whatever is left out here. */
static void add_data(struct buffer *out, const struct drawing *drawing, const struct figure *figure)
{
	const struct box *box = figure->box;
	const char *count_name = drawing->options->count_name;

	add_weight(out, " data-count=\"", count_of(drawing, figure));
	if (box->size != count_of(drawing, figure))
		add_weight(out, " data-size=\"", box->size);
	if (box->offset)
		add_weight(out, " data-at=\"", box->offset);
	if (box->omitted)
		add_weight(out, " data-omits=\"", box->omitted);
	add_text(out, " data-marks=\"", span_from(figure->name, figure->label.len));
	add_text(out, " data-scoped=\"", figure->shorter.scoped);
	add_text(out, " data-bare=\"", figure->shorter.bare);
	if (box->size && !count_of(drawing, figure))
		buffer_add_string(out, " class=\"vanished\"");

	/* Otherwise the name is the title up to its last " (". */
	if (box->node == TREE_ROOT || figure->attributes.title.len || strpbrk(count_name, "(&")) {
		buffer_add_string(out, " data-name=\"");
		xml_add_text(out, figure->label);
		buffer_add_byte(out, '"');
	}
}

static void add_rect(struct buffer *out, const struct drawing *drawing, const struct figure *figure,
		     struct color color)
{
	buffer_add_string(out, "<rect x=\"");
	number_add_fixed(out, figure->left, 1);
	buffer_add_string(out, "\" y=\"");
	add_y(out, figure->top);
	buffer_add_string(out, "\" width=\"");
	number_add_fixed(out, number_round(figure->right, 1) - number_round(figure->left, 1), 1);
	buffer_add_string(out, "\" height=\"");
	number_add_fixed(out, figure->bottom - figure->top, 1);
	buffer_add_string(out, "\" fill=\"");
	buffer_add_string(out, color.css);
	buffer_add_string(out, "\" rx=\"2\" ry=\"2\"");
	add_data(out, drawing, figure);
	buffer_add_string(out, " />\n");
}

static bool fits(struct span label, size_t room)
{
	return utf8_head(label, room).len == label.len;
}

static void add_fitted(struct buffer *out, const struct figure *figure,
		       const struct graph_options *options)
{
	double fit = (figure->right - figure->left) / (options->font_size * options->font_width);
	struct span label = figure->label;
	size_t room = fit < INT32_MAX ? (size_t)fit : INT32_MAX;

	if (room <= strlen(ELLIPSIS))
		return;
	if (figure->shorter.scoped.len && !fits(label, room))
		label = figure->shorter.scoped;
	if (figure->shorter.bare.len && !fits(label, room))
		label = figure->shorter.bare;
	if (fits(label, room)) {
		xml_add_text(out, label);
	} else if (options->truncation == TRUNCATE_LEFT) {
		buffer_add_string(out, ELLIPSIS);
		xml_add_text(out, utf8_tail(label, room - strlen(ELLIPSIS)));
	} else {
		xml_add_text(out, utf8_head(label, room - strlen(ELLIPSIS)));
		buffer_add_string(out, ELLIPSIS);
	}
}

static void add_label(struct buffer *out, const struct drawing *drawing,
		      const struct figure *figure)
{
	buffer_add_string(out, "<text  x=\"");
	number_add_fixed(out, figure->left + LABEL_INSET, 2);
	buffer_add_string(out, "\" y=\"");
	add_y(out, LABEL_INSET + (figure->top + figure->bottom) / 2);
	buffer_add_string(out, "\" >");
	add_fitted(out, figure, drawing->options);
	buffer_add_string(out, "</text>\n");
}

static void add_box(struct buffer *out, const struct drawing *drawing, const struct figure *figure,
		    struct color color)
{
	const struct frame_attributes *attributes = &figure->attributes;

	buffer_add_string(out, attributes->is_link ? "<a" : "<g");
	buffer_add(out, attributes->markup.len ? attributes->markup : SPAN(" "));
	buffer_add_string(out, ">\n<title>");
	if (attributes->title.len)
		buffer_add(out, attributes->title);
	else
		add_title(out, drawing, figure);
	buffer_add_string(out, "</title>");
	add_rect(out, drawing, figure, color);
	add_label(out, drawing, figure);
	buffer_add_string(out, attributes->is_link ? "</a>\n" : "</g>\n");
}

/* The painter is for one thread, so all colours are chosen first. */
struct painting {
	const struct drawing *drawing;
	LIST_OF(struct color) colors;
	uint32_t *color_of_box;
};

static struct color color_of(const struct drawing *drawing, uint32_t node, double largest)
{
	struct span name = tree_spelling(drawing->tree, node);

	return drawing->tree->differential ?
		       painter_change(drawing->painter, name, change_of(drawing, node), largest) :
		       painter_color(drawing->painter, name);
}

static struct painting paint(const struct drawing *drawing)
{
	const struct tree *tree = drawing->tree;
	const struct layout *layout = drawing->layout;
	struct painting painting = {
		.drawing = drawing,
		.color_of_box = alloc_resize(NULL, layout->count, sizeof(uint32_t)),
	};
	bool name_decides = !tree->differential && !drawing->options->random;
	uint32_t *known = alloc_zeroed(view_locations(tree->view), sizeof(*known)); /* Plus one. */
	double largest = largest_change(drawing);

	for (size_t i = 0; i < layout->count; i++) {
		uint32_t node = layout->items[i].node, name = tree->nodes[node].name;

		if (!name_decides || !known[name]) {
			LIST_ADD(painting.colors, color_of(drawing, node, largest));
			known[name] = (uint32_t)painting.colors.count;
		}
		painting.color_of_box[i] = known[name] - 1;
	}
	free(known);
	return painting;
}

static size_t add_boxes(const void *context, struct buffer *text, size_t next, size_t end)
{
	const struct painting *painting = context;
	const struct drawing *drawing = painting->drawing;
	struct buffer room = { 0 };

	for (; next < end && text->len < BATCH_FULL; next++) {
		struct figure figure = figure_of(drawing, &drawing->layout->items[next]);

		if (drawing->options->truncation == TRUNCATE_SMART)
			figure.shorter = label_shorten(figure.label, &room);
		add_box(text, drawing, &figure,
			painting->colors.items[painting->color_of_box[next]]);
	}
	buffer_release(&room);
	return next;
}

void boxes_write(struct output *out, const struct drawing *drawing)
{
	struct painting painting = paint(drawing);

	batches_write(out, drawing->layout->count, add_boxes, &painting, drawing->options->threads);
	free(painting.colors.items);
	free(painting.color_of_box);
}
