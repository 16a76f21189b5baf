#include "tests/unit/unit.h"

#include "common/model/shaping/shape.h"
#include "common/model/tally.h"
#include "common/model/view/samples.h"
#include "common/model/view/sort.h"

static void add(struct profile *profile, uint32_t location, uint32_t metric, uint64_t time)
{
	const struct label labels[] = { label_id("tid", 7), label_text("thread", SPAN("app")) };
	struct tally *tally = tally_open(profile);
	struct path path = { &location, 1, 1 };
	struct sample sample = { .weight = weight_of(1),
				 .time = time,
				 .labels = profile_add_labels(profile, labels, COUNT_OF(labels)) };

	assert_true(tally_add_sample(tally, &path, metric, sample));
	tally_close(tally);
}

static uint32_t at_line(struct profile *profile, unsigned line)
{
	return profile_add_frame(profile, (struct frame){ SPAN("a;b\nc"), FRAME_JIT, line,
							  SPAN("app"), .file = SPAN("a;.c") });
}

static void a_place_is_kept_only_if_wanted(void **state)
{
	struct profile *profile = profile_new();
	struct view view;

	assert_int_equal(at_line(profile, 1), at_line(profile, 2));
	assert_span(profile_spelling(profile, at_line(profile, 1)), "a:b c_[j]");
	assert_span(profile_title(profile, at_line(profile, 1)), "a;b c_[j]");
	profile->wants = WANTS_PLACES;
	add(profile, at_line(profile, 1), PLAIN_METRIC, 0);
	add(profile, at_line(profile, 2), PLAIN_METRIC, 0);
	assert_true(view_take(&view, profile, &ERROR_INIT));

	struct frame frame = profile_frame(profile, view.stacks[1]->frames[0]);

	assert_span(frame.name, "a;b c");
	assert_span(frame.module, "app");
	assert_span(frame.file, "a;.c");
	assert_true(frame.kind == FRAME_JIT && frame.line == 2);
	view_narrow(&view, 0);
	assert_int_equal(view.stacks[0]->frames[0], view.stacks[1]->frames[0]);
	assert_int_equal(view.samples.count, 0);
	view_release(&view);
	profile_free(profile);
}

static void samples_follow_their_stacks(void **state)
{
	struct profile *profile = profile_new();
	uint32_t outer = profile_name(profile, SPAN("outer"));
	struct report report = { 0 };
	struct shape shape = { 0 };
	struct buffer thread = { 0 };
	struct error error;
	struct view view;

	profile->wants = WANTS_SAMPLES;
	add(profile, profile_add_inlined(profile, outer, (struct frame){ .name = SPAN("inlined") }),
	    0, 30);
	add(profile, profile_name(profile, SPAN("idle")), PLAIN_METRIC, 20);
	add(profile, profile_name(profile, SPAN("early")), PLAIN_METRIC, 10);
	assert_true(view_open(&view, profile, &error));
	assert_true(shape_parse_pattern("idle", &shape.ignore, &error));
	assert_true(shape_apply(&shape, &view, &report, &error));
	samples_sort(&view);

	const struct sample *samples = view.samples.items;

	assert_int_equal(view.samples.count, 2);
	assert_span(profile_title(profile, samples[0].stack->frames[0]), "early");
	assert_span(profile_title(profile, samples[1].stack->frames[1]), "inlined");
	labels_add_thread(&thread, profile_labels(profile, samples[0].labels));
	assert_span(buffer_span(&thread), "app 7");
	buffer_release(&thread);
	report_drop_remarks(&report);
	shape_release(&shape);
	view_release(&view);
	profile_free(profile);
}

static void a_view_leaves_a_growing_profile_as_it_was(void **state)
{
	struct profile *profile = profile_new();
	struct shape shape = { 0 };
	struct view early, late;

	add(profile, profile_name(profile, SPAN("work")), PLAIN_METRIC, 0);
	assert_true(view_open(&early, profile, &ERROR_INIT));
	assert_true(shape_parse_rename("work=play", &shape.rename, &ERROR_INIT));
	assert_true(shape_apply(&shape, &early, &(struct report){ 0 }, &ERROR_INIT));
	view_sort(&early, ORDER_BY_STACK, 1);
	add(profile, profile_name(profile, SPAN("work")), PLAIN_METRIC, 0);
	assert_true(view_open(&late, profile, &ERROR_INIT));
	assert_true(early.total == weight_of(1) && late.total == weight_of(2) && late.count == 1);
	assert_span(profile_title(profile, early.stacks[0]->frames[0]), "play");
	assert_span(profile_title(profile, late.stacks[0]->frames[0]), "work");
	shape_release(&shape);
	view_release(&early);
	view_release(&late);
	profile_free(profile);
}

static void samples_without_times_are_merged(void **state)
{
	struct profile *profile = profile_new();

	profile->wants = WANTS_LABELS;
	for (uint64_t time = 0; time < 100; time++)
		add(profile, profile_name(profile, SPAN("work")), PLAIN_METRIC, time);
	assert_int_equal(profile->samples.count, 1);
	assert_true(profile->samples.items[0].weight == weight_of(100));
	profile_free(profile);
}

static void only_like_units_convert(void **state)
{
	assert_true(unit_convert(weight_of(3), unit_named("milliseconds"), unit_named("µs")) ==
		    weight_of(3000));
	assert_true(unit_convert(weight_of(1), unit_named("ns"), unit_named("second")) ==
		    WEIGHT_ONE / 1000000000);
	assert_true(unit_convert(WEIGHT_MAX, unit_named("s"), unit_named("ns")) > WEIGHT_MAX);
	assert_true(units_convert(unit_named("kilobytes"), unit_named("B")));
	assert_false(units_convert(unit_named("bytes"), unit_named("ns")));
	assert_false(units_convert(unit_named("cycles"), unit_named("samples")));
	assert_false(units_convert(unit_named(NULL), unit_named(NULL)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_place_is_kept_only_if_wanted),
		cmocka_unit_test(samples_follow_their_stacks),
		cmocka_unit_test(a_view_leaves_a_growing_profile_as_it_was),
		cmocka_unit_test(samples_without_times_are_merged),
		cmocka_unit_test(only_like_units_convert),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
