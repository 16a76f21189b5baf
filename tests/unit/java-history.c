#include "record/sources/runtimes/java/history.h"

#include "common/model/view/view.h"
#include "tests/unit/unit.h"

enum { START = 1000, END = 1100 };

struct scene {
	struct view view;
	struct history history;
	struct path path;
};

static int open_scene(void **state)
{
	struct scene *scene = *state = alloc_zeroed(1, sizeof(*scene));

	scene->view.profile = profile_new();
	return 0;
}

static int close_scene(void **state)
{
	struct scene *scene = *state;
	struct profile *profile = scene->view.profile;

	history_release(&scene->history);
	path_release(&scene->path);
	view_release(&scene->view);
	profile_free(profile);
	free(scene);
	return 0;
}

static const struct path *path_of(struct scene *scene, const char *frames)
{
	scene->path.depth = 0;
	for (struct span rest = span_of(frames); rest.len;)
		path_push(&scene->path, profile_name(scene->view.profile, span_take_word(&rest)));
	return &scene->path;
}

static void dump(struct scene *scene, uint64_t time, uint64_t cpu_time, enum activity activity,
		 const char *frames)
{
	const struct path *path = path_of(scene, frames);
	struct stack *stack = view_new_stack(&scene->view, path->depth, PLAIN_METRIC);

	memcpy(stack->frames, path->frames, path->depth * sizeof(*path->frames));
	history_add_glimpse(
		&scene->history,
		(struct glimpse){ 1, activity, cpu_time, { .time = time, .stack = stack } });
}

static void sample(struct scene *scene, uint64_t from, uint64_t to, const char *frames)
{
	for (uint64_t time = from; time <= to; time++)
		history_add_native_sample(&scene->history, path_of(scene, frames), time);
}

static void expect(const struct scene *scene, uint64_t opening, uint64_t closing, bool is_guessed)
{
	struct open_waits waits = history_open_waits(&scene->history, scene->view.profile);

	assert_int_equal(waits.opening, opening);
	assert_int_equal(waits.closing, closing);
	assert_int_equal(waits.is_guessed, is_guessed);
}

static void calls_of_one_method_are_told_apart_by_their_callers(void **state)
{
	dump(*state, START, 0, CALLS_NATIVE_CODE, "early select");
	sample(*state, START + 1, START + 60, "early select");
	sample(*state, START + 60, END - 1, "late select");
	dump(*state, END, 0, CALLS_NATIVE_CODE, "late select");
	expect(*state, 60, 40, false);
}

static void native_work_on_a_busy_machine_is_no_wait(void **state)
{
	dump(*state, START, 0, CALLS_NATIVE_CODE, "deflate");
	sample(*state, START + 1, END - 1, "deflate");
	dump(*state, END, 45, CALLS_NATIVE_CODE, "deflate");
	expect(*state, 0, 0, false);
}

static void a_hung_read_counts_after_transfers_that_ran(void **state)
{
	struct scene *scene = *state;

	dump(scene, START, 0, RUNS_JAVA, "copy");
	history_add_event(&scene->history, SPAN("jdk.FileRead"),
			  (struct period){ START, START + 70 });
	dump(scene, END, 70, CALLS_NATIVE_CODE, "read");
	expect(scene, 0, 30, false);
}

static void a_carrier_is_not_parked_while_it_runs(void **state)
{
	dump(*state, START, 5, WAITS, "park");
	dump(*state, END, 45, WAITS, "park");
	expect(*state, 0, 60, false);
}

static void two_waits_with_nothing_between_them_get_half_each(void **state)
{
	dump(*state, START, 0, WAITS, "stall park");
	dump(*state, END, 0, WAITS, "idle park");
	expect(*state, 50, 50, true);
}

static void a_wait_ends_where_a_native_call_is_first_seen(void **state)
{
	dump(*state, START, 0, WAITS, "park");
	sample(*state, START + 20, END - 1, "read");
	dump(*state, END, 0, CALLS_NATIVE_CODE, "read");
	expect(*state, 20, 80, false);
}

#define SCENE(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCENE(calls_of_one_method_are_told_apart_by_their_callers),
		SCENE(native_work_on_a_busy_machine_is_no_wait),
		SCENE(a_hung_read_counts_after_transfers_that_ran),
		SCENE(a_carrier_is_not_parked_while_it_runs),
		SCENE(two_waits_with_nothing_between_them_get_half_each),
		SCENE(a_wait_ends_where_a_native_call_is_first_seen),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
