#include "formats/dumps/java.h"

#include "common/cli/clock.h"

/* Takes `loader/module@version/` off the text, and returns the module's name. */
static struct span take_module(struct span *text)
{
	struct span name = span_basename(*text), module = span_before(*text, text->len - name.len);

	*text = name;
	span_strip_suffix(&module, "/");
	module = span_basename(module);
	return span_before(module, span_find(module, '@'));
}

/* A lambda's class has numbers that no other process shares: `Shop$$Lambda$14/0x7f12.run`, where
 * jhsdb has a plus for the slash. Returns the class without them, and leaves the method. */
static struct span take_stable_class(struct span *name)
{
	struct span class = span_before(*name, span_find_last(*name, '.'));
	struct span hidden = span_basename(class);

	*name = span_from(*name, class.len);
	if (hidden.len && hidden.len < class.len && is_digit(hidden.ptr[0]))
		class.len -= hidden.len + 1;
	class = span_until(class, "+0x");

	struct span stem = class;

	return span_strip_number(&stem, "$", NULL) && span_ends(stem, "$$Lambda") ? stem : class;
}

bool java_add_frame(struct dump *dump, struct span text, struct buffer *scratch)
{
	struct span method = span_split(&text, '('), source = span_split(&text, ')');

	if (!span_has(method, '.') || source.ptr + source.len == text.ptr)
		return false;

	struct span name = take_stable_class(&method);
	struct span before = take_module(&name), within = take_module(&source);

	buffer_set(scratch, name);
	buffer_add(scratch, method);
	dump_add_frame(dump, buffer_span(scratch), before.len ? before : within);
	if (span_has(source, '.') && !span_has(source, ' '))
		dump_place_frame(dump, source);
	return true;
}

/* The JVM prints its local time. Read as ours, it is the one that the user would give to --time. */
void java_note_time(struct dump *dump, struct span text)
{
	struct clock_reading reading;

	if (text.len < strlen("2024-05-01 12:00:00") || !clock_parse(text, &reading) ||
	    !reading.year)
		return;
	if (clock_find_last(&reading, 0, &dump->time))
		return;
	reading.has_zone = true; /* Our clocks skipped that hour. */
	clock_find_last(&reading, 0, &dump->time);
}
