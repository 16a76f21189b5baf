#include "tests/unit/unit.h"

#include "flamegraph/label.h"

static void assert_labels(const char *const cases[][3], size_t count)
{
	struct buffer room = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct short_labels labels = label_shorten(span_of(cases[i][0]), &room);

		assert_span(labels.scoped, cases[i][1]);
		assert_span(labels.bare, cases[i][2]);
	}
	buffer_release(&room);
}

static void types_and_packages_go_first(void **state)
{
	static const char *const cases[][3] = {
		{ "void com.sun.Attr.visitIf(com.sun.Tree)", "Attr.visitIf", "visitIf" },
		{ "java.util.List[] a.b.Outer$Inner.get", "Outer$Inner.get", "get" },
		{ "io/netty/Channel:::read", "Channel:::read", "read" },
		{ "std::vector<std::pair<int, char> >::data", "vector::data", "data" },
		{ "unsigned long max<unsigned long>(long, long)", "max", "" },
		{ "Compile::Optimize", "", "Optimize" },
		{ "(anonymous namespace)::run", "", "run" },
		{ "net/http.(*conn).serve", "(*conn).serve", "serve" },
		{ "core::ptr::drop_in_place<fn() -> T>", "ptr::drop_in_place", "drop_in_place" },
		{ "libc.so.6`malloc", "", "malloc" },
		{ "handle (app/views.py:12)", "handle", "" },
		{ "JS:*render /srv/app/page.js:12:3", "JS:*render", "" },
		{ "py::run:/srv/app.py", "py::run", "run" },
	};

	assert_labels(cases, COUNT_OF(cases));
}

static void a_part_that_says_little_keeps_the_one_before_it(void **state)
{
	static const char *const cases[][3] = {
		{ "void java.lang.String.<init>", "lang.String.<init>", "String.<init>" },
		{ "Module._extensions..js", "", "_extensions..js" },
		{ "main.serve.func1", "", "serve.func1" },
		{ "a::B::f::{lambda(int)#1}::operator()", "B::f::{lambda(int)#1}::operator()",
		  "f::{lambda(int)#1}::operator()" },
		{ "std::set<int>::operator<<(int)", "std::set::operator<<", "set::operator<<" },
		{ "ns::operator!=<char>", "ns::operator!=", "" },
		{ "app::run::h0123456789abcdef", "", "run::h0123456789abcdef" },
	};

	assert_labels(cases, COUNT_OF(cases));
}

static void other_names_stay_whole(void **state)
{
	static const char *const cases[][3] = {
		{ "", "", "" },
		{ "tcp_sendmsg", "", "" },
		{ "schedule.constprop.0", "", "" },
		{ "[libc.so.6]", "", "" },
		{ "C2 CompilerThread0", "", "" },
		{ "kworker/0:1", "", "" },
		{ "python3.11", "", "" },
		{ "<module>", "", "" },
		{ "(anonymous page.js:12)", "", "" },
	};

	assert_labels(cases, COUNT_OF(cases));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(types_and_packages_go_first),
		cmocka_unit_test(a_part_that_says_little_keeps_the_one_before_it),
		cmocka_unit_test(other_names_stay_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
