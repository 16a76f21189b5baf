#include "flamegraph/html/excerpts.h"

#include "common/io/json.h"
#include "flamegraph/source/excerpt.h"

static void add_excerpt(struct buffer *json, const struct body *body, const struct excerpt *excerpt)
{
	struct buffer text = { 0 };

	buffer_add_byte(json, '[');
	json_add_string(json, body->title, false);
	buffer_add_byte(json, ',');
	json_add_string(json, body->whole.frame.file, false);
	buffer_add_byte(json, ',');
	json_add_string(json, span_of(excerpt->trouble ? excerpt->trouble : ""), false);
	buffer_add_string(json, ",[");
	for (size_t i = 0; excerpt->path && i < excerpt->count; i++) {
		text.len = 0;
		excerpt_add_text(&text, excerpt->items[i].text);
		buffer_printf(json, "%s[%u,", i ? "," : "", excerpt->items[i].number);
		json_add_string(json, buffer_span(&text), false);
		buffer_add_byte(json, ']');
	}
	buffer_add_string(json, "]]");
	buffer_release(&text);
}

/* With no '<' in it, no text can end its element. */
static void add_element(struct buffer *out, struct span json)
{
	buffer_add_string(out, "<script id=\"source\" type=\"application/json\">[");
	for (bool more = true; more; buffer_add_string(out, more ? "\\u003c" : "]</script>\n")) {
		more = span_has(json, '<');
		buffer_add(out, span_split(&json, '<'));
	}
}

static void report_files(const struct finder *finder)
{
	const char *example = NULL;
	size_t unread = 0;

	for (size_t i = 0; i < finder->files.count; i++) {
		const struct source_file *file = finder->files.items[i];

		if (file->path)
			message("the page holds lines of '%s'", file->path);
		else if (unread++ == 0)
			example = file->trouble;
	}
	if (unread)
		message("the page has only line numbers for %zu of %zu files, such as: %s", unread,
			finder->files.count, example);
	if (!finder->files.count)
		message("ignoring --source, as the profile has no lines");
}

void excerpts_add(struct buffer *out, const struct view *view, const struct source_options *options)
{
	struct heat heat = heat_measure(view, NULL);
	struct finder finder = { .options = options };
	struct buffer json = { 0 };

	for (size_t i = 0; i < heat.count; i++) {
		if (!body_has_lines(heat.bodies[i]))
			continue;

		struct excerpt excerpt = excerpt_choose(&finder, heat.bodies[i], 0);

		buffer_add_string(&json, json.len ? "," : "");
		add_excerpt(&json, heat.bodies[i], &excerpt);
		free(excerpt.items);
	}
	add_element(out, buffer_span(&json));
	report_files(&finder);
	buffer_release(&json);
	finder_release(&finder);
	heat_release(&heat);
}
