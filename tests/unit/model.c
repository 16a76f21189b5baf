#include "tests/unit/unit.h"

#include "common/model/shaping/shape.h"
#include "common/model/tally.h"

static void assert_text(struct span text, const char *expected)
{
	assert_int_equal(text.len, strlen(expected));
	assert_memory_equal(text.ptr, expected, text.len);
}

static void add(struct profile *profile, uint32_t frame, uint32_t metric, uint64_t time)
{
	struct tally *tally = tally_open(profile);
	struct path path = { &frame, 1, 1 };
	struct sample sample = { .weight = weight_of(1),
				 .time = time,
				 .thread = samples_thread(profile, SPAN("app"), 7) };

	assert_true(tally_add_sample(tally, &path, metric, sample));
	tally_close(tally);
}

static uint32_t at_line(struct profile *profile, unsigned line)
{
	return profile_add_frame(profile, (struct frame){ SPAN("a;b\nc"), FRAME_JIT, SPAN("app"),
							  SPAN("a;.c"), line });
}

static void a_place_is_kept_only_if_wanted(void **state)
{
	struct profile *profile = profile_new();

	assert_int_equal(at_line(profile, 1), at_line(profile, 2));
	assert_text(profile_text(profile, at_line(profile, 1)), "a:b c_[j]");
	profile->wants = WANTS_PLACES;
	add(profile, at_line(profile, 1), 0, 0);
	add(profile, at_line(profile, 2), 0, 0);
	assert_true(profile_seal(profile, &ERROR_INIT));

	struct frame frame = frame_of(profile_text(profile, profile->stacks[1]->frames[0]));

	assert_text(frame.name, "a:b c");
	assert_text(frame.module, "app");
	assert_text(frame.file, "a:.c");
	assert_true(frame.kind == FRAME_JIT && frame.line == 2);
	profile_forget_places(profile);
	assert_int_equal(profile->stacks[0]->frames[0], profile->stacks[1]->frames[0]);
	assert_int_equal(profile->samples.count, 0);
	profile_free(profile);
}

static void samples_follow_their_stacks(void **state)
{
	struct profile *profile = profile_new(), *other = profile_new();
	struct report report = { 0 };
	struct shape shape = { 0 };
	struct error error;

	profile->wants = other->wants = WANTS_SAMPLES;
	add(profile, profile_name(profile, SPAN("outer;inlined")), 0, 30);
	add(profile, profile_name(profile, SPAN("idle")), 0, 20);
	add(other, profile_name(other, SPAN("early")), 0, 10);
	assert_true(profile_seal(profile, &error) && profile_seal(other, &error));
	profile_absorb(profile, other);
	assert_true(shape_parse_pattern("idle", &shape.ignore, &error));
	assert_true(shape_apply(&shape, profile, &report, &error));
	samples_sort(profile);

	const struct sample *samples = profile->samples.items;

	assert_int_equal(profile->samples.count, 2);
	assert_text(profile_text(profile, samples[0].stack->frames[0]), "early");
	assert_text(profile_text(profile, samples[1].stack->frames[1]), "inlined");
	assert_text(profile->samples.threads.texts[samples[0].thread], "app 7");
	report_drop_remarks(&report);
	shape_release(&shape);
	profile_free(profile);
}

static void other_metrics_are_set_aside(void **state)
{
	struct profile *profile = profile_new();

	profile->wants = WANTS_ALL_METRICS;
	add(profile, profile_name(profile, SPAN("work")), 0, 0);
	add(profile, profile_name(profile, SPAN("work")), 1, 0);
	assert_true(profile_seal(profile, &ERROR_INIT));
	profile_add_metric(profile, SPAN("cpu"), "ns", false);
	profile_add_metric(profile, SPAN("alloc"), "bytes", true);
	profile_choose_metrics(profile);
	assert_string_equal(profile->unit, "bytes");
	assert_true(profile->count == 1 && profile->total == weight_of(1));
	assert_true(profile->aside_count == 1 && profile->aside[0]->metric == 0);
	profile_free(profile);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_place_is_kept_only_if_wanted),
		cmocka_unit_test(samples_follow_their_stacks),
		cmocka_unit_test(other_metrics_are_set_aside),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
