#include "flamegraph/render.h"

#include <ctype.h>

#include "flamegraph/color/palette.h"
#include "flamegraph/html/html.h"
#include "flamegraph/layout.h"
#include "flamegraph/source/annotator.h"
#include "flamegraph/svg/svg.h"
#include "flamegraph/terminal/picture.h"
#include "flamegraph/terminal/screen.h"
#include "flamegraph/text/outline.h"
#include "flamegraph/text/top.h"

#define PICTURES ".png .jpg .jpeg .gif .webp .avif .bmp .tif .tiff .pdf .ps .eps"
#define ARCHIVES ".zst .xz .bz2 .lz4 .zip .svgz"

/* The caller frees it. */
static char *lowered(struct span text)
{
	char *copy = alloc_string(text);

	for (char *at = copy; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	return copy;
}

struct destination destination_for(const char *path, struct destination usual)
{
	struct destination found = { .path = path && strcmp(path, "-") != 0 ? path : NULL };
	char *copy = lowered(span_of(path ? path : ""));
	struct span name = span_of(copy);

	span_strip_suffix(&name, ".gz");
	usual.path = found.path;
	if ((found.format = format_for_file(name)))
		found.rendering = RENDER_FORMAT;
	else if (span_ends(name, ".html") || span_ends(name, ".htm"))
		found.rendering = RENDER_HTML;
	else if (!span_ends(name, ".svg"))
		found = usual;
	free(copy);
	return found;
}

static bool is_one_of(const char *suffix, const char *suffixes)
{
	char *copy = lowered(span_of(suffix));
	bool found = span_is_among(span_of(copy), suffixes);

	free(copy);
	return found;
}

bool destination_check_suffix(struct destination destination, struct error *error)
{
	const char *suffix = destination.path ? strrchr(destination.path, '.') : NULL;

	if (suffix && is_one_of(suffix, PICTURES))
		return error_set(error,
				 "cannot draw a %s: write a .svg, and convert it with "
				 "`rsvg-convert -f png` (or pdf) or ImageMagick's `convert`",
				 suffix);
	return !suffix || !is_one_of(suffix, ARCHIVES) ||
	       error_set(error, "cannot write a %s: to compress, end the name in .gz", suffix);
}

bool destination_set_format(struct destination *output, const char *name, struct error *error)
{
	struct buffer list = { 0 };

	output->format = format_named(span_of(name), true);
	output->rendering = output->format	      ? RENDER_FORMAT :
			    strcmp(name, "html") == 0 ? RENDER_HTML :
							RENDER_SVG;
	if (output->rendering != RENDER_SVG || strcmp(name, "svg") == 0)
		return true;
	format_list(&list, true);
	error_set(error, "'%s' is not one of svg, html, %s", name, buffer_string(&list));
	buffer_release(&list);
	return false;
}

unsigned destination_wants(struct destination destination, const struct graph_options *options)
{
	if (destination.rendering == RENDER_HTML)
		return HTML_WANTS | (options->source.is_in_page ? WANTS_SOURCE : 0);
	if (destination.rendering == RENDER_SOURCE || destination.rendering == RENDER_TERMINAL)
		return WANTS_PLACES | WANTS_SOURCE |
		       (options->source.shows_instructions ? WANTS_ADDRESSES : 0);
	return destination.rendering == RENDER_FORMAT ? destination.format->wants : 0;
}

static bool write_svg(struct output *out, const struct tree *tree, struct painter *painter,
		      const struct graph_options *options, struct error *error)
{
	struct attributes attributes = { 0 };
	bool ok = !*options->name_attributes ||
		  attributes_load(&attributes, options->name_attributes, error);

	if (ok)
		svg_write(out, tree, painter, &attributes, options);
	attributes_release(&attributes);
	return ok;
}

/* Returns when the user quits. */
static bool explore(const struct tree *tree, struct painter *painter, struct annotator *annotator,
		    const struct graph_options *options, struct error *error)
{
	struct explorer explorer;

	explorer_open(&explorer, tree, options);
	explorer.source.annotator = annotator;

	bool ok = screen_open(error);

	if (ok) {
		do
			picture_draw(&explorer, painter);
		while (explorer_press(&explorer, screen_await_key()));
		screen_close();
	}
	explorer_release(&explorer);
	return ok;
}

static bool draw(struct output *out, struct view *view, const struct graph_options *options,
		 enum rendering rendering, struct error *error)
{
	/* The terminal keeps every frame, and reverses them when the user asks. */
	bool interactive = rendering == RENDER_TERMINAL;
	const struct tree_options tree_options = {
		.reverse = options->reverse && !interactive,
		.in_input_order = options->flamechart,
		.mark_wakers = options->palette->marks_wakers,
		.min_weight = interactive ? 0 : layout_min_weight(view, options),
		.threads = options->threads,
	};
	struct annotator annotator = { 0 };
	struct tree tree;

	if (interactive)
		annotator = annotator_open(view, NULL, options);
	view_narrow(view, 0);
	tree_build(&tree, view, &tree_options);

	struct painter *painter = painter_new(options, view, error);
	bool ok = painter;

	if (ok && interactive)
		ok = explore(&tree, painter, &annotator, options, error);
	else if (ok && rendering == RENDER_SVG)
		ok = write_svg(out, &tree, painter, options, error);
	else if (ok)
		outline_write(out, &tree, options);
	ok = ok && output_close(out, error) && painter_save(painter, error);
	painter_free(painter);
	tree_release(&tree);
	annotator_release(&annotator);
	return ok;
}

static bool write_and_close(struct output *out, struct view *view,
			    const struct graph_options *options, struct destination to,
			    struct error *error)
{
	switch (to.rendering) {
	case RENDER_TOP:
		top_write(out, view, options);
		return output_close(out, error);
	case RENDER_SOURCE:
		return annotate_write(out, view, options, error) && output_close(out, error);
	case RENDER_FORMAT:
		return to.format->write(out, view, options->threads, error) &&
		       output_close(out, error);
	case RENDER_HTML:
		return html_write(out, view, options, error);
	default:
		return draw(out, view, options, to.rendering, error);
	}
}

static bool render_one(struct view *view, const struct graph_options *given, struct destination to,
		       struct error *error)
{
	struct graph_options options = graph_options_complete(given, to.rendering, view->unit.name);
	struct output out = OUTPUT_STDOUT;

	if (to.path && !output_replace(&out, to.path, error))
		return false;
	if (to.path && span_ends(span_of(to.path), ".gz"))
		output_compress(&out);
	view_narrow(view, destination_wants(to, given));
	/* A file of data holds the counts as they are, which --factor has not scaled. */
	if (given->count_name && given->factor == 1)
		view->unit = unit_named(given->count_name);

	bool ok = write_and_close(&out, view, &options, to, error);

	output_release(&out);
	return ok;
}

bool render(struct view *view, const struct graph_options *options,
	    const struct destination *destinations, size_t count, struct error *error)
{
	bool ok = true;

	for (size_t i = 0; i < count; i++) {
		struct view copy = { 0 };
		struct error failure;

		if (i + 1 < count)
			view_copy(&copy, view);
		if (!render_one(i + 1 < count ? &copy : view, options, destinations[i], &failure)) {
			if (!ok)
				error_print(error);
			*error = failure;
			ok = false;
		}
		view_release(&copy);
	}
	return ok;
}

bool render_nothing(const struct graph_options *given, enum rendering rendering,
		    struct error *error)
{
	struct graph_options options = graph_options_complete(given, rendering, NULL);
	struct output out = OUTPUT_STDOUT;

	if (rendering == RENDER_HTML)
		html_write_error(&out, &options);
	else if (rendering == RENDER_SVG)
		svg_write_error(&out, &options);
	return output_close(&out, error);
}
