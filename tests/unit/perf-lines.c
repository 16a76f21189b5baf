#include "tests/unit/unit.h"

#include "formats/perf/events.h"
#include "formats/perf/text/frame-line.h"
#include "formats/perf/text/header-memo.h"

#define NONE SAMPLE_NO_ID

static void headers_give_their_fields(void **state)
{
	static const struct {
		const char *line, *comm, *event;
		int64_t pid, tid;
		uint64_t period;
	} headers[] = {
		{ "my app  4021 [001]   470.284026:    1001001 cpu-clock:u:", "my app",
		  "cpu-clock:u", NONE, 4021, 1001001 },
		{ "a b) 12    4021/4022    470.284026123: cycles:", "a b) 12", "cycles", 4021, 4022,
		  0 },
		{ "db: 1.5: x  4021   470.284026: cs:", "db: 1.5: x", "cs", NONE, 4021, 0 },
		{ ":-1  4021/-1    [002]   470.284026: cs:", ":-1", "cs", 4021, -1, 0 },
		{ "app 12 1.5: 3 cycles:", "app", "cycles", NONE, 12, 3 },
		{ "app  4021 [001] K     2026-01-31 10:59:47.069123   470.284026: cs:", "app", "cs",
		  NONE, 4021, 0 },
		{ "     app  4021   1   470.284026: cs:", "app", "cs", NONE, 4021, 0 },
		{ "worker 7    3344481 cpu-clock:", "worker 7", "cpu-clock", NONE, NONE, 3344481 },
		{ "worker 7  2284 cpu-clock:", "worker 7", "cpu-clock", NONE, 2284, 0 },
		{ "worker 7 cpu-clock:", "worker 7", "cpu-clock", NONE, NONE, 0 },
		{ "io [2]", "io [2]", "", NONE, NONE, 0 },
		{ "7   470.284026:            401136 main", "7", "", NONE, NONE, 0 },
		{ " 2284  1018.474821:    3344481", "", "", NONE, 2284, 3344481 },
		{ "              12  ffffffff813c692c f", "12", "", NONE, NONE, 0 },
	};

	for (size_t i = 0; i < COUNT_OF(headers); i++) {
		struct perf_sample sample =
			header_parse(span_of(headers[i].line), COLUMNS_UNKNOWN).sample;

		assert_span(sample.comm, headers[i].comm);
		assert_span(sample.event, headers[i].event);
		assert_int_equal(sample.pid, headers[i].pid);
		assert_int_equal(sample.tid, headers[i].tid);
		assert_int_equal(sample.has_period ? sample.period : 0, headers[i].period);
	}
}

static void assert_same_header(struct header a, struct header b)
{
	assert_true(span_equal(a.sample.comm, b.sample.comm));
	assert_true(span_equal(a.sample.event, b.sample.event));
	assert_true(span_equal(a.sample.text, b.sample.text));
	assert_int_equal(a.sample.pid, b.sample.pid);
	assert_int_equal(a.sample.tid, b.sample.tid);
	assert_int_equal(a.sample.time, b.sample.time);
	assert_int_equal(a.sample.period, b.sample.period);
	assert_int_equal(a.sample.has_period, b.sample.has_period);
	assert_int_equal(a.kind, b.kind);
	assert_int_equal(a.columns, b.columns);
}

static void a_remembered_shape_reads_as_the_parser_does(void **state)
{
	/* Each # is any digit. */
	static const char *const shapes[] = {
		"app-#  #### [###]   ###.######:    ####### cpu-clock:u:",
		"a b) ##    ####/####    ###.#########: r###:",
		":-#  ####/-#    [-##]   ###.######: cs:",
		"app  #### [###] K     ####-##-## ##:##:##.######   ###.######: cs:",
		"VM:  ### VCPU:### app  ####   ###.######:",
		"  ####   ###.######:          # cycles:",
		"app ########## ###.######: cycles:",
		"app  #### ##############.######: #################### cycles:",
		"db: #x  ####   ###.######: cs:",
		"app  ####   ###.######: probe:f: fd: #x#:",
	};
	uint64_t random = 1;

	for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
		struct span shape = span_of(shapes[i / 2]);
		unsigned columns = i % 2 ? COLUMNS_UNKNOWN : COLUMN_COMM | COLUMN_IDS | COLUMN_TIME;
		struct header_memo memo = { 0 };
		char text[100];

		for (int round = 0; round < 200; round++) {
			struct span line = { memcpy(text, shape.ptr, shape.len), shape.len };

			for (size_t at = 0; at < line.len; at++)
				if (text[at] == '#')
					text[at] = "0123456789"[random_below(&random, 10)];
			assert_same_header(header_memo_parse(&memo, line, columns),
					   header_parse(line, columns));
		}
		assert_int_equal(memo.shapes.count, i / 2 < 6);
		header_memo_release(&memo);
	}
}

static void frames_part_symbol_and_module(void **state)
{
	static const char *const frames[][3] = {
		{ "\t 11a5 work+0xc (/opt/app)", "work", "/opt/app" },
		{ "\t 11a5 f(int) const (/opt/a (1)/app (deleted))", "f(int) const",
		  "/opt/a (1)/app (deleted)" },
		{ "\t 11a5 f (/opt/sad :(/app)", "f", "/opt/sad :(/app" },
		{ "\t 11a5 RegExp:a (/b (/tmp/perf-1.map)", "RegExp:a (/b", "/tmp/perf-1.map" },
		{ "\t 11a5 step+0xc (inlined)", "step", "" },
		{ "\t 11a5 work (/opt/app+0x11a5)", "work", "/opt/app" },
		{ "\t 11a5 f(int)", "f(int)", "" },
		{ "\t 11a5 (/opt/app)", "", "/opt/app" },
		{ "\t 11a5", "", "" },
	};
	struct perf_frame frame;

	for (size_t i = 0; i < COUNT_OF(frames); i++) {
		assert_true(frame_line_parse(span_of(frames[i][0]), &frame));
		assert_int_equal(frame.address, 0x11a5);
		assert_int_equal(frame.distance, strstr(frames[i][0], "+0xc") ? 0xc : 0);
		assert_span(frame.symbol, frames[i][1]);
		assert_span(frame.module, frames[i][2]);
	}
	assert_false(frame_line_parse(SPAN("\tmetric: 1.5 insn per cycle"), &frame));
}

static void only_a_real_address_is_left_out_of_the_key(void **state)
{
	assert_true(frame_line_has_padded_address(SPAN("\t            11a5 f")));
	assert_true(frame_line_has_padded_address(SPAN("\tffffffff8103D0CA f")));
	assert_false(frame_line_has_padded_address(SPAN("\t    11a5 face ad f")));
	assert_false(frame_line_has_padded_address(SPAN("\t            11g5 f")));
	assert_false(frame_line_has_padded_address(SPAN("\t                 f")));
	assert_false(frame_line_has_padded_address(SPAN("\t             11a5 f")));
	assert_false(frame_line_has_padded_address(SPAN("\t            11a5")));
}

static void modifiers_do_not_make_a_tracepoint(void **state)
{
	assert_true(events_is_tracepoint(SPAN("sched:sched_switch")));
	assert_true(events_is_tracepoint(SPAN("kmem:kfree/period=1/k")));
	assert_true(events_is_tracepoint(SPAN("probe_app:keep")));
	assert_false(events_is_tracepoint(SPAN("cycles:ppp")));
	assert_false(events_is_tracepoint(SPAN("cpu_atom/cycles:Pu/")));
	assert_false(events_is_tracepoint(SPAN("mem:0x1000:w")));
	assert_int_equal(events_role(SPAN("cpu-clock/freq=999/u")), EVENT_CLOCK);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(headers_give_their_fields),
		cmocka_unit_test(a_remembered_shape_reads_as_the_parser_does),
		cmocka_unit_test(frames_part_symbol_and_module),
		cmocka_unit_test(only_a_real_address_is_left_out_of_the_key),
		cmocka_unit_test(modifiers_do_not_make_a_tracepoint),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
