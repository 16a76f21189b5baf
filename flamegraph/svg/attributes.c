#include "flamegraph/svg/attributes.h"

#include "common/tables/intern.h"
#include "flamegraph/side-file.h"
#include "flamegraph/svg/xml.h"

enum key { TITLE, HREF, TARGET, ID, CLASS, A_EXTRA, G_EXTRA, KEY_COUNT };

static const char *const keys[KEY_COUNT] = {
	[TITLE] = "title", [HREF] = "href",	  [TARGET] = "target",	 [ID] = "id",
	[CLASS] = "class", [A_EXTRA] = "a_extra", [G_EXTRA] = "g_extra",
};

enum oddity { NO_FIELDS, UNKNOWN_KEY, REPEATED_ATTRIBUTE, ODDITY_COUNT };

static const char *const oddities[ODDITY_COUNT] = {
	[NO_FIELDS] = "lines with no tab between the name and its fields",
	[UNKNOWN_KEY] = "unknown keys",
	[REPEATED_ATTRIBUTE] = "the second use of an attribute",
};

struct loader {
	struct attributes *table;
	struct buffer text; /* The markup or title being put together. */
	struct intern used; /* The attributes that it has so far. */
	bool warned[ODDITY_COUNT];
};

static void warn_once(struct loader *loader, enum oddity oddity, struct span example)
{
	if (!loader->warned[oddity])
		message("--nameattr: ignoring %s, such as '%.*s'", oddities[oddity],
			SPAN_ARG(example));
	loader->warned[oddity] = true;
}

static void add_attribute(struct loader *loader, struct span name, struct span value)
{
	size_t known = loader->used.count;

	if (intern_add(&loader->used, name) < known)
		warn_once(loader, REPEATED_ATTRIBUTE, name);
	else
		xml_add_attribute(&loader->text, name, value);
}

static bool is_in_xml_name(char c)
{
	return is_word(c) || c == '-' || c == '.';
}

/* Only the prefixes that the SVG declares are allowed, and no new declaration. */
static bool is_attribute_name(struct span name)
{
	if (span_is(name, "xml:lang"))
		return true;
	span_strip_prefix(&name, "xlink:");
	return span_all(name, is_in_xml_name) && (is_letter(name.ptr[0]) || name.ptr[0] == '_') &&
	       !span_is(name, "xmlns");
}

static bool take_pair(struct span *rest, struct span *name, struct span *value)
{
	*name = span_trim(span_split(rest, '='));
	*rest = span_trim_start(*rest);
	if (!is_attribute_name(*name) || !(span_starts(*rest, "\"") || span_starts(*rest, "'")))
		return false;

	char quote = rest->ptr[0];

	*rest = span_from(*rest, 1);
	if (!span_has(*rest, quote))
		return false;
	*value = span_split(rest, quote);
	return true;
}

static bool add_extra(struct loader *loader, struct span extra, struct error *error)
{
	struct span rest = extra, name, value;

	while (span_trim(rest).len) {
		if (!take_pair(&rest, &name, &value))
			return error_set(error, "expected name=\"value\" pairs, but found '%.*s'",
					 SPAN_ARG(extra));
		add_attribute(loader, name, value);
	}
	return true;
}

static bool add_markup(struct loader *loader, const struct span values[], struct error *error)
{
	intern_release(&loader->used);
	if (values[HREF].len) {
		add_attribute(loader, SPAN("xlink:href"), values[HREF]);
		if (values[TARGET].len)
			add_attribute(loader, SPAN("target"), values[TARGET]);
		if (!add_extra(loader, values[A_EXTRA], error))
			return false;
		/* Or the link would open inside the <object> that embeds the graph. */
		if (!intern_find(&loader->used, SPAN("target"), &(uint32_t){ 0 }))
			add_attribute(loader, SPAN("target"), SPAN("_top"));
	}
	if (values[ID].len)
		add_attribute(loader, SPAN("id"), values[ID]);
	if (values[CLASS].len)
		add_attribute(loader, SPAN("class"), values[CLASS]);
	return add_extra(loader, values[G_EXTRA], error);
}

static bool read_fields(struct loader *loader, struct span rest, struct span values[],
			struct error *error)
{
	for (enum key key = 0; key < KEY_COUNT; key++)
		values[key] = SPAN("");
	while (rest.len) {
		struct span field = span_trim(span_split(&rest, '\t'));
		enum key key = 0;

		if (!field.len)
			continue;
		if (!span_has(field, '='))
			return error_set(error, "expected key=value, but found '%.*s'",
					 SPAN_ARG(field));

		struct span name = span_trim(span_split(&field, '='));

		while (key < KEY_COUNT && !span_is(name, keys[key]))
			key++;
		if (key < KEY_COUNT)
			values[key] = span_trim(field);
		else
			warn_once(loader, UNKNOWN_KEY, name);
	}
	return true;
}

static struct span keep_text(struct loader *loader)
{
	struct span copy = arena_copy(&loader->table->texts, buffer_span(&loader->text));

	loader->text.len = 0;
	return copy;
}

static bool read_line(void *context, struct span line, struct error *error)
{
	struct loader *loader = context;
	struct span values[KEY_COUNT];

	if (!span_has(line, '\t')) {
		warn_once(loader, NO_FIELDS, line);
		return true;
	}

	struct frame_attributes *item = dict_add(&loader->table->by_name, span_split(&line, '\t'),
						 sizeof(*item));

	if (!read_fields(loader, line, values, error) || !add_markup(loader, values, error))
		return false;
	item->is_link = values[HREF].len > 0;
	item->markup = keep_text(loader);
	xml_add_setting(&loader->text, values[TITLE]);
	item->title = keep_text(loader);
	return true;
}

bool attributes_load(struct attributes *table, const char *path, struct error *error)
{
	struct loader loader = { .table = table };
	bool ok = side_file_read(path, read_line, &loader, error);

	buffer_release(&loader.text);
	intern_release(&loader.used);
	return ok;
}

struct frame_attributes attributes_of(const struct attributes *table, struct span name)
{
	const struct frame_attributes *item = table->by_name.count ?
						      dict_find(&table->by_name, name) :
						      NULL;

	return item ? *item : (struct frame_attributes){ .markup = SPAN(""), .title = SPAN("") };
}

void attributes_release(struct attributes *table)
{
	dict_release(&table->by_name);
	arena_release(&table->texts);
}
