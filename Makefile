VERSION = 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O3 -g

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers
DL_CPPFLAGS = -D_GNU_SOURCE -DDL_VERSION='"$(VERSION)"' -Ilib -Icmd \
	-isystem /usr/include/postgresql
DL_CFLAGS = -std=c11 -pthread $(WARNINGS)
# libcsv and libunistring are LGPL, so everything is linked dynamically. The databases' libraries and
# libarchive are loaded when they are needed: see lib/base/library.h.
DL_LIBS = -Wl,--as-needed -lcsv -lunistring -lisal -luriparser -lgmp -lm

CPU := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
SCANNERS_x86_64 = lib/csv/scan_avx2.c lib/csv/scan_avx512.c
SCANNERS_aarch64 = lib/csv/scan_neon.c
X86_BITS = -mbmi -mbmi2 -mpopcnt -mpclmul
FLAGS_scan_avx2 = -mavx2 $(X86_BITS)
FLAGS_scan_avx512 = -mavx512bw $(X86_BITS)

LIB_SOURCES = $(filter-out $(SCANNERS_x86_64) $(SCANNERS_aarch64),$(wildcard lib/*/*.c lib/*/*/*.c)) \
	$(SCANNERS_$(CPU))
COMMON_SOURCES = $(wildcard cmd/common/*.c)
PROGRAMS = $(patsubst cmd/%.c,$(BUILD)/bin/%,$(wildcard cmd/dl-*.c))
PAGES = $(notdir $(wildcard man/*.[157]))
ARCHIVES = $(BUILD)/libcommon.a $(BUILD)/libdeltaload.a

SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
# Small blocks, little memory and a hash of five bits, so that small inputs take every path.
STRESS = -DDL_SHRINK=256 -DDL_HASH_MASK=0xe000000000c00000
FUZZERS = $(patsubst tests/fuzz/%.c,$(BUILD)/fuzz-%,$(wildcard tests/fuzz/*.c))

.PHONY: all manual checked threads fuzzers fuzzer-programs tidy install uninstall dist deb clean
.SECONDARY:

all: $(PROGRAMS) $(BUILD)/bin/dl-spark manual

manual: $(PAGES:%=$(BUILD)/man/%)

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(DL_CPPFLAGS) $(CPPFLAGS) $(DL_CFLAGS) $(CFLAGS) $(FLAGS_$(*F)) -MMD -MP -c -o $@ $<

$(BUILD)/obj/lib/show/page.o: lib/show/page.html

$(BUILD)/libdeltaload.a: $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o)
$(BUILD)/libcommon.a: $(COMMON_SOURCES:%.c=$(BUILD)/obj/%.o)
$(ARCHIVES):
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(ARCHIVES)
	@mkdir -p $(@D)
	$(CC) $(DL_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(DL_LIBS) $(LDLIBS)

$(BUILD)/bin/dl-spark: scripts/dl-spark Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@
	chmod +x $@

$(BUILD)/man/%: man/% man/expand.awk $(wildcard man/shared/*)
	@mkdir -p $(@D)
	awk -f man/expand.awk $< >$@.part
	mv $@.part $@

checked:
	$(MAKE) BUILD=$(BUILD)/checked CFLAGS='$(SANITIZE)' CPPFLAGS='$(STRESS)'

threads:
	$(MAKE) BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread' CPPFLAGS='$(STRESS)'

fuzzers:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		CPPFLAGS=-DDL_SHRINK=2048 fuzzer-programs

fuzzer-programs: $(FUZZERS)

# A failure returns to the fuzzer, through tests/fuzz/survive.h, in place of ending the process.
$(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(ARCHIVES)
	$(CC) $(DL_CFLAGS) $(CFLAGS) -fsanitize=fuzzer -Wl,--wrap=fail,--wrap=fail_at,--wrap=fail_usage \
		-o $@ $^ $(DL_LIBS)

TIDIED = $(LIB_SOURCES) $(COMMON_SOURCES) $(wildcard cmd/*.c tests/*.c tests/fuzz/*.c scripts/bench/*.c)

tidy: $(TIDIED:%.c=tidy/%)

tidy/%: %.c
	clang-tidy --quiet $< -- $(DL_CPPFLAGS) $(DL_CFLAGS) $(FLAGS_$(*F)) 2>/dev/null

NAMES = $(notdir $(PROGRAMS)) dl-spark
ROOT = $(DESTDIR)$(PREFIX)
page_path = $(ROOT)/share/man/man$(subst .,,$(suffix $(1)))/$(1)
BASH_COMPLETIONS = $(ROOT)/share/bash-completion/completions
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions

install: all
	install -D -t "$(ROOT)/bin" $(NAMES:%=$(BUILD)/bin/%)
	$(foreach page,$(PAGES),install -D -m 644 $(BUILD)/man/$(page) "$(call page_path,$(page))" &&) true
	install -D -m 644 scripts/completion.bash "$(BASH_COMPLETIONS)/deltaload"
	$(foreach name,$(NAMES),ln -sf deltaload "$(BASH_COMPLETIONS)/$(name)" &&) true
	install -D -m 644 scripts/completion.zsh "$(DESTDIR)$(ZSH_COMPLETIONS)/_deltaload"
	sed -i 's|@BASH_COMPLETION@|$(PREFIX)/share/bash-completion/completions/deltaload|' \
		"$(DESTDIR)$(ZSH_COMPLETIONS)/_deltaload"

uninstall:
	rm -f $(NAMES:%="$(ROOT)/bin/%") $(foreach page,$(PAGES),"$(call page_path,$(page))")
	rm -f $(NAMES:%="$(BASH_COMPLETIONS)/%") "$(BASH_COMPLETIONS)/deltaload"
	rm -f "$(DESTDIR)$(ZSH_COMPLETIONS)/_deltaload"

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=deltaload-$(VERSION)/ -o $(BUILD)/deltaload-$(VERSION).tar.gz HEAD

deb: dist
	rm -rf $(BUILD)/deltaload-$(VERSION)
	tar -C $(BUILD) -xzf $(BUILD)/deltaload-$(VERSION).tar.gz
	cd $(BUILD)/deltaload-$(VERSION) && cp -r scripts/debian . && \
		env -u MAKEFLAGS -u BUILD dpkg-buildpackage -b --no-sign

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
