#include "flamegraph/html/assets.h"

#include "common/base/embed.h"

#define VIEWER "flamegraph/html/viewer/"

/* clang-format off */
#define MODULES(each) \
	each(base, canvas) each(base, clock) each(base, dom) each(base, format) each(base, heap) \
	each(base, magnify) each(base, memo) each(base, numbers) each(base, scroller) \
	each(base, weight) \
	each(graph, axis) each(graph, colors) each(graph, graph) each(graph, label) \
	each(graph, layout) each(graph, paint) each(graph, place) \
	each(page, actions) each(page, chrome) each(page, clipboard) each(page, controls) \
	each(page, details) each(page, inspector) each(page, labellist) each(page, lines) \
	each(page, menu) each(page, picture) each(page, save) each(page, settings) \
	each(page, source) each(page, state) each(page, tooltip) \
	each(profile, chart) each(profile, copies) each(profile, decode) each(profile, functions) \
	each(profile, decodesamples) each(profile, interruptions) each(profile, labels) each(profile, lens) \
	each(profile, names) each(profile, picks) each(profile, profile) each(profile, reader) \
	each(profile, reshape) each(profile, samples) each(profile, sites) \
	each(search, matches) each(search, search) each(search, searchbar) \
	each(table, columns) each(table, divider) each(table, listing) each(table, table) \
	each(table, tableview) \
	each(timeline, heatmap) each(timeline, lane) each(timeline, strip) \
	each(timeline, timeline) each(timeline, tracks) \
	each(trees, callees) each(trees, callers) each(trees, frame) each(trees, sequence) \
	each(trees, trees)

#define STYLES(each) \
	each(theme) each(page) each(details) each(dialogs) each(views) each(timeline) each(labels) \
	each(source)
/* clang-format on */

#define EMBED_MODULE(folder, name) EMBED(name##_js, VIEWER #folder "/" #name ".js");
#define MODULE_TEXT(folder, name) name##_js(),
#define EMBED_STYLE(name) EMBED(name##_css, VIEWER "style/" #name ".css");
#define STYLE_TEXT(name) name##_css(),

MODULES(EMBED_MODULE)
STYLES(EMBED_STYLE)
EMBED(page_search_js, "flamegraph/search.js");
EMBED(viewer_js, VIEWER "viewer.js");
EMBED(main_js, VIEWER "main.js");
EMBED(page_html, VIEWER "page.html");

void assets_add_page(struct buffer *out)
{
	const struct span styles[] = { STYLES(STYLE_TEXT) };

	buffer_add_string(out, "<style>\n");
	for (size_t i = 0; i < COUNT_OF(styles); i++)
		buffer_add(out, styles[i]);
	buffer_add_string(out, "</style>\n<body aria-busy=\"true\">\n");
	buffer_add(out, page_html());
}

static bool is_comment(struct span line)
{
	bool in_block = span_starts(line, "/**") || span_starts(line, "*");

	/* Code may follow a type cast, which is a comment too. */
	return span_starts(line, "//") || (in_block && !span_contains(line, "*/ "));
}

/* The modules become one by losing their imports, each of which must be one line, so the build
 * needs no JavaScript tool. Comments and indents go too, which makes every page smaller. */
static bool is_code(struct span line)
{
	return line.len > 0 && !span_starts(line, "import ") && !is_comment(line);
}

void assets_add_script(struct buffer *out)
{
	const struct span modules[] = { MODULES(MODULE_TEXT) page_search_js(), viewer_js(),
					main_js() };

	buffer_add_string(out, "<script type=\"module\">\n");
	for (size_t i = 0; i < COUNT_OF(modules); i++) {
		for (struct span rest = modules[i]; rest.len > 0;) {
			struct span line = span_trim(span_split(&rest, '\n'));

			if (is_code(line)) {
				buffer_add(out, line);
				buffer_add_byte(out, '\n');
			}
		}
	}
	buffer_add_string(out, "</script>\n");
}
