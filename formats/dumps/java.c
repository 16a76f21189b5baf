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

static struct span without_serial(struct span name)
{
	struct span stem = span_before(name, name.len - span_trailing(name, is_digit));

	return span_strip_suffix(&stem, "$") && span_ends(stem, "$$Lambda") ? stem : name;
}

bool java_add_frame(struct dump *dump, struct span text, struct buffer *scratch)
{
	struct span name = span_split(&text, '('), source = span_split(&text, ')');
	struct span hidden = span_basename(name), method = SPAN("");

	if (!span_has(name, '.') || source.ptr + source.len == text.ptr)
		return false;
	/* A lambda's class, `Shop$$Lambda$14/0x7f12.run`, has numbers that no other run shares. */
	if (hidden.len && hidden.len < name.len && is_digit(hidden.ptr[0])) {
		name = without_serial(span_before(name, name.len - hidden.len - 1));
		method = span_from(hidden, span_find(hidden, '.'));
	}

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
