/* jstack.c - the JVM's thread dumps, from jstack, jcmd, SIGQUIT, jhsdb, ThreadMXBean and Android.
 *
 *	"main" #1 prio=5 os_prio=0 tid=0x7ffb4c017ea0 nid=0x7b6a runnable  [0x7ffb537de000]
 *	   java.lang.Thread.State: RUNNABLE
 *		at java.io.FileInputStream.read(java.base@17/FileInputStream.java:276)
 *		- locked <0x69ec05860> (a java.io.BufferedInputStream)
 *
 * Thread.dump_to_file heads a thread with `#1 "main" RUNNABLE`, and JDK 21 leaves out the `at`. */

#include "formats/dumps/java-native.h"
#include "formats/dumps/java.h"

#define RULE "----------------- "
#define MOST_FRAMES 1024 /* HotSpot's MaxJavaStackTraceDepth. */

/* A name may hold quotes, so it ends at the first one that a known field follows. */
static bool take_name(struct span *line, struct span *name)
{
	static const char *const fields[] = {
		"\" #",	  "\" daemon ", "\" prio=",   "\" os_prio=", "\" Id=",
		"\" id=", "\" tid=",	"\" sysTid=", "\" state=",   "\" - Thread t@"
	};
	size_t end = line->len;

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		end = lesser(end, span_search(*line, fields[i]));
	*name = span_before(*line, end);
	*line = span_from(*line, end);
	return line->len;
}

static struct span find_state(struct span fields)
{
	struct span word;

	while ((word = span_take_word(&fields)).len) {
		span_strip_prefix(&word, "state=");
		span_strip_suffix(&word, ",");
		if (SPAN_ANY(span_is, word, "RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING",
			     "NEW", "TERMINATED"))
			break;
	}
	return word;
}

/* Returns the value of a field, and leaves in *fields what follows it. */
static struct span take_field(struct span *fields, const char *key)
{
	span_split_at(fields, key);
	return span_split(fields, ' ');
}

/* Android has states of its own, after a small tid: `"main" prio=5 tid=1 Native`. */
static struct span find_android_state(struct span fields)
{
	if (!span_all(take_field(&fields, " tid="), is_digit))
		return SPAN("");

	struct span state = span_take_word(&fields);

	return span_all(state, is_letter) ? state : SPAN("");
}

static int64_t find_id(struct span fields, const char *key)
{
	return span_to_id(take_field(&fields, key));
}

static enum dump_line read_quoted_heading(struct dump_text *text, struct span fields)
{
	struct dump *dump = &text->dump;
	struct span name;

	if (!take_name(&fields, &name))
		return DUMP_FOREIGN;

	struct span state = find_state(fields);
	int64_t id = find_id(fields, span_contains(fields, " sysTid=") ? " sysTid=" : " nid=");

	if (!state.len && id < 0 && !span_contains(fields, "prio=") &&
	    !span_contains(fields, " t@"))
		return DUMP_FOREIGN;
	/* jhsdb may have begun this very thread, with a rule. */
	if (!dump->in_thread || dump->depth || dump->name.len || dump->id != id)
		dump_begin_thread(dump, name, id);
	buffer_set(&dump->name, name);
	buffer_set(&dump->state, state.len ? state : find_android_state(fields));

	bool is_hotspot = span_contains(fields, " os_prio=");

	/* Others copy the banner, but only HotSpot and Android mark a dump's end. */
	if (is_hotspot || span_contains(fields, " sysTid=") || find_android_state(fields).len)
		text->awaited |= text->has_banner;
	if (is_hotspot)
		dump->most_frames = MOST_FRAMES;
	return DUMP_READ;
}

/* `Thread 830: (state = BLOCKED)` from `jstack -F`, and `----- 830 -----` with native frames. */
static enum dump_line read_agent_heading(struct dump *dump, struct span line)
{
	struct span state = line, id = span_take(&state, is_digit);

	if (span_starts(state, " -----"))
		state = SPAN("");
	else if (!span_strip_prefix(&state, ": (state = "))
		return DUMP_FOREIGN;
	if (!id.len)
		return DUMP_FOREIGN;
	dump_begin_thread(dump, SPAN(""), span_to_id(id));
	buffer_set(&dump->state, span_split(&state, ')'));
	return DUMP_READ;
}

static enum dump_line read_numbered_heading(struct dump *dump, struct span line)
{
	int64_t id = span_to_id(span_split(&line, ' '));

	if (id < 0 || !span_strip_prefix(&line, "\"") || !span_has(line, '"'))
		return DUMP_FOREIGN;

	size_t end = span_find_last(line, '"');

	dump_begin_thread(dump, span_before(line, end), id);
	buffer_set(&dump->state, find_state(span_from(line, end)));
	java_note_time(dump, span_last_word(line));
	return DUMP_READ;
}

static enum dump_line read_heading(struct dump_text *text, struct span line)
{
	bool opens = span_starts(line, "Full thread dump ") || span_starts(line, "----- pid ");

	if (opens || span_starts(line, "JNI global ref") || span_starts(line, "----- end ")) {
		dump_end_thread(&text->dump);
		text->has_banner = opens;
		text->is_cut |= opens && text->awaited;
		text->awaited = 0;
		return DUMP_READ;
	}
	if (span_strip_prefix(&line, "\""))
		return read_quoted_heading(text, line);
	if (span_strip_prefix(&line, "Thread ") || span_strip_prefix(&line, RULE))
		return read_agent_heading(&text->dump, line);
	/* This form goes to a file of its own, and is too plain to be told from a log's line. */
	if (!text->has_prefix && span_strip_prefix(&line, "#"))
		return read_numbered_heading(&text->dump, line);
	if (!text->dump.in_thread)
		java_note_time(&text->dump, line);
	return DUMP_FOREIGN;
}

static enum dump_line read_line(struct dump_text *text, struct span indented)
{
	struct span line = span_trim_start(indented), before_source = line;
	bool is_indented = line.len < indented.len;
	struct dump *dump = &text->dump;

	if (span_strip_prefix(&line, "at "))
		return java_add_frame(dump, line, &text->scratch) ? DUMP_READ : DUMP_BROKEN;
	if (span_strip_prefix(&line, "java.lang.Thread.State: ")) {
		buffer_set(&dump->state, span_take_word(&line));
	} else if (span_starts(line, "Carrying virtual thread #")) {
		buffer_set(&dump->state, SPAN("RUNNABLE"));
	} else if (span_strip_prefix(&line, "Mounted virtual thread ")) {
		line = span_from(line, span_find_last(line, '#'));
		span_strip_prefix(&line, "#");
		dump_begin_thread(dump, SPAN(""), span_to_id(line));
		buffer_set(&dump->state, SPAN("RUNNABLE"));
	} else if (span_starts(line, "| sysTid=")) {
		dump->id = find_id(line, " sysTid=");
	} else if (span_strip_prefix(&line, "- ")) {
		if (span_contains(line, ") @bci=") && !java_add_frame(dump, line, &text->scratch))
			return DUMP_BROKEN;
	} else if (is_indented && span_is(line, "...")) {
		dump_add_gap(dump);
	} else if (!is_indented || span_has(span_split(&before_source, '('), ' ') ||
		   !java_add_frame(dump, line, &text->scratch)) {
		return java_read_native_line(text, line);
	}
	return DUMP_READ;
}

static const struct dump_dialect jstack = { read_heading,
					    read_line,
					    { "\"", ": (state = ", RULE } };

DUMP_TEXT_FORMAT(jstack, .names = "jstack jcmd", .description = "a Java thread dump");
