#include "record/sources/builtin/header.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "formats/perf/data/file/writer.h"
#include "record/system/file.h"
#include "record/system/machine.h"

/* A record's size has 16 bits. */
enum { MOST_IDS = 8000 };

/* An event with more ids than a record holds is announced again for the rest. */
static void add_event(struct buffer *out, const struct event_specs *specs, size_t event)
{
	const struct event_spec *spec = &specs->items[event];

	for (size_t next = 0, ids = MOST_IDS; ids == MOST_IDS;) {
		size_t start = record_begin(out, RECORD_ATTR, 0);
		uint64_t id = 0;

		buffer_add(out, DICT_KEY(spec->attr));
		for (ids = 0; ids < MOST_IDS && next < specs->counters.count; next++) {
			const struct counter *counter = specs->counters.items[next];

			if (counter->spec == event) {
				record_add_u64(out, id = counter->id);
				ids++;
			}
		}
		record_finish(out, start);
		start = record_begin(out, RECORD_EVENT_UPDATE, 0);
		record_add_u64(out, UPDATE_OF_NAME);
		record_add_u64(out, id);
		record_add_text(out, span_of(spec->name));
		record_finish(out, start);
	}
}

static void add_fact(struct buffer *out, enum feature feature, const char *text)
{
	size_t start = record_begin(out, RECORD_FEATURE, 0);

	record_add_u64(out, feature);
	record_add_string(out, span_of(text));
	record_finish(out, start);
}

static void add_name(struct buffer *out, struct span name)
{
	buffer_add(out, name);
	buffer_add_byte(out, '\0');
}

static void add_sized(struct buffer *out, const struct buffer *text)
{
	record_add_u64(out, text->len);
	buffer_add(out, buffer_span(text));
}

static void add_tracefs_file(struct buffer *out, const char *name)
{
	struct buffer text = { 0 };

	file_read(PATH_OF("%s/events/%s", machine_tracefs(), name), &text);
	add_name(out, span_of(name));
	add_sized(out, &text);
	buffer_release(&text);
}

/* As trace-cmd.dat(5) has it. It follows its record, rather than lie in it. */
static void add_tracing_data(struct buffer *out, const struct event_table *table)
{
	struct buffer data = { 0 };

	add_name(&data, SPAN("\x17\x08\x44"
			     "tracing0.6"));
	buffer_add_byte(&data, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	buffer_add_byte(&data, sizeof(long));
	record_add_u32(&data, (uint32_t)getpagesize());
	add_tracefs_file(&data, "header_page");
	add_tracefs_file(&data, "header_event");
	record_add_u32(&data, 0); /* ftrace's own events. */
	record_add_u32(&data, (uint32_t)table->tracepoints.count);
	for (size_t i = 0; i < table->tracepoints.count; i++) {
		add_name(&data, buffer_span(&table->tracepoints.items[i].system));
		record_add_u32(&data, 1);
		add_sized(&data, &table->tracepoints.items[i].format);
	}
	record_add_u32(&data, 0); /* Symbols, */
	record_add_u32(&data, 0); /* printk's formats, */
	record_add_u64(&data, 0); /* and the names of tasks. */
	while (data.len % sizeof(uint64_t))
		buffer_add_byte(&data, '\0');

	size_t start = record_begin(out, RECORD_TRACING_DATA, 0);

	record_add_u32(out, (uint32_t)data.len);
	record_finish(out, start);
	buffer_add(out, buffer_span(&data));
	buffer_release(&data);
}

void header_add(struct buffer *out, const struct event_table *table)
{
	struct utsname system;

	for (size_t event = 0; event < table->specs.count; event++)
		add_event(out, &table->specs, event);
	uname(&system);
	add_fact(out, FEATURE_HOSTNAME, system.nodename);
	add_fact(out, FEATURE_OSRELEASE, system.release);
	add_fact(out, FEATURE_ARCH, system.machine);
	if (table->tracepoints.count)
		add_tracing_data(out, table);
}
