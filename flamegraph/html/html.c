#include "flamegraph/html/html.h"

#include "common/model/view/tree.h"
#include "flamegraph/color/palette.h"
#include "flamegraph/html/assets.h"
#include "flamegraph/html/excerpts.h"
#include "flamegraph/html/pack.h"
#include "flamegraph/html/timeline.h"
#include "flamegraph/svg/xml.h"

/* The policy lets the page run its own script and worker, and load nothing. */
static const char head[] =
	"<!doctype html>\n"
	"<html lang=\"en\">\n"
	"<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:;"
	" style-src 'unsafe-inline'; script-src 'unsafe-inline'; worker-src blob:\">\n"
	"<link rel=\"icon\" href=\"data:image/svg+xml,"
	"%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"
	"%3Cpath d='M0 11h16v4H0zM1 6h9v4H1zM12 6h3v4h-3zM3 1h5v4H3z' fill='%23e8590c'/%3E"
	"%3C/svg%3E\">\n";

static void add_head(struct buffer *out, const struct graph_options *options)
{
	buffer_add_string(out, head);
	buffer_add_string(out, "<title>");
	xml_add_setting(out, span_of(options->title));
	buffer_add_string(out, "</title>\n");
}

static void add_setting(struct buffer *out, const char *name, const char *value)
{
	if (value && *value)
		xml_add_attribute(out, span_of(name), span_of(value));
}

static void add_flag(struct buffer *out, const char *name, bool set)
{
	if (set)
		buffer_printf(out, " %s", name);
}

static void add_font(struct buffer *out, const char *fonts)
{
	struct buffer family = { 0 };

	css_add_fonts(&family, fonts);
	add_setting(out, "data-font", buffer_string(&family));
	buffer_release(&family);
}

/* As viewer/page/settings.js reads them. */
static void add_settings(struct buffer *out, const struct graph_options *options)
{
	buffer_printf(out, " data-row-height=\"%u\" data-font-size=\"%g\"", options->frame_height,
		      options->font_size);
	add_setting(out, "data-title", options->title);
	add_setting(out, "data-subtitle", options->subtitle);
	add_setting(out, "data-notes", options->notes);
	add_setting(out, "data-name-type", options->name_type);
	add_setting(out, "data-truncate", truncation_names[options->truncation]);
	add_setting(out, "data-search-color", options->search_color.css);
	add_setting(out, "data-background-top", options->background[0]);
	add_setting(out, "data-background-bottom", options->background[1]);
	add_flag(out, "data-inverted", options->inverted);
	add_flag(out, "data-reversed", options->reverse);
	add_flag(out, "data-chart", options->flamechart);
	add_flag(out, "data-by-width", options->sort_by_width);
	add_flag(out, "data-dark", options->dark);
	add_flag(out, "data-negate", options->negate);
	add_flag(out, "data-diff-total", options->diff_total);
	if (options->font_type)
		add_font(out, options->font_type);
}

/* Without the padding, which browsers do not ask for. */
static void write_base64(struct output *out, struct span bytes)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	char *next = buffer_reserve(&out->pending, bytes.len / 3 * 4 + 4);
	unsigned bits = 0, held = 0;

	for (size_t i = 0; i < bytes.len; i++) {
		bits = bits << 8 | (unsigned char)bytes.ptr[i];
		for (held += 8; held >= 6; held -= 6)
			*next++ = digits[bits >> (held - 6) & 63];
	}
	if (held > 0)
		*next++ = digits[bits << (6 - held) & 63];
	out->pending.len = (size_t)(next - out->pending.ptr);
	output_added(out);
}

/* Uses `deflated` up. */
static void write_page(struct output *out, struct buffer deflated, struct span excerpts,
		       const struct graph_options *options)
{
	add_head(&out->pending, options);
	assets_add_page(&out->pending);
	output_add_string(out, "<script id=\"profile\" type=\"text/plain\"");
	add_settings(&out->pending, options);
	output_add_string(out, ">");
	write_base64(out, buffer_span(&deflated));
	output_add_string(out, "</script>\n");
	output_add(out, excerpts);
	assets_add_script(&out->pending);
	buffer_release(&deflated);
}

bool html_write(struct output *out, struct view *view, const struct graph_options *options,
		struct error *error)
{
	struct buffer excerpts = { 0 };
	struct rows rows;

	if (options->palette->marks_wakers)
		view_rewrite(view, tree_mark_wakers, view->profile);
	if (options->source.is_in_page) {
		excerpts_add(&excerpts, view, &options->source);
		view_narrow(view, HTML_WANTS);
	}
	/* Given times, the page makes a chart of any span for itself. */
	rows_build(&rows, view, options->flamechart && !timeline_exists(view), options->threads);

	struct painter *painter = painter_new(options, view, error);

	if (painter)
		write_page(out, pack_profile(view, &rows, painter, options), buffer_span(&excerpts),
			   options);

	bool ok = painter && output_close(out, error) && painter_save(painter, error);

	painter_free(painter);
	buffer_release(&excerpts);
	rows_release(&rows);
	return ok;
}

void html_write_error(struct output *out, const struct graph_options *options)
{
	add_head(&out->pending, options);
	output_add_string(out, "<p>ERROR: No valid input provided to flamegraph.</p>\n");
}
