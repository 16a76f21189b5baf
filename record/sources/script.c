#include "record/sources/script.h"

struct buffer *script_reset(struct script *script, const char *blank)
{
	struct buffer *filling = dict_add(&script->blanks, span_of(blank), sizeof(*filling));

	filling->len = 0;
	return filling;
}

void script_add(struct script *script, struct span template)
{
	if (script->text->len)
		buffer_add_byte(script->text, '\n');
	while (template.len) {
		buffer_add(script->text, span_split_at(&template, "{{"));

		const struct buffer *filling = dict_find(&script->blanks,
							 span_split_at(&template, "}}"));

		if (filling)
			buffer_add(script->text, buffer_span(filling));
	}
}

void script_release(struct script *script)
{
	for (size_t i = 0; i < script->blanks.count; i++)
		buffer_release(script->blanks.items[i]);
	dict_release(&script->blanks);
}
