#include "tests/unit/unit.h"

#include "common/base/workers.h"
#include "common/model/tally.h"
#include "common/model/view/sort.h"
#include "formats/folded/folded.h"
#include "formats/shared/line-frames.h"

#define STACKS_EACH 8000

/* Names that start one another, with bytes on both sides of ' ' and ';'. */
static const char *const names[] = { "",     "f",   "f 2", "f 21x",   "f.cold",
				     "f<T>", "f\t", "g",   "\xc3\xa9" };

static void add_random_stacks(void *context, size_t index)
{
	struct profile *profile = context;
	struct tally *tally = tally_open(profile);
	struct path path = { 0 };
	uint64_t seed = index;

	for (int i = 0; i < STACKS_EACH; i++) {
		path.depth = 0;
		for (uint32_t depth = 1 + random_below(&seed, 7); depth; depth--) {
			const char *name = names[random_below(&seed, COUNT_OF(names))];

			path_push(&path, profile_name(profile, span_of(name)));
		}
		if (!tally_add(tally, &path, 0, weight_of(3)))
			abort();
	}
	tally_close(tally);
	path_release(&path);
}

static void spell(struct buffer *text, const struct profile *profile, const struct stack *stack,
		  bool with_count)
{
	char digits[WEIGHT_TEXT_SIZE];

	text->len = 0;
	for (size_t i = 0; i < stack->depth; i++) {
		buffer_add_string(text, i ? ";" : "");
		buffer_add(text, profile_spelling(profile, stack->frames[i]));
	}
	if (with_count)
		buffer_printf(text, " %s", weight_format(stack->weight, digits).ptr);
}

static void assert_sorted(enum stack_order order, unsigned threads)
{
	struct profile *profile = profile_new();
	struct buffer previous = { 0 }, current = { 0 };
	struct error error;
	struct view view;
	weight_t sum = 0;

	workers_run(threads, 5, add_random_stacks, profile);
	assert_true(view_take(&view, profile, &error));
	view_sort(&view, order, threads);
	for (size_t i = 0; i < view.count; i++)
		sum += view.stacks[i]->weight;
	assert_true(sum == weight_of(5 * STACKS_EACH * 3) && sum == view.total);
	for (size_t i = 1; i < view.count; i++) {
		const struct stack *a = view.stacks[i - 1], *b = view.stacks[i];
		uint32_t shared = 0;

		spell(&previous, profile, a, order == ORDER_BY_LINE);
		spell(&current, profile, b, order == ORDER_BY_LINE);
		assert_true(span_compare(buffer_span(&previous), buffer_span(&current)) < 0);
		while (shared < a->depth && shared < b->depth &&
		       a->frames[shared] == b->frames[shared])
			shared++;
		assert_int_equal(b->shared, shared);
	}
	buffer_release(&previous);
	buffer_release(&current);
	view_release(&view);
	profile_free(profile);
}

static void stacks_sort_by_their_bytes(void **state)
{
	for (unsigned threads = 1; threads <= 7; threads += 2)
		assert_sorted(ORDER_BY_STACK, threads);
}

static void lines_sort_with_their_counts(void **state)
{
	for (unsigned threads = 1; threads <= 7; threads += 3)
		assert_sorted(ORDER_BY_LINE, threads);
}

static void assert_folds_to(const char *const *stacks, enum stack_order order, const char *expected)
{
	struct profile *profile = profile_new();
	struct output out = { .fd = -1 };
	struct path path = { 0 };
	struct error error;
	struct view view;

	profile->in_sequence = order != ORDER_BY_STACK;

	struct tally *tally = tally_open(profile);

	for (uint32_t group = 0; stacks[group]; group++) {
		struct line_frames frames = { profile, NO_LOCATION };
		uint32_t metric = profile_add_metric(profile, (struct metric){ "", .run = group });

		path.depth = 0;
		line_frames_add_as_perl(&frames, span_of(stacks[group]));
		if (*stacks[group])
			path_push(&path, frames.location);
		assert_true(tally_add(tally, &path, metric, WEIGHT_ONE));
	}
	tally_close(tally);
	assert_true(view_take(&view, profile, &error));
	view_sort(&view, order, 1);
	folded_write(&out, &view, 1);
	assert_span(buffer_span(&out.pending), expected);
	output_release(&out);
	path_release(&path);
	view_release(&view);
	profile_free(profile);
}

static void inlined_calls_are_spelled_out_and_metrics_merge(void **state)
{
	static const char *const stacks[] = { "a;b", "a;b", "a.c", "", "a;b", "a", NULL };

	assert_folds_to(stacks, ORDER_BY_STACK, "[no stack] 1\na 1\na.c 1\na;b 3\n");
	assert_folds_to(stacks, ORDER_BY_ARRIVAL, "a;b 2\na.c 1\n[no stack] 1\na;b 1\na 1\n");
	assert_folds_to(stacks, ORDER_BY_ARRIVAL_UNMERGED,
			"a;b 1\na;b 1\na.c 1\n[no stack] 1\na;b 1\na 1\n");
}

static void a_shared_prefix_ends_at_a_whole_frame(void **state)
{
	static const char *const stacks[] = { "a;bc;d", "a;b", "a;b;c", "a;bc", "a;",
					      "a",	"",    ";",	"ab" };
	struct folded_frames frames = { .profile = profile_new() };
	struct buffer text = { 0 };

	for (size_t i = 0; i < COUNT_OF(stacks); i++) {
		assert_true(folded_frames_parse(&frames, span_of(stacks[i])));
		text.len = 0;
		for (size_t frame = 0; frame < frames.path.depth; frame++) {
			buffer_add_string(&text, frame ? ";" : "");
			buffer_add(&text,
				   profile_spelling(frames.profile, frames.path.frames[frame]));
		}
		assert_span(buffer_span(&text), stacks[i]);
	}
	buffer_release(&text);
	profile_free(frames.profile);
	folded_frames_release(&frames);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stacks_sort_by_their_bytes),
		cmocka_unit_test(lines_sort_with_their_counts),
		cmocka_unit_test(inlined_calls_are_spelled_out_and_metrics_merge),
		cmocka_unit_test(a_shared_prefix_ends_at_a_whole_frame),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
