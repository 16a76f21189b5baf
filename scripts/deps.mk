# `make deps GOAL...` installs what the goals need. A new make then builds each of them, since
# libraries are looked for while the Makefile is read.

GOALS := $(filter-out deps,$(MAKECMDGOALS))
PURPOSES := build \
	$(if $(filter check units,$(GOALS)),check) \
	$(if $(filter test% fuzz% bench% coverage,$(GOALS)),check test) \
	$(if $(filter test-aarch64 test-long,$(GOALS)),cross) \
	$(if $(filter lint% format,$(GOALS)),check lint)

.PHONY: deps $(GOALS)
.NOTPARALLEL:

deps:
	scripts/install-deps $(strip $(PURPOSES))

$(GOALS): deps
	$(MAKE) --no-print-directory $@
