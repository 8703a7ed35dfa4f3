# make            build the programs into bin/
# make check      run the tests; check-data DATA=DIR also tries the real files under DIR
# make lint       run the formatter's check and the linters; make format rewrites the sources
# make fuzz       fuzz each parser under the sanitizers, for SECONDS; PARSERS chooses them
# make bench      measure speed beside the peers
# make install    under PREFIX and DESTDIR; make uninstall undoes it
# make dist       pack the sources
# make clean      remove what was built
#
# Programs, tests and manuals are found by wildcard. BUILD and BIN keep several builds apart.

VERSION := $(shell sed -n 's/.*PEGBAR_VERSION "\(.*\)"/\1/p' lib/cli/version.h)

PREFIX ?= /usr/local
BUILD ?= build
BIN ?= bin
TARBALL ?= pegbar-$(VERSION).tar.gz
CFLAGS ?= -O2 -g

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
LANGUAGE = -std=c17 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -Ilib $(CPPFLAGS)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -pthread -fno-math-errno -MMD -MP $(CFLAGS)

# Embree has no pkg-config file; ask the compiler which headers it can see.
EMBREE ?= $(shell $(CC) $(CPPFLAGS) -include embree4/rtcore.h -E -x c /dev/null >/dev/null 2>&1 \
	&& echo 4 || echo 3)
EMBREE := $(EMBREE)
LANGUAGE += -DEMBREE_VERSION=$(EMBREE)

# --as-needed leaves each program with only the libraries that it calls.
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
LIBRARIES = -lembree$(EMBREE) -lassimp -ljansson -lexpat -llcms2 -lpng -ljpeg -lm $(LDLIBS)

# Files named *_simd.c are compiled once for each level: see lib/base/simd.h.
LEVELS := $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),avx2 avx512)
FLAGS_avx2 = -mavx2 -mfma -ffp-contract=fast
FLAGS_avx512 = $(FLAGS_avx2) -mavx512f -mavx512dq -mavx512bw -mavx512vl

SOURCES := $(sort $(wildcard lib/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) \
	$(foreach level,$(LEVELS),$(patsubst %.c,$(BUILD)/%.$(level).o,$(filter %_simd.c,$(SOURCES))))
ARCHIVE := $(BUILD)/libpegbar.a
TOOLS := $(patsubst tools/%.c,%,$(wildcard tools/*.c))
UNITS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/lib/test_*.c)))
UNIT_SUPPORT := $(BUILD)/tests/lib/support.o
PARSERS := $(patsubst tests/fuzz/fuzz_%.c,%,$(sort $(wildcard tests/fuzz/fuzz_*.c)))
FUZZERS := $(PARSERS:%=$(BUILD)/tests/fuzz/fuzz_%)
MANUALS := $(wildcard man/*.[1-8])

.PHONY: all objects units fuzzers reports check check-data fuzz lint format bench install \
	uninstall dist clean always
.DELETE_ON_ERROR:
.SECONDARY:

# Building

all: $(TOOLS:%=$(BIN)/%)
objects: $(OBJECTS) $(TOOLS:%=$(BUILD)/tools/%.o)
units: $(UNITS)
fuzzers: $(FUZZERS)

# Every object depends on a record of the commands, which is rewritten when they change.
COMMANDS := $(strip $(COMPILE) $(foreach level,$(LEVELS),$(FLAGS_$(level))) $(LINK) $(LIBRARIES))
ifneq ($(COMMANDS),$(shell cat $(BUILD)/commands 2>/dev/null))
$(BUILD)/commands: always
endif
$(BUILD)/commands:
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(COMMANDS))' >$@

$(BUILD)/%.o: %.c $(BUILD)/commands
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

define level_rule
$(BUILD)/%.$(1).o: %.c $(BUILD)/commands
	@mkdir -p $$(@D)
	$$(COMPILE) $(FLAGS_$(1)) -DSIMD_TARGET=$(1) -c $$< -o $$@
endef
$(foreach level,$(LEVELS),$(eval $(call level_rule,$(level))))

$(ARCHIVE): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BIN)/%: $(BUILD)/tools/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBRARIES) -o $@

$(UNITS): %: %.o $(UNIT_SUPPORT) $(ARCHIVE)
	$(LINK) $^ -lcmocka $(LIBRARIES) -o $@

# Without libFuzzer a target only replays files. For --wrap, see tests/fuzz/cell.h.
FUZZ_DRIVER = replay
$(FUZZERS): %: %.o $(patsubst %,$(BUILD)/tests/fuzz/%.o,target cell $(FUZZ_DRIVER)) $(ARCHIVE)
	$(LINK) $^ $(LIBRARIES) -o $@ \
		-Wl,--wrap=input_open,--wrap=opendir,--wrap=process_start,--wrap=fork

-include $(wildcard $(BUILD)/tools/*.d $(BUILD)/lib/*/*.d $(BUILD)/tests/*/*.d)

# Testing. Each file of tests leaves a report in the Test Anything Protocol, so -j runs several.

PROCESSORS = $(shell getconf _NPROCESSORS_ONLN)
UNIT_REPORTS := $(UNITS:%=%.tap)
TOOL_REPORTS := $(patsubst %.bats,$(BUILD)/%.tap,$(sort $(wildcard tests/tools/*.bats)))

BATS = PEGBAR_BIN="$(abspath $(BIN))" PEGBAR_BUILD="$(abspath $(BUILD))" \
	DATA="$(if $(DATA),$$(CDPATH= cd "$(DATA)" && pwd))" bats --tap
report = mkdir -p $(@D); { $(1) || echo "Bail out! $< ended with status $$?"; } \
	</dev/null >$@ 2>&1; cat $@

$(UNIT_REPORTS): %.tap: % always
	@$(call report,CMOCKA_MESSAGE_OUTPUT=tap $<)

$(TOOL_REPORTS): $(BUILD)/%.tap: %.bats all always
	@$(call report,$(BATS) $<)

$(BUILD)/tests/tools/fuzz.tap: fuzzers

reports: $(UNIT_REPORTS) $(TOOL_REPORTS)

# On every processor, unless -j says otherwise.
check: all units fuzzers
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(PROCESSORS)) reports
	@awk -f tests/tally.awk runner=cmocka $(UNIT_REPORTS) runner=bats $(TOOL_REPORTS)

check-data: all
	@test -d "$(DATA)" || { echo "make check-data needs DATA=DIR, a folder" >&2; exit 2; }
	@{ $(BATS) --filter '^data: ' tests/tools || echo "Bail out! bats failed"; } </dev/null 2>&1 \
		| tee $(BUILD)/data.tap
	@awk -f tests/tally.awk runner=data $(BUILD)/data.tap

# A build of its own, of only the folders that the parsers call.
SECONDS = 300
FUZZ_BUILD = $(BUILD)/fuzz
FUZZ_FOLDERS = base math color geom stream volume image scene anim formats lightfield

fuzz:
	@$(MAKE) -s fuzzers CC=clang BUILD=$(FUZZ_BUILD) FUZZ_DRIVER=mutate \
		CFLAGS="-O1 -g -fsanitize=address,undefined,fuzzer -fno-sanitize-recover=all" \
		SOURCES="$(wildcard $(FUZZ_FOLDERS:%=lib/%/*.c))"
	tests/fuzz/run $(FUZZ_BUILD) $(SECONDS) $(PARSERS)

bench: all
	PEGBAR_BIN="$(abspath $(BIN))" scripts/bench/run

# Linting. clang-tidy is slow, so each file is a target of its own: make tidy/tools/probe.c

C_FILES := $(wildcard lib/*/*.[ch] tools/*.[ch] tests/*/*.[ch] scripts/bench/*.c scripts/bench/*.cpp)
SHELL_FILES = $(shell grep -rlIE '^.(!.*(sh|bats)$$| shellcheck shell=)' .ci scripts tests)

# Which manuals a machine has is no fault of ours; manuals.bats checks the references to our own.
MANUALS_ELSEWHERE = -e 'referenced manual not found'

lint: $(patsubst %,tidy/%,$(filter %.c %.cpp,$(C_FILES)))
	@echo clang-format; clang-format --dry-run --Werror $(C_FILES)
	@echo shellcheck; shellcheck --external-sources --source-path=SCRIPTDIR \
		$(sort $(SHELL_FILES) $(wildcard tests/tools/*.bats tests/tools/*.bash))
	@echo mypy; mypy --strict --cache-dir=$(BUILD)/mypy $(wildcard scripts/*/*.py)
	@echo mandoc; mkdir -p $(BUILD); mandoc -Tlint -Wstyle $(MANUALS) >$(BUILD)/mandoc.txt 2>/dev/null; \
		test $$? -le 1 && ! grep -v $(MANUALS_ELSEWHERE) $(BUILD)/mandoc.txt

tidy/%: % always
	@echo clang-tidy $<; clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) -fno-caret-diagnostics

# The benchmarks' drivers for peers that have no C interface.
tidy/%.cpp: %.cpp always
	@echo clang-tidy $<; clang-tidy --quiet $< -- -std=c++17 -Wall -Wextra \
		-isystem /usr/include/eigen3 -isystem /usr/include/bullet

format:
	clang-format -i $(C_FILES)

# Installing. Names such as animate belong to others in bin, so only the dispatcher goes there.

TARGET = $(DESTDIR)$(PREFIX)
BASH_COMPLETION = share/bash-completion/completions/pegbar
ZSH_COMPLETION = share/zsh/site-functions/_pegbar
manual_folder = $(TARGET)/share/man/man$(subst .,,$(suffix $(1)))

install: all
	install -d "$(TARGET)/libexec/pegbar" "$(TARGET)/share/pegbar"
	umask 022; mkdir -p "$(TARGET)/bin" \
		$(foreach section,$(sort $(suffix $(MANUALS))),"$(call manual_folder,$(section))")
	install -m 755 $(BIN)/pegbar "$(TARGET)/bin"
	install -m 755 $(patsubst %,$(BIN)/%,$(filter-out pegbar,$(TOOLS))) "$(TARGET)/libexec/pegbar"
	$(foreach page,$(MANUALS),install -m 644 $(page) "$(call manual_folder,$(page))" &&) true
	cp -R scripts/examples scripts/make scripts/completion "$(TARGET)/share/pegbar"
	chmod -R u=rwX,go=rX "$(TARGET)/share/pegbar"
	umask 022; mkdir -p "$(TARGET)/$(dir $(BASH_COMPLETION))" "$(TARGET)/$(dir $(ZSH_COMPLETION))"
	install -m 644 scripts/completion/pegbar.bash "$(TARGET)/$(BASH_COMPLETION)"
	install -m 644 scripts/completion/_pegbar "$(TARGET)/$(ZSH_COMPLETION)"

uninstall:
	rm -rf "$(TARGET)/libexec/pegbar" "$(TARGET)/share/pegbar"
	rm -f "$(TARGET)/bin/pegbar" "$(TARGET)/$(BASH_COMPLETION)" "$(TARGET)/$(ZSH_COMPLETION)" \
		$(foreach page,$(MANUALS),"$(call manual_folder,$(page))/$(notdir $(page))")

dist:
	tar -czf "$(TARBALL)" --sort=name --owner=0 --group=0 --transform 's,^,pegbar-$(VERSION)/,S' \
		$(wildcard Makefile README.md .ci .clang-* .gitignore lib man scripts tests tools)

clean:
	rm -rf $(BUILD) $(TOOLS:%=$(BIN)/%)
	@rmdir $(BIN) 2>/dev/null || true
