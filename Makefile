# `make` puts the commands in build/bin. docs/development.md lists the other targets.

BUILD ?= build
CFLAGS ?= -O2 -g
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

# Looked for on first use rather than now, since `make deps all` installs them in between.
# These libraries are opened at run time, so the build needs only their headers.
ELF_HEADERS := elfutils/libdw.h zstd.h
ELFUTILS ?= $(eval ELFUTILS := $(shell $(CC) $(CPPFLAGS) $(ELF_HEADERS:%=-include %) \
	-E -xc /dev/null >/dev/null 2>&1 && echo yes || echo no))$(ELFUTILS)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-unused-parameter
BASE_FLAGS = -std=c11 -D_GNU_SOURCE -iquote . -pthread $(WARNINGS) \
	$(if $(filter yes,$(ELFUTILS)),-DHAVE_ELFUTILS)
# With --as-needed, each tool loads only the libraries that it calls.
YAJL ?= -lyajl
LIBS := -Wl,--as-needed -lz -lpcre2-8 $(YAJL) -liberty -lm -ldl
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)

sources_in = $(sort $(shell find $1 -name '*.c'))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources_in,$1))
SOURCES := $(foreach folder,common formats $(TOOLS),$(call sources_in,$(folder)))
ASSETS = $(filter-out %.c %.h %.scd,$(wildcard $1/*.* $1/*/*.* $1/*/*/*.*))

.PHONY: all deps demo clean
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(addprefix $(BUILD)/bin/,$(TOOLS) $(PERL_NAMES) flamekit-overlay)

$(BUILD)/obj/%.o: %.c $$(call ASSETS,$$(firstword $$(subst /, ,$$*))) Makefile
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/libcommon.a: $(filter-out %/main.o,$(call objects_of,common formats flamegraph))
	rm -f $@
	$(AR) qcs $@ $^

$(TOOLS:%=$(BUILD)/bin/%): $(BUILD)/bin/%: $$(call objects_of,$$*) $(BUILD)/libcommon.a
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

deps:
	scripts/install-deps

# Whatever follows `deps` on the command line needs it finished.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

demo: all
	$(BUILD)/bin/collapse-perf --kernel --samples docs/demo/demo.perf.gz >$(BUILD)/demo.folded
	$(BUILD)/bin/flamegraph --title Demo $(BUILD)/demo.folded >$(BUILD)/demo.svg
	$(BUILD)/bin/flamegraph --title Demo --html $(BUILD)/demo.folded >$(BUILD)/demo.html
	@echo "Open $(BUILD)/demo.svg or $(BUILD)/demo.html in a browser."

clean:
	rm -rf $(BUILD)

include packaging/packaging.mk tests/tests.mk
-include $(SOURCES:%.c=$(BUILD)/obj/%.d)
