/* elfutils.h - the functions of libelf and libdw that we call, as libelf.NAME and libdw.NAME,
 * once binary_supported() has said that they are there. */
#ifndef COMMON_SYMBOLS_ELF_ELFUTILS_H
#define COMMON_SYMBOLS_ELF_ELFUTILS_H

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>

#include "common/base/dynlib.h"

/* clang-format off */
#define LIBELF_FUNCTIONS(X) \
	X(elf_version) X(elf_begin) X(elf_memory) X(elf_cntl) X(elf_end) X(elf_rawfile) \
	X(elf_getscn) X(elf_nextscn) X(elf_getdata) X(elf_strptr) X(elf_getshdrstrndx) \
	X(gelf_getehdr) X(gelf_getphdr) X(gelf_getshdr) X(gelf_getsym) X(gelf_getrel) \
	X(gelf_getrela) X(elf_ndxscn)

#define LIBDW_FUNCTIONS(X) \
	X(dwarf_begin_elf) X(dwarf_end) X(dwarf_get_units) X(dwarf_ranges) X(dwarf_srclang) \
	X(dwarf_child) X(dwarf_siblingof) X(dwarf_tag) X(dwarf_attr) X(dwarf_attr_integrate) \
	X(dwarf_formstring) X(dwarf_formudata) X(dwarf_getsrcfiles) X(dwarf_filesrc) \
	X(dwarf_getsrc_die) X(dwarf_linesrc) X(dwarf_lineno) X(dwarf_decl_file) X(dwarf_decl_line) \
	X(dwarf_getcfi) X(dwarf_getcfi_elf) X(dwarf_cfi_end) X(dwarf_cfi_addrframe) \
	X(dwarf_frame_info) X(dwarf_frame_cfa) X(dwarf_frame_register) X(dwarf_next_cfi)

extern struct libelf { LIBELF_FUNCTIONS(DYNLIB_POINTER) } libelf;
extern struct libdw { LIBDW_FUNCTIONS(DYNLIB_POINTER) } libdw;
/* clang-format on */

#endif
