# make            build the programs into bin/
# make check      run the tests; check-data DATA=DIR also tries the real files under DIR
# make lint       run the formatter's check and the linters; make format rewrites the sources
# make bench      measure speed beside the peers
# make install    under PREFIX and DESTDIR; make uninstall undoes it
# make dist       pack the sources

VERSION := $(shell sed -n 's/.*PEGBAR_VERSION "\(.*\)"/\1/p' lib/cli/version.h)

PREFIX ?= /usr/local
BUILD ?= build
BIN ?= bin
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
LIBRARIES = -lembree$(EMBREE) -lpng -ljpeg -lm $(LDLIBS)

# Files named *_simd.c are compiled once for each level: see lib/base/simd.h.
LEVELS := $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),avx2 avx512)
FLAGS_avx2 = -mavx2 -mfma -ffp-contract=fast
FLAGS_avx512 = $(FLAGS_avx2) -mavx512f -mavx512dq -mavx512bw -mavx512vl

SOURCES := $(sort $(wildcard lib/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) \
	$(foreach level,$(LEVELS),$(patsubst %.c,$(BUILD)/%.$(level).o,$(filter %_simd.c,$(SOURCES))))
ARCHIVE := $(BUILD)/libpegbar.a
TOOLS := $(patsubst tools/%.c,%,$(wildcard tools/*.c))
UNITS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/lib/test_*.c))
UNIT_SUPPORT := $(BUILD)/tests/lib/support.o

.PHONY: all units
.DELETE_ON_ERROR:
.SECONDARY:

all: $(TOOLS:%=$(BIN)/%)
units: $(UNITS)

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

define level_rule
$(BUILD)/%.$(1).o: %.c Makefile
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

$(BUILD)/tests/lib/test_%: $(BUILD)/tests/lib/test_%.o $(UNIT_SUPPORT) $(ARCHIVE)
	$(LINK) $^ -lcmocka $(LIBRARIES) -o $@

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
