#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/symbols/binary.h"
#include "common/symbols/files.h"
#include "common/symbols/kernel.h"
#include "common/symbols/perf-map.h"

static const char *name_at(struct symtab *table, uint64_t address)
{
	const struct symbol *symbol = symtab_find(table, address);

	return symbol ? symbol->name : "(none)";
}

static const char *or_none(const char *name)
{
	return name ? name : "(none)";
}

/* The file is gone once it is closed. */
static FILE *file_with(const char *text, char path[32])
{
	FILE *file = tmpfile();

	assert_non_null(file);
	fputs(text, file);
	fflush(file);
	snprintf(path, 32, "/proc/self/fd/%d", fileno(file));
	return file;
}

/* Every path down from the root passes as many black nodes, and never two red ones in a row. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static size_t check_subtree(const struct rbtree_node *node, size_t *count, uint64_t *previous)
{
	if (!node)
		return 0;

	size_t blacks = check_subtree(node->child[0], count, previous);

	assert_true(node->start >= *previous);
	*previous = node->start;
	++*count;
	assert_false(node->red && (!node->parent || node->parent->red));
	assert_int_equal(check_subtree(node->child[1], count, previous), blacks);
	return blacks + !node->red;
}

static size_t check_balance(const struct rbtree *tree)
{
	size_t count = 0;

	check_subtree(tree->root, &count, &(uint64_t){ 0 });
	return count;
}

static void the_tree_stays_balanced(void **state)
{
	enum { NODES = 500 };
	static struct rbtree_node nodes[NODES];
	struct rbtree tree = { 0 };
	unsigned seed = 1;

	for (size_t i = 0; i < NODES; i++) {
		nodes[i].start = nodes[i].end = (uint64_t)rand_r(&seed) % 300;
		rbtree_insert(&tree, &nodes[i]);
		assert_int_equal(check_balance(&tree), i + 1);
	}
	for (size_t i = 0; i < NODES; i++) {
		assert_int_equal(rbtree_find(&tree, nodes[i].start)->start, nodes[i].start);
		rbtree_remove(&tree, &nodes[i]);
		assert_int_equal(check_balance(&tree), NODES - i - 1);
	}
}

static void a_sorted_table_answers_as_the_tree_does(void **state)
{
	enum { MOST = 60, SPACE = 600 };
	static const uint64_t bases[] = { 0, 0x7f0000ffff00, UINT64_MAX - SPACE };

	for (unsigned round = 0, seed = 1; round < 300; round++) {
		uint64_t base = bases[round % COUNT_OF(bases)];
		struct rbtree_node nodes[MOST];
		const struct symbol *symbols[MOST];
		struct rbtree tree = { 0 };
		struct symtab table = { 0 };

		for (size_t i = 0; i < round % MOST; i++) {
			uint64_t start = base + (uint64_t)rand_r(&seed) % (SPACE + 1);
			uint64_t size = (uint64_t)rand_r(&seed) % (i % 9 ? 12 : 200);

			nodes[i] = (struct rbtree_node){ .start = start, .end = start + size };
			rbtree_insert(&tree, &nodes[i]);
			symbols[i] = symtab_add(&table, start, size, "");
			if (i % 16 == 0)
				symtab_sort(&table);
		}
		symtab_sort(&table);
		for (uint64_t address = base - 5; address != base + SPACE + 250; address++) {
			const struct rbtree_node *node = rbtree_find(&tree, address);
			const struct symbol *expected = node ? symbols[node - nodes] : NULL;

			assert_ptr_equal(symtab_find(&table, address), expected);
			assert_ptr_equal(
				symtab_find(&table, symtab_group_of(&table, address).address),
				expected);
		}
		symtab_release(&table);
	}
}

static void the_best_alias_wins(void **state)
{
	struct symtab table = { 0 };

	symtab_add(&table, 0x10, 8, "weak_and_longer")->binding = SYMBOL_WEAK;
	symtab_add(&table, 0x10, 8, "local_and_longer")->binding = SYMBOL_LOCAL;
	symtab_add(&table, 0x10, 8, "__aaaa");
	symtab_add(&table, 0x10, 8, "bb");
	symtab_add(&table, 0x10, 8, "ccc");
	symtab_add(&table, 0x10, 8, "ddd");
	symtab_add(&table, 0x20, 0, "without_a_size");
	symtab_add(&table, 0x20, 4, "_sized");
	symtab_add(&table, 0x30, 4, "_ZN1a1bEiiiiiiii")->mangled = true;
	symtab_add(&table, 0x30, 4, "_ZN3abc1dEv")->mangled = true;
	symtab_settle(&table);
	assert_string_equal(name_at(&table, 0x17), "ccc");
	assert_string_equal(symtab_find(&table, 0x17)->first_alias, "weak_and_longer");
	assert_string_equal(name_at(&table, 0x18), "(none)");
	assert_string_equal(name_at(&table, 0x20), "_sized");
	assert_string_equal(name_at(&table, 0x30), "abc::d");
	symtab_release(&table);
}

static void a_symbol_without_a_size_runs_to_the_next(void **state)
{
	struct symtab table = { 0 };

	symtab_add(&table, 0x100, 0, "first");
	symtab_add(&table, 0x180, 0, "last");
	symtab_settle(&table);
	assert_string_equal(name_at(&table, 0xff), "(none)");
	assert_string_equal(name_at(&table, 0x17f), "first");
	assert_string_equal(name_at(&table, 0x1fff), "last");
	assert_string_equal(name_at(&table, 0x2000), "(none)");
	symtab_release(&table);
}

static void ocaml_and_java_are_demangled_too(void **state)
{
	static const char *const pairs[][2] = {
		{ "camlStdlib__List__$40_12", "Stdlib.List.@_12" },
		{ "caml_alloc", "caml_alloc" },
		{ "Ljava/lang/String;charAt(I)C", "java.lang.String.charAt" },
		{ "La/B;<init>(La/C;)V", "a.B<init>" },
		{ "LazyCompile:f (a;b)", "LazyCompile:f (a;b)" },
	};
	struct symtab table = { 0 };

	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		symtab_add(&table, i, 1, pairs[i][0])->mangled = true;
		assert_string_equal(name_at(&table, i), pairs[i][1]);
	}
	symtab_release(&table);
}

static void a_perf_map_is_read_as_jits_write_it(void **state)
{
	char path[] = "/tmp/symbols-XXXXXX";
	int fd = mkstemp(path);
	struct symtab table = { 0 };
	struct perf_map map = { 0 };

	dprintf(fd, "0x0000000000001000 0x0000000000000010 int a.B.c(int, long)\n"
		    "not a symbol\n\n2000 20 JS:*f a.js:1\r\n3000 8 unended");
	assert_true(perf_map_load(&map, path, &table));
	assert_string_equal(name_at(&table, 0x100f), "int a.B.c(int, long)");
	assert_string_equal(name_at(&table, 0x1010), "(none)");
	assert_string_equal(name_at(&table, 0x2000), "JS:*f a.js:1");
	assert_string_equal(name_at(&table, 0x3007), "unended");
	assert_false(perf_map_load(&(struct perf_map){ 0 }, "/dev/zero", &table));

	assert_int_equal(ftruncate(fd, (off_t)1 << 40), 0); /* Only its text may be read. */
	assert_true(perf_map_load(&map, path, &table));
	symtab_release(&table);
	unlink(path);
	close(fd);
}

static void the_kernels_files_are_not_opened_for_a_target(void **state)
{
	struct buffer text = { 0 };

	assert_int_equal(regular_file_open("/proc/self/status"), -1);
	assert_int_equal(regular_file_open("/dev/zero"), -1);
	assert_true(regular_file_read("/proc/self/status", &text));
	buffer_release(&text);
}

static const char kallsyms[] = "ffffffff81000000 T _text\n"
			       "ffffffff81000100 T alias\n"
			       "ffffffff81000100 t schedule\n"
			       "ffffffff81000180 r constant\n"
			       "ffffffff81000200 T last\n"
			       "ffffffffc0001000 t ext4_write\t[ext4]\n"
			       "ffffffffc0000000 t ext4_read\t[ext4]\n";

static void kallsyms_names_the_kernel_and_its_modules(void **state)
{
	char path[32];
	FILE *file = file_with(kallsyms, path);
	struct kernel *kernel = kernel_open(&(struct kernel_request){
		.anchor = "_text", .anchor_address = 0xffffffff81000000, .kallsyms = path });

	assert_string_equal(or_none(kernel_find(kernel, 0xffffffff810001ff)), "schedule");
	assert_string_equal(or_none(kernel_find(kernel, 0xffffffff81001fff)), "last");
	assert_null(kernel_find(kernel, 0xffffffff81002000));
	assert_null(kernel_find(kernel, 0xffffffffc0000010));
	assert_string_equal(or_none(kernel_find_in_module(kernel, "[ext4]", 0xffffffffc0000010)),
			    "ext4_read");
	assert_null(kernel_find_in_module(kernel, "[xfs]", 0xffffffffc0000010));
	kernel_close(kernel);
	fclose(file);
}

static void kallsyms_of_another_boot_is_shifted(void **state)
{
	char path[32];
	FILE *file = file_with(kallsyms, path);
	struct kernel *kernel = kernel_open(&(struct kernel_request){
		.anchor = "_text", .anchor_address = 0xffffffff9a000000, .kallsyms = path });

	assert_string_equal(or_none(kernel_find(kernel, 0xffffffff9a000100)), "schedule");
	assert_null(kernel_find_in_module(kernel, "[ext4]", 0xffffffffc0000010));
	kernel_close(kernel);
	fclose(file);
}

static void another_kernel_lends_no_names(void **state)
{
	struct kernel_request request = { .release = "0.0.1-another", .anchor = "_text" };

	for (int with_id = 0; with_id < 2; with_id++) {
		struct kernel *kernel = kernel_open(&request);

		assert_false(kernel_has_symbols(kernel));
		kernel_close(kernel);
		request.build_id = build_id_of(SPAN("of no kernel at all"));
	}
}

static void a_build_id_is_found_among_notes(void **state)
{
	struct span notes = SPAN("\4\0\0\0\1\0\0\0\3\0\0\0Xen\0x\0\0\0"
				 "\4\0\0\0\3\0\0\0\3\0\0\0GNU\0\xab\xcd\xef\0");
	struct build_id id = build_id_in_notes(notes);
	struct buffer path = { 0 };

	build_id_add_cache_path(&path, &id, "/top", "elf");
	assert_string_equal(buffer_string(&path), "/top/.debug/.build-id/ab/cdef/elf");
	assert_int_equal(build_id_in_notes(span_before(notes, notes.len - 2)).len, 0);
	buffer_release(&path);
}

static void only_the_right_build_lends_its_names(void **state)
{
	struct binary_request request = { .path = "/proc/self/exe", .kernel = true };
	const char *absent = getenv("ABSENT_LIBRARIES");
	struct raw_symbol symbol = { 0 };

	if (absent && strstr(absent, "ELFUTILS"))
		skip();

	struct binary *binary = binary_open(&request);

	do
		assert_true(binary_next_symbol(binary, &symbol));
	while (!span_is(symbol.name, "main"));
	assert_string_equal(name_at(binary_symbols(binary), symbol.address + 1), "main");
	binary_close(binary);

	request.build_id = build_id_of(SPAN("of an earlier build"));
	binary = binary_open(&request);
	assert_null(binary_find(binary, symbol.address));
	assert_true(binary->rebuilt);
	binary_close(binary);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_tree_stays_balanced),
		cmocka_unit_test(a_sorted_table_answers_as_the_tree_does),
		cmocka_unit_test(the_best_alias_wins),
		cmocka_unit_test(a_symbol_without_a_size_runs_to_the_next),
		cmocka_unit_test(ocaml_and_java_are_demangled_too),
		cmocka_unit_test(a_perf_map_is_read_as_jits_write_it),
		cmocka_unit_test(the_kernels_files_are_not_opened_for_a_target),
		cmocka_unit_test(kallsyms_names_the_kernel_and_its_modules),
		cmocka_unit_test(kallsyms_of_another_boot_is_shifted),
		cmocka_unit_test(another_kernel_lends_no_names),
		cmocka_unit_test(a_build_id_is_found_among_notes),
		cmocka_unit_test(only_the_right_build_lends_its_names),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
