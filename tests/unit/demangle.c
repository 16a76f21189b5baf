#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/model/shaping/demangle.h"

/* `name` is NULL for a symbol that must be left alone. */
static void check(struct span symbol, const char *name)
{
	struct buffer out = { 0 };

	buffer_add_byte(&out, '>');
	assert_int_equal(demangle(symbol, &out), name != NULL);
	assert_string_equal(buffer_string(&out) + 1, name ? name : "");
	buffer_release(&out);
}

static void cxx_names_have_no_arguments(void **state)
{
	check(SPAN("_ZNK4shop4Cart5totalEv"), "shop::Cart::total");
	check(SPAN("_Znwm@GLIBCXX_3.4"), "operator new");
	check(SPAN("_ZN3foo3barEi.isra.0"), "foo::bar");
	check(SPAN("_ZZ4mainENKUlvE_clEv"), "main::{lambda()#1}::operator()");
	check(span_before(SPAN("_ZN1a1bEv and more"), 9), "a::b");
}

static void rust_names_have_no_hash(void **state)
{
	check(SPAN("_ZN4core3fmt5write17h0123456789abcdefE"), "core::fmt::write");
	check(SPAN("_RNvNtCsjrHSEGnQ3l9_3std2rt10lang_start"), "std::rt::lang_start");
}

static void other_symbols_are_left_alone(void **state)
{
	check(SPAN(""), NULL);
	check(SPAN("i"), NULL);
	check(SPAN("_ZN3geo3Ve"), NULL);
	check(SPAN("_GLOBAL__sub_I_main"), NULL);
}

/* Each template argument is the one before it twice over. */
static void a_name_that_explodes_is_left_alone(void **state)
{
	struct buffer symbol = { 0 };

	buffer_add_string(&symbol, "_Z1fI1pIiiE");
	for (const char *id = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *id; id++)
		buffer_printf(&symbol, "S0_IS%c_S%c_E", *id, *id);
	buffer_add_string(&symbol, "Evv");
	check(buffer_span(&symbol), NULL);
	buffer_release(&symbol);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cxx_names_have_no_arguments),
		cmocka_unit_test(rust_names_have_no_hash),
		cmocka_unit_test(other_symbols_are_left_alone),
		cmocka_unit_test(a_name_that_explodes_is_left_alone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
