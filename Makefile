# `make` builds build/vs.so, or vs.dylib on macOS, and installs nothing. Targets that need packages
# install them first.

BUILD ?= build
CFLAGS ?= -O3
# SQLite's `.load build/vs` adds the suffix of its platform.
SUFFIX := $(if $(filter Darwin,$(shell uname -s)),dylib,so)
LIBRARY = $(BUILD)/vs.$(SUFFIX)
WARNINGS = -Wall -Wextra -Wshadow -Wmissing-prototypes -Wformat=2 -Wno-format-nonliteral \
	-Wno-missing-field-initializers
# Fused multiply-add, or the x87 unit of 32-bit x86, would make models differ between processors.
I386 := $(filter __i386__,$(shell $(CC) $(CFLAGS) -dM -E -x c /dev/null 2>/dev/null))
ARITHMETIC = -ffp-contract=off -fno-math-errno $(if $(I386),-msse2 -mfpmath=sse)
COMPILE = $(CC) -std=c23 -fPIC -fvisibility=hidden $(ARITHMETIC) -Icore -Iext \
	$(WARNINGS) $(CPPFLAGS) $(CFLAGS)

SOURCES = $(sort $(wildcard core/*/*.c core/*/*/*.c ext/*.c ext/*/*.c))
OBJECTS = $(SOURCES:%.c=$(BUILD)/objects/%.o)
C_FILES = $(shell find core ext tests -name '*.[ch]')

NEED = sh tests/need.sh
BUILD_PACKAGES = libc6-dev libsqlite3-dev libxxhash-dev
TEST_PACKAGES = $(BUILD_PACKAGES) sqlite3 tcl tcl-dev libsqlite3-tcl libxml2-utils
SANITIZE = -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
	-DVS_SEPARATE_ALLOCATIONS -DVS_PORTABLE
# This compiles in under half the time. ASan still checks every access; the checks that UBSan would
# add to each are left to the fuzzers.
QUICK_SANITIZE = -Og $(SANITIZE) -fno-sanitize=null,alignment,pointer-overflow,object-size
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell getconf _NPROCESSORS_ONLN))
SUITE = tclsh tests/all.tcl $(TESTS)

$(LIBRARY): $(OBJECTS)
	$(CC) -shared $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)

demo:
	@$(NEED) $(BUILD_PACKAGES) sqlite3
	@$(MAKE) -s
	sqlite3 :memory: < sql/demo.sql

# The suite, as users build it. test-sanitized runs it with the portable kernels under ASan and UBSan.
test:
	@$(NEED) $(TEST_PACKAGES)
	@$(MAKE) -s $(JOBS) test-plain

test-plain: $(LIBRARY)
	VS_BUILD=$(BUILD) $(SUITE)

test-sanitized:
	$(MAKE) BUILD=build/sanitized CFLAGS='$(QUICK_SANITIZE)'
	VS_BUILD=build/sanitized LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) \
		ASAN_OPTIONS=malloc_context_size=4:quarantine_size_mb=16 \
		LSAN_OPTIONS=suppressions=$(CURDIR)/tests/host-leaks.txt:print_suppressions=0 $(SUITE)

$(BUILD)/floor.so: tests/bench/floor.c
	$(COMPILE) -fvisibility=default -shared -o $@ $<

# DATA=dir runs the tasks of that folder instead, beside scikit-learn.
bench:
	@$(NEED) $(TEST_PACKAGES) $(if $(DATA),python3-sklearn python3-pandas)
	@$(MAKE) -s $(LIBRARY) $(BUILD)/floor.so
	$(if $(DATA),/usr/bin/python3 tests/bench/tasks.py $(DATA),VS_BUILD=$(BUILD) tclsh tests/bench/bench.tcl $(BENCH))

-include ext/packages/packages.mk
-include tests/hardening.mk

format:
	@clang-format-22 -i $(C_FILES)

lint:
	@$(NEED) $(TEST_PACKAGES) clang-format-22 clang-tidy-22
	@clang-format-22 --dry-run --Werror $(C_FILES)
	@! LC_ALL=C.UTF-8 grep -nE '.{101}' $(C_FILES) || { echo 'These pass 100 columns.'; exit 1; }
	@$(COMPILE) -Werror -fsyntax-only $(SOURCES)
	@printf '%s\n' $(or $(FILES),$(filter %.c,$(C_FILES))) | xargs -P 2 -I {} clang-tidy-22 --quiet {} -- \
		-std=c23 -Icore -Iext -isystem /usr/include/tcl $(WARNINGS)

clean:
	rm -rf build

.PHONY: bench demo test test-plain test-sanitized format lint clean
