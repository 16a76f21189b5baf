#include "formats/dumps/java.h"

#include <time.h>

#define NS_PER_SECOND 1000000000

/* Takes `loader/module@version/` off the text, and returns the module's name. */
static struct span take_module(struct span *text)
{
	struct span name = span_basename(*text), module = span_before(*text, text->len - name.len);

	*text = name;
	span_strip_suffix(&module, "/");
	module = span_basename(module);
	return span_before(module, span_find(module, '@'));
}

/* A lambda's class has numbers that no other run shares: `Shop$$Lambda$14/0x7f12.run`, where
 * jhsdb has a plus for the slash. Returns the class without them, and leaves the method. */
static struct span take_stable_class(struct span *name)
{
	struct span class = span_before(*name, span_find_last(*name, '.'));
	struct span hidden = span_basename(class);

	*name = span_from(*name, class.len);
	if (hidden.len && hidden.len < class.len && is_digit(hidden.ptr[0]))
		class.len -= hidden.len + 1;
	class.len = span_search(class, "+0x");

	struct span stem = span_before(class, class.len - span_trailing(class, is_digit));

	return span_strip_suffix(&stem, "$") && span_ends(stem, "$$Lambda") ? stem : class;
}

bool java_add_frame(struct dump *dump, struct span text, struct buffer *scratch)
{
	struct span method = span_split(&text, '('), source = span_split(&text, ')');

	if (!span_has(method, '.') || source.ptr + source.len == text.ptr)
		return false;

	struct span name = take_stable_class(&method);
	struct span before = take_module(&name), within = take_module(&source);

	dump_set(scratch, name);
	buffer_add(scratch, method);
	dump_add_frame(dump, buffer_span(scratch), before.len ? before : within);
	if (span_has(source, '.') && !span_has(source, ' '))
		dump_place_frame(dump, source);
	return true;
}

void java_note_time(struct dump *dump, struct span text)
{
	char copy[sizeof("2024-05-01 12:00:00")] = "";
	struct tm parts = { 0 };
	weight_t seconds = 0;

	if (text.len < sizeof(copy) - 1 || text.ptr[strlen("2024")] != '-')
		return;
	memcpy(copy, text.ptr, sizeof(copy) - 1);
	copy[strlen("2024-05-01")] = ' ';

	struct span fraction = span_from(text, sizeof(copy) - 1);

	span_strip_suffix(&fraction, "Z");
	if (!strptime(copy, "%Y-%m-%d %H:%M:%S", &parts) || timegm(&parts) < 0 ||
	    (fraction.len && (fraction.ptr[0] != '.' || !weight_parse(fraction, &seconds))))
		return;
	seconds += weight_of((uint64_t)timegm(&parts));
	dump->time = (uint64_t)(seconds / (WEIGHT_ONE / NS_PER_SECOND));
}
