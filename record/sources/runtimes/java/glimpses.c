#include "record/sources/runtimes/java/glimpses.h"

#include "common/tables/dict.h"
#include "formats/load.h"
#include "record/system/file.h"
#include "record/system/machine.h"

/* Takes what the reader of dumps does not keep, from a thread that starts so:
 *
 *	"main" #1 prio=5 os_prio=0 cpu=51.24ms elapsed=9.20s tid=0x7f2c nid=0x7b6a runnable
 *	   java.lang.Thread.State: RUNNABLE
 *		at sun.nio.ch.SocketDispatcher.read0(java.base@17/Native Method)
 */
static struct glimpse read_heading(struct span thread)
{
	span_split_at(&thread, " os_prio="); /* The name may hold newlines. */

	struct span id = span_take_line(&thread), cpu = id;
	struct span state = span_take_line(&thread), leaf = span_take_line(&thread);
	struct glimpse glimpse = { .cpu_time = NO_CPU_TIME };
	uint64_t milliseconds;

	span_split_at(&id, " nid=");
	glimpse.tid = span_to_id(span_take_word(&id));
	span_split_at(&cpu, " cpu=");
	if (span_to_decimal(span_take(&cpu, is_digit), &milliseconds))
		glimpse.cpu_time = milliseconds * (NANOSECONDS / 1000);
	/* One that waits for another to initialize a class is called runnable. */
	if (SPAN_ANY(span_contains, state, "BLOCKED", "WAITING") ||
	    span_contains(id, "Object.wait()") ||
	    span_contains(thread, "Class initialization monitor"))
		glimpse.activity = WAITS;
	else if (span_ends(leaf, "Native Method)"))
		glimpse.activity = CALLS_NATIVE_CODE;
	return glimpse;
}

/* Returns their glimpses by tid. */
static struct dict read_headings(struct span dump)
{
	struct dict headings = { 0 };

	while (dump.len) {
		struct glimpse heading = read_heading(span_split_at(&dump, "\n\""));
		struct glimpse *kept = dict_add(&headings, DICT_KEY(heading.tid), sizeof(*kept));

		*kept = heading;
	}
	return headings;
}

void glimpses_visit(struct span dump, uint64_t time, struct profile *profile,
		    void (*visit)(void *context, struct glimpse), void *context)
{
	const struct read_options options = { .by_thread = true };
	struct report unsaid = { 0 };
	struct view threads = { 0 };
	struct input in;

	if (!input_adopt(&in, file_in_memory(dump), "the thread dump", &ERROR_INIT))
		return;

	struct dict headings = read_headings(dump);
	bool ok = load_input(&threads, profile, &options, &in, &unsaid, &ERROR_INIT);

	for (size_t i = 0; ok && i < threads.samples.count; i++) {
		struct sample sample = threads.samples.items[i];
		int64_t tid = labels_number(profile_labels(profile, sample.labels), "tid");
		struct glimpse *glimpse = dict_find(&headings, DICT_KEY(tid));

		if (!glimpse)
			continue;
		glimpse->sample = sample;
		glimpse->sample.time = time;
		visit(context, *glimpse);
	}
	dict_release(&headings);
	view_release(&threads);
	report_drop_remarks(&unsaid);
	input_close(&in);
}
