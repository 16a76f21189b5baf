/* go-table.h - what a Go program knows of its own code, in .gopclntab: names, inlined calls and
 * lines. Its runtime needs the table, so stripping leaves it. For 64-bit programs of Go 1.18 on. */
#ifndef COMMON_SYMBOLS_STRIPPED_GO_TABLE_H
#define COMMON_SYMBOLS_STRIPPED_GO_TABLE_H

#include "common/symbols/binary.h"

/* Returns NULL if the binary has none. The binary must outlive it. */
struct go_table *go_table_open(const struct binary *binary);
void go_table_close(struct go_table *table); /* Accepts NULL. */

/* Adds a symbol for each function. */
void go_table_add_symbols(const struct go_table *table, struct symtab *symbols);

/* Whether the function there has not touched the stack, as a leaf seldom has. */
bool go_table_has_no_frame(const struct go_table *table, uint64_t offset);

/* As binary_scope() and binary_line(). */
struct scope *go_table_scope(struct go_table *table, uint64_t offset);
struct source_line go_table_line(const struct go_table *table, uint64_t offset,
				 const struct scope *callee);

#endif
