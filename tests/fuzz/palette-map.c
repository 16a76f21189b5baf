/* Whatever palette.map holds, the colours taken from it need no escaping. */
#include <assert.h>

#include "flamegraph/color/palette-map.h"
#include "tests/fuzz/as-file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct palette_map map = { 0 };

	if (palette_map_load(&map, as_file(data, size), &ERROR_INIT)) {
		for (size_t i = 0; i < map.names.count; i++) {
			const char *css = palette_map_get(&map, map.names.texts[i])->css;

			assert(*css && !strpbrk(css, "<>&\"';{}\\"));
		}
	}
	palette_map_release(&map);
	return 0;
}
