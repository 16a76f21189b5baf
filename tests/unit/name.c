#include "tests/unit/unit.h"

#include "common/model/shaping/name.h"

static void argument_lists_are_cut(void **state)
{
	static const char *const pairs[][2] = {
		{ "ns::f(int, char) const", "ns::f" },
		{ "f (int)", "f" },
		{ "f(int", "f" },
		{ "La/b/C;.run(I)V", "La/b/C;.run" },
		{ "A::operator()(int)", "A::operator()" },
		{ "operator<<(std::ostream&, A)", "operator<<" },
		{ "A::operator<(A const&)", "A::operator<" },
		{ "operator< <int>(A)", "operator< <int>" },
		{ "A::operator->() const", "A::operator->" },
		{ "A::operator[](int)", "A::operator[]" },
		{ "my_operator()", "my_operator" },
		{ "f<(1>2)>(int)", "f<(1>2)>" },
		{ "apply<fn() -> T>(u8)", "apply<fn() -> T>" },
		{ "f(int) const &::{lambda()#1}::g(x)", "f(int) const &::{lambda()#1}::g" },
		{ "a::(anonymous namespace)::f(int)", "a::(anonymous namespace)::f" },
		{ "decltype ({parm#1}()) apply<A>(A)", "decltype ({parm#1}()) apply<A>" },
		{ "decltype(auto) visit<A>(A&)", "decltype(auto) visit<A>" },
		{ "void modreq(IsInit) Cart::set_Id(int32)", "void modreq(IsInit) Cart::set_Id" },
		{ "js::typeof(Value) const", "js::typeof" },
		{ "void (*handler(int))(char)", "void (*handler(int))" },
		{ "closure #1 (A) -> () in closure #2 () -> B in C.f(x:) -> D",
		  "closure #1 (A) -> () in closure #2 () -> B in C.f" },
		{ "Cart.(total in _9F3A)() -> Int", "Cart.(total in _9F3A)" },
		{ "f(int) [clone .cold]", "f" },
		{ "f(*args) in module", "f" },
	};

	for (size_t i = 0; i < COUNT_OF(pairs); i++)
		assert_span(name_without_arguments(span_of(pairs[i][0])), pairs[i][1]);
}

static void other_parentheses_stay(void **state)
{
	static const char *const names[] = {
		"(anonymous namespace)::f",
		"std::function<void (int)>::operator()",
		"f(int)::{lambda()#1}::operator()",
		"net/http.(*Client).Do",
		"(garbage collector)",
		"decltype(auto) visit<A>",
		"closure #1 () -> () in main",
		"run /opt/shop (old)/app.js:3",
		"run C:\\Program Files (x86)\\app.js",
		"f<(",
		"",
	};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		assert_span(name_without_arguments(span_of(names[i])), names[i]);
}

static void only_a_top_level_arrow_parts_frames(void **state)
{
	assert_int_equal(name_find_arrow(SPAN("a(b->c)->d")), 7);
	assert_int_equal(name_find_arrow(SPAN("C.<init>->d")), 8);
	assert_int_equal(name_find_arrow(SPAN("f<fn() -> T>")), 12);
	assert_int_equal(name_find_arrow(SPAN("P::operator->")), 13);
}

static void offsets_and_class_marks_go(void **state)
{
	assert_span(name_without_offset(SPAN("operator++0x1f")), "operator+");
	assert_span(name_without_offset(SPAN("f+0x")), "f+0x");
	assert_span(name_without_offset(SPAN("0x1f")), "0x1f");

	struct buffer names = { 0 };

	name_add_java(&names, SPAN("Ljava/util/Map;::get "));
	name_add_java(&names, SPAN("Lock::take"));
	assert_span(buffer_span(&names), "java/util/Map:::get Lock::take");
	buffer_release(&names);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(argument_lists_are_cut),
		cmocka_unit_test(other_parentheses_stay),
		cmocka_unit_test(only_a_top_level_arrow_parts_frames),
		cmocka_unit_test(offsets_and_class_marks_go),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
