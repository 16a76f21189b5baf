#include "record/sources/runtimes/java/settings.h"

#include "record/sources/runtimes/profiler.h"
#include "record/system/file.h"

unsigned jfr_period_ms(const struct record_options *options)
{
	return profiler_frequency(options) < 1000 ? 1000 / profiler_frequency(options) : 1;
}

static void add_event(struct buffer *out, const char *event, const char *setting, const char *value)
{
	buffer_printf(
		out,
		"<event name=\"jdk.%s\"><setting name=\"enabled\">true</setting>"
		"<setting name=\"stackTrace\">true</setting><setting name=\"%s\">%s</setting></event>\n",
		event, setting, value);
}

static void add_waits(struct buffer *out)
{
	static const char *const waits[] = { "JavaMonitorEnter", "JavaMonitorWait", "ThreadPark",
					     "ThreadSleep" };
	static const char *const transfers[] = { "SocketRead", "SocketWrite", "FileRead",
						 "FileWrite", "FileForce" };

	for (size_t i = 0; i < COUNT_OF(waits); i++)
		add_event(out, waits[i], "threshold", "0 ms");
	/* These time the whole call, and a quicker one has as a rule not left the CPU. */
	for (size_t i = 0; i < COUNT_OF(transfers); i++)
		add_event(out, transfers[i], "threshold", "100 us");
	/* For waits.h: who waits at either end, and when each thread ran. */
	add_event(out, "ThreadDump", "period", "everyChunk");
	add_event(out, "ThreadStart", "threshold", "0 ms");
	add_event(out, "ThreadEnd", "threshold", "0 ms");
	add_event(out, "ExecutionSample", "period", "20 ms");
	add_event(out, "NativeMethodSample", "period", "20 ms");
}

void jfr_add_settings(const struct record_options *options, struct buffer *out)
{
	buffer_add_string(out, "<configuration version=\"2.0\">\n");
	add_event(out, "DataLoss", "threshold", "0 ms");
	if (options->mode->id == MODE_CPU) {
		add_event(out, "ExecutionSample", "period",
			  PATH_OF("%u ms", jfr_period_ms(options)));
		add_event(out, "ActiveSetting", "threshold", "0 ms"); /* So a kept file has that. */
	}
	if (options->mode->id == MODE_OFFCPU)
		add_waits(out);
	if (options->mode->id == MODE_MEMORY) {
		add_event(out, "ObjectAllocationInNewTLAB", "threshold", "0 ms");
		add_event(out, "ObjectAllocationOutsideTLAB", "threshold", "0 ms");
	}
	buffer_add_string(out, "</configuration>\n");
}
