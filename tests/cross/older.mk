# Builds against other C libraries; part of the Makefile. The README states the oldest that serve.

.PHONY: test-old-glibc lint-musl

HEADERS := $(BUILD)/headers

$(HEADERS)/linked: tests/cross/link-headers scripts/install-deps
	$< $(@D)
	touch $@

OLD := $(abspath $(BUILD))/old-glibc
OLD_ROOT := $(OLD)/conda/x86_64-conda-linux-gnu/sysroot
OLD_LIBRARIES := $(OLD_ROOT)/lib64:$(OLD)/conda/lib
OLD_LINKING := -B$(OLD_ROOT)/usr/lib64 -L$(OLD)/conda/lib -Wl,--disable-new-dtags \
	-Wl,-rpath,$(OLD_LIBRARIES),--dynamic-linker=$(OLD_ROOT)/lib64/ld-linux-x86-64.so.2

$(OLD)/fetched:
	micromamba create -q -y -p $(OLD)/conda -c conda-forge sysroot_linux-64=2.28 \
		zlib pcre2 yajl expat cmocka
	touch $@

# `make check` on glibc 2.28, with the headers of Linux 4.18. The code for the optional libraries is
# built too, but this machine's copies of them cannot be loaded there.
test-old-glibc: $(OLD)/fetched $(HEADERS)/linked
	$(MAKE) $(EVERY_CORE) BUILD=$(OLD) PKG_CONFIG=false CFLAGS='-O1 -Werror --sysroot=$(OLD_ROOT)' \
		CPPFLAGS='-isystem $(OLD)/conda/include -isystem $(HEADERS)/libraries' \
		LDFLAGS='$(OLD_LINKING)' ISAL=no CAPSTONE=no all units
	ABSENT_LIBRARIES='$(OPTIONAL)' tests/run $(OLD) $(or $(SUITES),$(PORTING_SUITES))

lint-musl: $(HEADERS)/linked
	echo $(EVERY_SOURCE) | $(ON_EVERY_CORE) -n 16 musl-gcc $(BASE_FLAGS) -Werror -fsyntax-only \
		-isystem $(HEADERS)/libraries -isystem $(HEADERS)/kernel
