# Builds the tools into build/bin. Honours CC, CFLAGS, CPPFLAGS and LDFLAGS; ZLIB=0 leaves gzip out.

VERSION := 1.0.0
BUILD ?= build
CFLAGS ?= -O2
TOOLS := $(patsubst %/main.c,%,$(wildcard nd*/main.c))

ifndef ZLIB
ZLIB := $(shell echo 'int main(void) { return !zlibVersion(); }' | \
	$(CC) $(CPPFLAGS) $(LDFLAGS) -include zlib.h -x c - -lz -o /dev/null 2>/dev/null && echo 1 || echo 0)
endif

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wformat=2 -Wvla -Wundef
ND_CPPFLAGS := -Iinclude -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' -DHAVE_ZLIB=$(ZLIB)
ND_LIBS := $(if $(filter 1,$(ZLIB)),-lz)
COMPILE = $(CC) -std=c11 $(WARNINGS) $(ND_CPPFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)

PROGRAMS := $(TOOLS:%=$(BUILD)/bin/%)
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c tests/helpers/*.c))

.PHONY: all test test-peers clean FORCE
.DELETE_ON_ERROR:

all: $(PROGRAMS)

$(BUILD)/bin/%: %/main.c $(BUILD)/flags
	@mkdir -p $(@D) $(BUILD)/deps
	$(COMPILE) -MMD -MP -MF $(BUILD)/deps/$*.d -MT $@ -o $@ $< $(ND_LIBS) $(LDLIBS)

$(BUILD)/tests/%: tests/%.c $(BUILD)/flags
	@mkdir -p $(@D) $(BUILD)/deps
	$(COMPILE) -I. -MMD -MP -MF $(BUILD)/deps/$(subst /,-,$*).d -MT $@ -o $@ $< $(ND_LIBS) $(LDLIBS)

# Changes when the command line does, so that `make ZLIB=0` after `make` rebuilds.
$(BUILD)/flags: export FLAGS = $(COMPILE) $(LDLIBS)
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo "$$FLAGS" | cmp -s - $@ || echo "$$FLAGS" > $@

test: $(PROGRAMS) $(TEST_PROGRAMS)
	@BUILD=$(BUILD) ZLIB=$(ZLIB) sh tests/run.sh $(wildcard tests/unit/*.c tests/*.test.sh)

test-peers: $(PROGRAMS) $(TEST_PROGRAMS)
	@BUILD=$(BUILD) ZLIB=$(ZLIB) sh tests/run.sh $(wildcard tests/peers/*.test.sh tests/peers/test_*.py)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/deps/*.d)
