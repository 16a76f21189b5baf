# Installing and packaging; part of the Makefile.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
UNITDIR ?= $(PREFIX)/lib/systemd/system

COMMANDS := $(TOOLS) flamekit-overlay
MAN_SOURCES := $(wildcard */*.[17].scd)
MAN_PAGES := $(basename $(notdir $(MAN_SOURCES)))
man_file = $(DESTDIR)$(MANDIR)/man$(subst .,,$(suffix $1))/$1
NAME := flamekit-$(VERSION)

.PHONY: man install install-commands install-man uninstall static dist deb

man: $(MAN_PAGES:%=$(BUILD)/man/%)

$(BUILD)/man/%: $$(wildcard */$$*.scd)
	@mkdir -p $(@D)
	scdoc <$< >$@

# A newline, to give each word of a list a recipe line of its own. It takes both blank lines.
define line


endef

install: install-commands $(if $(shell command -v scdoc),install-man)
	@command -v scdoc >/dev/null || echo "The man pages were left out: they need scdoc." >&2

install-commands: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(COMPLETIONDIR)" "$(DESTDIR)$(UNITDIR)"
	sed 's|@BINDIR@|$(BINDIR)|' packaging/flamekit.service >"$(DESTDIR)$(UNITDIR)/flamekit.service"
	chmod 644 "$(DESTDIR)$(UNITDIR)/flamekit.service"
	install $(addprefix $(BUILD)/bin/,$(COMMANDS) $(PERL_NAMES)) "$(DESTDIR)$(BINDIR)"
	$(foreach name,$(PERL_NAMES),\
		$(call perl_stub,$(name),$(BINDIR)) >"$(DESTDIR)$(BINDIR)/$(name)"$(line))
	install -m 644 packaging/completion.bash "$(DESTDIR)$(COMPLETIONDIR)/flamekit"
	$(foreach name,$(TOOLS) $(PERL_NAMES),ln -sf flamekit "$(DESTDIR)$(COMPLETIONDIR)/$(name)"$(line))

install-man: man
	$(foreach page,$(MAN_PAGES),\
		install -D -m 644 $(BUILD)/man/$(page) "$(call man_file,$(page))"$(line))

uninstall:
	rm -f "$(DESTDIR)$(UNITDIR)/flamekit.service"
	rm -f $(foreach name,$(COMMANDS) $(PERL_NAMES),"$(DESTDIR)$(BINDIR)/$(name)")
	rm -f $(foreach name,flamekit $(TOOLS) $(PERL_NAMES),"$(DESTDIR)$(COMPLETIONDIR)/$(name)")
	rm -f $(foreach page,$(MAN_PAGES),"$(call man_file,$(page))")

# Debian has no static ISA-L, and libdebuginfod would bring all of curl.
STATIC_LIBS := -ldw -lelf -lzstd -llzma -lncursesw -ltinfo -lcapstone -lz
static:
	$(MAKE) BUILD=$(BUILD)/static ISAL=no DEBUGINFOD=no CPPFLAGS='$(CPPFLAGS) -DDYNLIB_STATIC' \
		LIBS='$(LIBS:-lyajl=-lyajl_s) $(STATIC_LIBS)' LDFLAGS='$(LDFLAGS) -static -s'

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=$(NAME)/ --output=$(BUILD)/$(NAME).tar.gz HEAD

deb: all man
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr DESTDIR="$(abspath $(BUILD))/deb/debian/flamekit"
	packaging/make-deb $(BUILD)/deb $(VERSION) $(BUILD)
