#include "record/backends/script.h"

static const char *const markers[BLANK_COUNT] = {
	[BLANK_ALSO] = "{{also}}",	     [BLANK_CALLER] = "{{caller}}",
	[BLANK_ENTRIES] = "{{entries}}",     [BLANK_FOLLOWED] = "{{followed}}",
	[BLANK_FREQUENCY] = "{{frequency}}", [BLANK_LONGEST] = "{{longest}}",
	[BLANK_RECORDER] = "{{recorder}}",   [BLANK_RETURNS] = "{{returns}}",
	[BLANK_SIGNAL] = "{{signal}}",	     [BLANK_TARGETS] = "{{targets}}",
	[BLANK_WEIGHT] = "{{weight}}",
};

struct buffer *script_reset(struct script *script, enum blank blank)
{
	script->blanks[blank].len = 0;
	return &script->blanks[blank];
}

static bool fill_blank(struct script *script, struct span *template)
{
	for (size_t i = 0; i < BLANK_COUNT; i++) {
		if (span_strip_prefix(template, markers[i])) {
			buffer_add(script->text, buffer_span(&script->blanks[i]));
			return true;
		}
	}
	return false;
}

void script_add(struct script *script, struct span template)
{
	if (script->text->len)
		buffer_add_byte(script->text, '\n');
	while (template.len) {
		if (!fill_blank(script, &template)) {
			buffer_add_byte(script->text, template.ptr[0]);
			template = span_from(template, 1);
		}
	}
}

void script_release(struct script *script)
{
	for (size_t i = 0; i < BLANK_COUNT; i++)
		buffer_release(&script->blanks[i]);
}
