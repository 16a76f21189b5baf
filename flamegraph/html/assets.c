#include "flamegraph/html/assets.h"

#include "common/base/embed.h"

/* clang-format off */
#define MODULES(each) \
	each(callees) each(callers) each(chrome) each(clipboard) each(colors) each(columns) \
	each(controls) each(decode) each(details) each(dom) each(format) each(frame) \
	each(functions) each(graph) each(heap) each(layout) each(matches) each(names) \
	each(paint) each(place) each(scroller) each(search) each(searchbar) each(settings) \
	each(state) each(table) each(trees) each(viewer) each(weight) each(main)
/* clang-format on */

#define EMBED_MODULE(name) EMBED(name##_js, "flamegraph/html/viewer/" #name ".js");
#define MODULE_TEXT(name) name##_js(),

MODULES(EMBED_MODULE)
EMBED(page_html, "flamegraph/html/viewer/page.html");
EMBED(theme_css, "flamegraph/html/viewer/theme.css");
EMBED(page_css, "flamegraph/html/viewer/page.css");
EMBED(details_css, "flamegraph/html/viewer/details.css");
EMBED(views_css, "flamegraph/html/viewer/views.css");

void assets_add_page(struct buffer *out)
{
	buffer_add_string(out, "<style>\n");
	buffer_add(out, theme_css());
	buffer_add(out, page_css());
	buffer_add(out, details_css());
	buffer_add(out, views_css());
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
 * needs no JavaScript tool. Comments go too, which makes every page smaller. */
static bool is_code(struct span line)
{
	line = span_trim(line);
	return line.len > 0 && !span_starts(line, "import ") && !is_comment(line);
}

void assets_add_script(struct buffer *out)
{
	const struct span modules[] = { MODULES(MODULE_TEXT) };

	buffer_add_string(out, "<script type=\"module\">\n");
	for (size_t i = 0; i < COUNT_OF(modules); i++) {
		for (struct span rest = modules[i]; rest.len > 0;) {
			struct span line = span_split(&rest, '\n');

			if (is_code(line)) {
				buffer_add(out, line);
				buffer_add_byte(out, '\n');
			}
		}
	}
	buffer_add_string(out, "</script>\n");
}
