/* Offers every file of the golden cases to the probes. It runs from the project's root. */
#include <glob.h>

#include "formats/table.h"
#include "tests/unit/unit.h"

/* The group of cases that alone may hold a format's files, or NULL if any may. */
static const char *group_of(const struct format *format)
{
	if (format->is_in_logs || format == &jcmd_json_format || format == &py_spy_json_format)
		return "/dumps/";
	if (format == &sample_format || format == &xctrace_format || format == &vtune_format ||
	    format == &visual_studio_format || format == &ghc_format)
		return "/call-trees/";
	return NULL;
}

static size_t count_claims(const char *path)
{
	struct error error = ERROR_INIT;
	size_t claims = 0;
	struct input in;

	if (span_ends(span_of(path), "/cmd") || !input_open(&in, path, &error))
		return 0;
	for (const struct format *const *row = formats; *row; row++) {
		if (!group_of(*row) || (*row)->probe(in.head) == FIT_NONE)
			continue;
		if (!strstr(path, group_of(*row)) || ++claims > 1)
			fail_msg("%s is taken for %s", path, (*row)->description);
	}
	input_close(&in);
	return claims;
}

static void dumps_and_trees_claim_only_their_own(void **state)
{
	size_t claims = 0;
	glob_t files;

	assert_int_equal(glob("tests/cases/*/*/*", 0, NULL, &files), 0);
	for (size_t i = 0; i < files.gl_pathc; i++)
		claims += count_claims(files.gl_pathv[i]);
	globfree(&files);
	assert_true(claims > 40);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(dumps_and_trees_claim_only_their_own),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
