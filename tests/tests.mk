# Tests and benchmarks; part of the Makefile. docs/development.md describes them.

UNITS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
FUZZERS ?= $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS ?= 60
BENCH_INPUTS = $(or $(BENCH_DIR),$(BUILD)/bench/recorded)
SANITIZE := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all

# What each kind of build runs in its short turn, unless SUITES says otherwise. A suite that mostly
# waits for a browser, a tracer or a compiler shows the plain build as much as it would any other.
EVERY_SUITE := $(patsubst tests/%/,%,$(filter %/,$(wildcard tests/*/)))
ASAN_SUITES := $(filter-out browser viewer packaging oracle record,$(EVERY_SUITE)) \
	record/lifecycle.test.mjs record/stap.test.mjs
TSAN_SUITES := unit cases perfdata/written.test.mjs
PORTING_SUITES := unit cases

# Tests learn from this, and not from the program under test, what they cannot try.
export ABSENT_LIBRARIES := $(ABSENT)

# Uses every core, unless the user has said how many.
EVERY_CORE = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: units asan-build tsan-build check test test-quick test-asan test-tsan test-clang \
	test-aarch64 test-long test-tracers oracle-digests coverage fuzz fuzzers bench bench-scaling \
	bench-viewer bench-verdicts bench-terminal bench-record

# A test links against any tool's modules, and takes from the archives only what it calls.
TEST_LIBRARIES := $(BUILD)/libtools.a $(LIBRARY)
$(BUILD)/libtools.a: $(call modules_of,$(filter-out $(LIBRARY_FOLDERS),$(TOOLS)))

$(BUILD)/obj/tests/unit/%.o: private BASE_FLAGS += $(call package_flags,cflags,cmocka)

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(TEST_LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) $(call package_flags,libs,cmocka)

units: $(UNITS)

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

check:
	$(MAKE) $(EVERY_CORE) all units
	tests/run $(BUILD) $(or $(SUITES),unit cases)

# In turn even under -j, since each uses every core. While tests wait, the later kinds are built.
test: node_modules
	$(MAKE) $(EVERY_CORE) all units
	chrt --idle 0 $(MAKE) --no-print-directory asan-build tsan-build & \
	tests/run $(BUILD) $(SUITES); status=$$?; wait; \
	for kind in asan tsan; do $(MAKE) --no-print-directory test-$$kind || status=1; done; \
	exit $$status

test-quick: node_modules
	$(MAKE) $(EVERY_CORE) all units
	tests/run $(BUILD) $(SUITES)

asan-build: SANITIZERS := address,undefined
tsan-build: SANITIZERS := thread
asan-build tsan-build: %-build:
	$(MAKE) $(EVERY_CORE) BUILD=$(BUILD)/$* CFLAGS='$(SANITIZE) -fsanitize=$(SANITIZERS)' all units

test-asan: node_modules asan-build
	tests/run --sanitized $(BUILD)/asan $(or $(SUITES),$(ASAN_SUITES))

test-tsan: node_modules tsan-build
	tests/run --sanitized $(BUILD)/tsan $(or $(SUITES),$(TSAN_SUITES))

test-clang:
	$(MAKE) $(EVERY_CORE) BUILD=$(BUILD)/clang CC=clang all units
	tests/run $(BUILD)/clang $(or $(SUITES),$(PORTING_SUITES))

# TRACERS lists folders, each with a perf and a bpftrace to use in place of the system's.
test-tracers: all
	$(if $(TRACERS),,$(error name the folders of tracers, as in TRACERS='/a/bin /b/bin'))
	status=0; for folder in $(abspath $(TRACERS)); do \
		"$$folder/perf" version && "$$folder/bpftrace" --version && \
		PATH="$$folder:$$PATH" tests/run $(BUILD) $(or $(SUITES),record perfdata) || status=1; \
	done; exit $$status

ARM := $(BUILD)/aarch64
ARM_LIBRARIES := $(ARM)/sysroot/usr/lib/aarch64-linux-gnu

$(ARM)/sysroot/fetched: tests/cross/fetch-sysroot
	$< $(@D)
	touch $@

# Under qemu-user, so that the NEON kernels really run. This machine's pkg-config knows nothing of
# that sysroot.
test-aarch64: $(ARM)/sysroot/fetched
	$(MAKE) $(EVERY_CORE) BUILD=$(ARM) CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
		PKG_CONFIG=false $(NO_OPTIONAL) CPPFLAGS='-isystem $(ARM)/sysroot/usr/include' \
		LDFLAGS=-L$(ARM_LIBRARIES) all units
	tests/cross/wrap $(ARM) $(ARM_LIBRARIES) $(ARM)/emulated
	EMULATED=1 ABSENT_LIBRARIES='$(OPTIONAL)' \
		tests/run $(ARM)/emulated $(or $(SUITES),$(PORTING_SUITES))

# The long turn of each kind of build.
test-long:
	$(MAKE) test-asan SUITES='$(EVERY_SUITE)'
	$(MAKE) test-tsan SUITES='$(EVERY_SUITE)'
	$(MAKE) test-clang SUITES='$(EVERY_SUITE)'
	$(MAKE) test-aarch64 SUITES='unit cases filters flamegraph'
	$(MAKE) fuzz

oracle-digests:
	node tests/oracle/store-digests.mjs

coverage: node_modules
	rm -rf $(BUILD)/coverage
	$(MAKE) $(EVERY_CORE) BUILD=$(BUILD)/coverage CFLAGS='-O1 --coverage -fprofile-update=atomic' \
		all units
	SANITIZED=1 tests/run $(BUILD)/coverage $(SUITES)
	gcov --no-output $(SOURCES:%.c=$(BUILD)/coverage/obj/%.o) 2>/dev/null | tail -n 1

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%.o $(TEST_LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer

fuzzers: $(FUZZERS:%=$(BUILD)/fuzzers/%)

fuzz:
	$(MAKE) $(EVERY_CORE) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link,address,undefined' fuzzers
	tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZERS)

bench: all
	PATH="$(abspath $(BUILD))/bin:$$PATH" BENCH_WORK=$(BUILD)/bench node tests/bench/run.mjs '$(ROWS)'

bench-scaling: all
	PATH="$(abspath $(BUILD))/bin:$$PATH" node tests/bench/scaling.mjs $(BENCH_INPUTS)

bench-record: all
	PATH="$(abspath $(BUILD))/bin:$$PATH" node tests/bench/record.mjs
	PATH="$(abspath $(BUILD))/bin:$$PATH" node tests/bench/record-speed.mjs

bench-verdicts: all
	PATH="$(abspath $(BUILD))/bin:$$PATH" node tests/bench/verdicts.mjs simulated real

bench-terminal: all
	PATH="$(abspath $(BUILD))/bin:$$PATH" node tests/bench/terminal.mjs \
		$(firstword $(shell ls -S $(BENCH_INPUTS)/*.folded))

bench-viewer: all node_modules
	PATH="$(abspath $(BUILD))/bin:$$PATH" node tests/bench/viewer.mjs \
		$(FLAMEGRAPH_DIR:%=--perl %) $(firstword $(shell ls -S $(BENCH_INPUTS)/*.folded))

-include $(wildcard $(BUILD)/obj/tests/*/*.d)
