# `make` puts the commands in build/bin. docs/development.md lists the other targets.

ifneq ($(filter deps,$(MAKECMDGOALS)),)
include scripts/deps.mk
else

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
VERSION := $(shell sed -n 's/.*FLAMEKIT_VERSION "\(.*\)"/\1/p' common/base/version.h)

TOOLS := $(patsubst %/main.c,%,$(wildcard */main.c))

# The Perl scripts that we stand in for, and the command that each one runs.
PERL_NAMES := stackcollapse-perf.pl stackcollapse-bpftrace.pl stackcollapse-stap.pl \
	stackcollapse.pl stackcollapse-recursive.pl flamegraph.pl difffolded.pl
runs.stackcollapse-perf.pl := collapse-perf --compat
runs.stackcollapse-bpftrace.pl := collapse-bpftrace --compat
runs.stackcollapse-stap.pl := collapse-stap --compat
runs.stackcollapse.pl := collapse-generic --compat
runs.stackcollapse-recursive.pl := collapse-generic --compat --collapse-recursion
runs.flamegraph.pl := flamegraph
runs.difffolded.pl := difffolded

# Libraries

# By their names in pkg-config. xxHash is inlined from its header; libiberty has no such name.
LINKED := zlib libpcre2-8 yajl expat
INLINED := libxxhash

# An optional library is opened at run time, so the build needs only its headers. Where they are
# missing, or with `make NAME=no`, each PATH of its sources, which is PATH.c or the folder PATH/,
# gives way to the stand-in PATH-absent.c.
OPTIONAL := ELFUTILS ZSTD LZMA DEBUGINFOD NCURSES ISAL CAPSTONE
ELFUTILS.packages := libdw
ELFUTILS.headers := elfutils/libdw.h
ELFUTILS.sources := common/symbols/elf
NCURSES.headers := curses.h termcap.h
NCURSES.sources := flamegraph/terminal/screen
ZSTD.packages := libzstd
ZSTD.headers := zstd.h
ZSTD.sources := common/io/unpack/zstd
LZMA.packages := liblzma
LZMA.headers := lzma.h
LZMA.sources := common/io/unpack/xz
ISAL.packages := libisal
ISAL.headers := isa-l/igzip_lib.h
ISAL.sources := common/io/unpack/isal
CAPSTONE.headers := capstone/capstone.h
CAPSTONE.sources := flamegraph/source/disassembler
DEBUGINFOD.packages := libdebuginfod
DEBUGINFOD.headers := elfutils/debuginfod.h
DEBUGINFOD.sources := common/symbols/stripped/debuginfod

# $(call package_flags,KIND,PACKAGES) asks pkg-config. Without it, libNAME is linked as -lNAME.
package_flags = $(foreach package,$2,$(shell $(PKG_CONFIG) --$1 $(package) 2>/dev/null || \
	echo $(if $(filter libs,$1),-l$(subst lib,,$(package)))))
has_headers = $(shell $(CC) $(CPPFLAGS) $(call package_flags,cflags,$($1.packages)) \
	$($1.headers:%=-include %) -E -xc /dev/null >/dev/null 2>&1 && echo yes)

PRESENT := $(foreach name,$(OPTIONAL),\
	$(if $(filter yes,$(or $($(name)),$(call has_headers,$(name)))),$(name)))
ABSENT := $(filter-out $(PRESENT),$(OPTIONAL))
NO_OPTIONAL := $(addsuffix =no,$(OPTIONAL))
LIBRARY_FLAGS := $(call package_flags,cflags,\
	$(LINKED) $(INLINED) $(foreach name,$(PRESENT),$($(name).packages)))
# With --as-needed, each tool loads only the libraries that it calls.
LIBS := -Wl,--as-needed $(call package_flags,libs,$(LINKED)) -liberty -lm -ldl

# Sources

EVERY_SOURCE := $(sort $(shell find common formats $(TOOLS) -name '*.c'))
REPLACED := $(foreach name,$(ABSENT),$($(name).sources))
SOURCES := $(filter-out %-absent.c $(REPLACED:=.c) $(REPLACED:=/%),$(EVERY_SOURCE)) \
	$(REPLACED:=-absent.c)
# What EMBED may name. An object depends on all those of its top folder.
ASSETS := $(shell find common formats $(TOOLS) -type f ! -name '*.[ch]' ! -name '*.scd')

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter $(1:=/%),$(SOURCES)))
modules_of = $(filter-out %/main.o,$(call objects_of,$1))
LIBRARY_FOLDERS := common formats flamegraph
LIBRARY := $(BUILD)/libflamekit.a

# Rules

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-unused-parameter
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -iquote . -pthread $(WARNINGS) $(LIBRARY_FLAGS)
COMPILE = $(CC) $(BASE_FLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o %.a,$^) $(LIBS) $(LDLIBS)

.PHONY: all demo clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(addprefix $(BUILD)/bin/,$(TOOLS) $(PERL_NAMES) flamekit-overlay)

# Each of these files is rewritten when its text changes, which rebuilds what depends on it.
settings.compile = $(strip $(COMPILE))
settings.link = $(strip $(AR) $(LDFLAGS) $(LIBS) $(LDLIBS) $(SOURCES))
differs = $(subst $1,,$2)$(subst $2,,$1)

$(BUILD)/settings/compile $(BUILD)/settings/link: $(BUILD)/settings/%: \
		$$(if $$(call differs,$$(strip $$(file <$$@)),$$(settings.$$*)),FORCE)
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(settings.$*))' >$@

assets_near = $(filter $(firstword $(subst /, ,$1))/%,$(ASSETS))

$(BUILD)/obj/%.o: %.c $$(call assets_near,$$*) $(BUILD)/settings/compile
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(LIBRARY): $(call modules_of,$(LIBRARY_FOLDERS))

$(BUILD)/%.a: $(BUILD)/settings/link
	rm -f $@
	$(AR) qcs $@ $(filter %.o,$^)

$(TOOLS:%=$(BUILD)/bin/%): $(BUILD)/bin/%: $$(call objects_of,$$*) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

# $(call perl_stub,NAME,FOLDER) prints the stub of a Perl name whose command lives in FOLDER.
perl_stub = sed -e 's|@COMMAND@|$(runs.$1)|' -e 's|@BINDIR@|$2|' scripts/perl-stub.pl.in

$(PERL_NAMES:%=$(BUILD)/bin/%): scripts/perl-stub.pl.in Makefile
	@mkdir -p $(@D)
	$(call perl_stub,$(@F),$(abspath $(@D))) >$@
	chmod +x $@

$(BUILD)/bin/flamekit-overlay: scripts/flamekit-overlay
	install -D $< $@

# Records the compiler at work. Where the kernel forbids that, it draws a stored capture.
DEMO_FILES = $(BUILD)/demo.svg $(BUILD)/demo.html
demo: all
	$(BUILD)/bin/record -F 4999 --title Demo --subtitle "$(CC) at work" $(DEMO_FILES:%=-o %) -- \
		$(COMPILE) -S -o /dev/null flamegraph/render.c || \
		for file in $(DEMO_FILES); do \
			$(BUILD)/bin/flamegraph --title Demo -o $$file docs/demo/demo.perf.gz || exit; \
		done
	@echo "Open $(BUILD)/demo.svg or $(BUILD)/demo.html in a browser."

clean:
	rm -rf $(BUILD)

include packaging/packaging.mk tests/tests.mk tests/lint.mk tests/cross/older.mk
-include $(SOURCES:%.c=$(BUILD)/obj/%.d)

endif
