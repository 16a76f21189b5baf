#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/model/view/sort.h"
#include "formats/folded/folded.h"
#include "record/sources/bpftrace/maps.h"

/* No process is known here, so each user address comes out as [unknown]. */
static struct maps_summary check(enum mode_id mode, const char *printed, const char *expected)
{
	struct record_options options = { .mode = &modes[mode] };
	struct spaces spaces = { 0 };
	struct profile *profile = profile_new();
	struct view view;

	view_take(&view, profile, &ERROR_INIT);

	struct stack_builder builder = builder_open(&view, &options, &spaces);
	struct maps_summary summary = bpftrace_maps_read(span_of(printed), &builder);
	struct output out = { .fd = -1 };

	builder_close(&builder);
	view_sort(&view, ORDER_BY_STACK, 1);
	folded_write(&out, &view, 1);
	assert_string_equal(buffer_string(&out.pending), expected);
	output_release(&out);
	view_release(&view);
	profile_free(profile);
	return summary;
}

static void open_waits_last_until_the_end(void **state)
{
	check(MODE_HOTCOLD,
	      "@ended: 9000000\n"
	      "@offcpu_since[7, 1, 1, \n    schedule+92\n, , app, 8]: 4000000\n"
	      "@oncpu[7, 1, 0, , \n    0x10\n, app]: 2004008\n",
	      "app;[unknown] 2004\n"
	      "app;schedule_[o];[preempted]_[o] 5000\n");
}

static void a_comm_may_hold_anything(void **state)
{
	check(MODE_CPU, "@oncpu[7, 1, 0, \n    f+1\n, , a, b]: x;\nc]: 3\n", "a,_b]:_x:_c;f 3\n");
}

static void the_caller_is_there_once(void **state)
{
	const char *expected = "app;main;[unknown];leaf 1\n";

	check(MODE_CALLS, "@calls[7, 1, 32, \n    leaf+0\n    main+9\n, app]: 1\n", expected);
	check(MODE_CALLS, "@calls[7, 1, 32, \n    leaf+0\n    0x20\n    main+9\n, app]: 1\n",
	      expected);
}

static void raw_stacks_are_addresses(void **state)
{
	check(MODE_CALLS, "@calls[7, 1, 32, \nadd\n20\nface\n, app]: 1\n",
	      "app;[unknown];[unknown];[unknown] 1\n");
}

static void what_is_lost_is_told(void **state)
{
	struct maps_summary summary = check(MODE_LEAKS,
					    "@calls[7, 1, 32, , app]: 24\n"
					    "@calls[7, 1, 48, \n    0x10\n, app]: 0\n"
					    "@total: 100\n",
					    "app;[lost stack] 24\n");

	assert_int_equal(summary.unattributed, 76);
	assert_true(summary.collided);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(open_waits_last_until_the_end),
		cmocka_unit_test(a_comm_may_hold_anything),
		cmocka_unit_test(the_caller_is_there_once),
		cmocka_unit_test(raw_stacks_are_addresses),
		cmocka_unit_test(what_is_lost_is_told),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
