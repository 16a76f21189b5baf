#include "formats/dumps/native.h"

#include "common/model/shaping/demangle.h"
#include "common/model/shaping/name.h"

bool native_take_number(const struct dump *dump, struct span *line, bool *has_address)
{
	struct span number = span_take_word(line), rest = *line;
	uint64_t level;

	*has_address = span_is_address(span_take_word(&rest));
	*line = span_trim_start(*has_address ? rest : *line);
	return span_strip_prefix(&number, "#") && span_to_decimal(number, &level) &&
	       level >= dump->depth;
}

void native_add_frame(struct dump_text *text, struct span symbol, struct span module)
{
	struct span name = name_without_version(name_without_arguments(symbol));

	text->scratch.len = 0;
	if (demangle(name, &text->scratch))
		name = buffer_span(&text->scratch);
	dump_add_frame(&text->dump, span_starts(name, "??") ? SPAN("") : name, module);
}
