/* Whatever a --nameattr file holds, what it adds to the SVG opens and closes no tag. */
#include <assert.h>

#include "flamegraph/svg/attributes.h"
#include "tests/fuzz/as-file.h"

static void check_is_text(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		assert(text.ptr[i] != '<' && text.ptr[i] != '>' && (uint8_t)text.ptr[i] >= ' ');
}

static void check_is_attributes(struct span markup)
{
	check_is_text(markup);
	while (markup.len) {
		struct span name = span_split(&markup, '"');

		assert(span_strip_prefix(&name, " ") && span_strip_suffix(&name, "="));
		assert(name.len && !span_has(name, ' ') && span_has(markup, '"'));
		span_split(&markup, '"');
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct attributes table = { 0 };

	if (attributes_load(&table, as_file(data, size), &ERROR_INIT)) {
		for (size_t i = 0; i < table.by_name.count; i++) {
			const struct frame_attributes *attributes = table.by_name.items[i];

			check_is_text(attributes->title);
			check_is_attributes(attributes->markup);
		}
	}
	attributes_release(&table);
	return 0;
}
