#include "flamegraph/svg/svg.h"

#include "common/base/embed.h"
#include "flamegraph/svg/boxes.h"
#include "flamegraph/svg/xml.h"

EMBED(svg_script, "flamegraph/svg/script.js");
EMBED(svg_search, "flamegraph/search.js");
EMBED(svg_style, "flamegraph/svg/style.css");

#define IGNORE_CASE_ROOM 2.5 /* In font sizes, to the right of "Search". */

/* The image's height, and the room that it has above and below the boxes. */
struct page {
	double height, header, footer;
};

static struct page page_for(const struct layout *layout, const struct graph_options *options)
{
	double rows = (layout->depth + 1.0) * options->frame_height;
	double title = options->font_size * 3, footer = options->font_size * 2 + 10;
	double subtitle = *options->subtitle ? options->font_size * 2 : 0;

	return (struct page){ rows + title + footer + subtitle, title + subtitle, footer };
}

/* Leaves the start tag open for more attributes. */
static void add_opening(struct buffer *out, double height, const struct graph_options *options)
{
	buffer_add_string(out, "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"no\"?>\n");
	if (options->fluid)
		buffer_add_string(out, "<svg version=\"1.1\" width=\"100%\"");
	else
		buffer_printf(out, "<svg version=\"1.1\" width=\"%u\"", options->width);
	buffer_printf(out,
		      " height=\"%.15g\" viewBox=\"0 0 %u %.15g\""
		      " xmlns=\"http://www.w3.org/2000/svg\""
		      " xmlns:xlink=\"http://www.w3.org/1999/xlink\"",
		      height, options->width, height);
}

static void add_script_settings(struct buffer *out, const struct graph_options *options)
{
	buffer_printf(out,
		      " onload=\"init(evt)\" data-char-width=\"%.15g\" data-truncate=\"%s\""
		      " data-search-color=\"%s\"",
		      options->font_size * options->font_width,
		      truncation_names[options->truncation], options->search_color.css);
	xml_add_attribute(out, SPAN("data-name-type"), span_of(options->name_type));
}

static void add_notes(struct buffer *out, const struct graph_options *options)
{
	buffer_add_string(out, "<!-- NOTES: ");
	xml_add_comment(out, span_of(options->notes));
	buffer_add_string(out, " -->\n");
}

static void add_style(struct buffer *out, const struct graph_options *options)
{
	const char *ink = options->dark ? "rgb(230,230,230)" : "rgb(0,0,0)";

	buffer_add_string(out, "<style type=\"text/css\"><![CDATA[\ntext { font-family:");
	css_add_fonts(out, options->font_type);
	buffer_printf(out, "; font-size:%.15gpx; fill:%s; }\n", options->font_size, ink);
	buffer_printf(out, "#title { font-size:%.15gpx; }\n", options->font_size + 5);
	buffer_printf(out, "#frames { color:%s; }\n", ink);
	if (options->dark)
		buffer_printf(out, "svg:root { background:%s; }\n", options->background[1]);
	buffer_add(out, svg_style());
	buffer_add_string(out, "]]></style>\n");
}

static void add_background(struct buffer *out, double height, const struct graph_options *options)
{
	buffer_printf(
		out,
		"<defs><linearGradient id=\"background\" y1=\"0\" y2=\"1\" x1=\"0\" x2=\"0\">\n"
		"<stop stop-color=\"%s\" offset=\"5%%\" />\n"
		"<stop stop-color=\"%s\" offset=\"95%%\" />\n"
		"</linearGradient></defs>\n"
		"<rect x=\"0.0\" y=\"0\" width=\"%u.0\" height=\"%.1f\""
		" fill=\"url(#background)\" />\n",
		options->background[0], options->background[1], options->width, height);
}

static void add_text(struct buffer *out, const char *id, double x, double y, const char *text)
{
	buffer_printf(out, "<text id=\"%s\" x=\"%.2f\" y=\"%.15g\" %s>", id, x, y,
		      strcmp(id, "unzoom") == 0 ? "class=\"hide\"" : "");
	xml_add_setting(out, span_of(text));
	buffer_add_string(out, "</text>\n");
}

static void add_headings_and_controls(struct buffer *out, struct page page,
				      const struct graph_options *options)
{
	unsigned middle = options->width / 2, right = options->width - LAYOUT_MARGIN;
	double top = options->font_size * 2, bottom = page.height - page.footer / 2;

	add_text(out, "title", middle, top, options->title);
	if (*options->subtitle)
		add_text(out, "subtitle", middle, 2 * top, options->subtitle);
	add_text(out, "details", LAYOUT_MARGIN, bottom, " ");
	add_text(out, "unzoom", LAYOUT_MARGIN, top, "Reset Zoom");
	add_text(out, "search", right - IGNORE_CASE_ROOM * options->font_size, top, "Search");
	add_text(out, "ignorecase", right, top, "ic");
	add_text(out, "matched", right, bottom, " ");
}

static void add_surroundings(struct buffer *out, struct page page,
			     const struct graph_options *options)
{
	add_opening(out, page.height, options);
	add_script_settings(out, options);
	buffer_add_string(out, ">\n");
	add_notes(out, options);
	add_style(out, options);
	buffer_add_string(out, "<script type=\"text/ecmascript\"><![CDATA[\n");
	buffer_add(out, svg_script());
	buffer_add(out, svg_search());
	buffer_add_string(out, "]]></script>\n");
	add_background(out, page.height, options);
	add_headings_and_controls(out, page, options);
}

void svg_write(struct output *out, const struct tree *tree, struct painter *painter,
	       const struct attributes *attributes, const struct graph_options *options)
{
	struct layout layout;

	layout_build(&layout, tree, options);
	if (layout.count == 0)
		message("the graph is empty, as every frame is narrower than --minwidth");

	struct page page = page_for(&layout, options);
	struct drawing drawing = {
		.options = options,
		.tree = tree,
		.layout = &layout,
		.attributes = attributes,
		.painter = painter,
		.base = options->inverted ? page.header : page.height - page.footer,
	};

	add_surroundings(&out->pending, page, options);
	output_add_string(out, "<g id=\"frames\">\n");
	boxes_write(out, &drawing);
	output_add_string(out, "</g>\n</svg>\n");
	free(layout.items);
}

void svg_write_error(struct output *out, const struct graph_options *options)
{
	add_opening(&out->pending, options->font_size * 5, options);
	output_add_string(out, ">\n");
	add_notes(&out->pending, options);
	output_printf(out,
		      "<text x=\"%u\" y=\"%.15g\" text-anchor=\"middle\">"
		      "ERROR: No valid input provided to flamegraph.pl.</text>\n</svg>\n",
		      options->width / 2, options->font_size * 2);
}
