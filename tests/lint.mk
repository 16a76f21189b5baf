# Linters; part of the Makefile.

# How far clang-tidy's analyzer follows the paths of one function. Its own default, 225000, takes
# several times as long.
ANALYZER_NODES ?= 20000

tracked = $(wildcard $(shell git ls-files --cached --others --exclude-standard $1))
C_FILES = $(call tracked,'*.c' '*.h' '*.cc' '*.cpp')
SHELL_FILES = $(shell grep -lE '^#!.*[ /](ba)?sh$$' $(call tracked,':!*.md' ':!tests/cases'))
ON_EVERY_CORE := xargs -P "$$(nproc)"
LINTERS := lint-layout lint-format lint-shell lint-js lint-types lint-musl lint-tidy

.PHONY: lint $(LINTERS) format

lint: $(LINTERS)

lint-layout:
	scripts/lint-layout

lint-format:
	clang-format --dry-run -Werror $(C_FILES)

lint-shell:
	shellcheck --external-sources $(SHELL_FILES)
	shellcheck --shell=bash $(wildcard tests/cases/*/*/cmd)

lint-js: node_modules
	npm run --silent lint

# Stand-ins too, which this build may not use.
lint-types:
	for compiler in gcc clang; do \
		echo $(sort $(SOURCES) $(filter %-absent.c,$(EVERY_SOURCE))) | \
			$(ON_EVERY_CORE) -n 16 $$compiler $(BASE_FLAGS) -Werror -fsyntax-only || exit; \
	done

# One file a run: clang-tidy 14 misjudges va_list in all files but its first.
lint-tidy:
	printf '%s\n' $(filter %.c,$(C_FILES)) | $(ON_EVERY_CORE) -I{} clang-tidy --quiet {} -- \
		$(BASE_FLAGS) -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)

format:
	clang-format -i $(C_FILES)
