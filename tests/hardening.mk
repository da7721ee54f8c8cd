# Fault injection, fuzzing, coverage and other platforms.

TEST_PACKAGES += locales

test-plain test-sanitized bench: build/probe.so
# The portable kernels of the sanitized build are compared with the vector ones of this.
test-sanitized: $(BUILD)/vs.so

build/probe.so: tests/fault/probe.c tests/fault/seal.h
	@mkdir -p $(@D)
	$(CC) -std=c23 -O2 -fPIC -shared -pthread $(WARNINGS) -isystem /usr/include/tcl -o $@ $< -lsqlite3

# Each fuzzer runs for RUNS inputs from a fixed seed or, if SECONDS is set, for that long. The
# inputs that it keeps, and any that breaks something, are left in build/fuzz. Leaks are
# looked for once, on exit.
FUZZERS = blob declaration values
RUNS = 3000
FUZZ_FLAGS = -O1 $(SANITIZE) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp \
	-DSQLITE_CORE -DVS_WORK_PER_POLL=2000

fuzz:
	@$(NEED) $(TEST_PACKAGES) clang-22 libclang-rt-22-dev
	@$(MAKE) -s build/vs.so build/probe.so
	@$(MAKE) -s BUILD=build/fuzz CC=clang-22 CFLAGS='$(FUZZ_FLAGS)' $(FUZZERS:%=build/fuzz/%)
	tclsh tests/fuzz/seeds.tcl
	for fuzzer in $(FUZZERS); do mkdir -p build/fuzz/$$fuzzer-corpus && \
		build/fuzz/$$fuzzer $(if $(SECONDS),-max_total_time=$(SECONDS),-seed=1 -runs=$(RUNS)) \
			-max_len=2048 -timeout=10 -malloc_limit_mb=512 -entropic=0 -detect_leaks=0 \
			-dict=tests/fuzz/$$fuzzer.dict -verbosity=0 -print_funcs=0 -print_final_stats=1 \
			-artifact_prefix=build/fuzz/$$fuzzer- build/fuzz/$$fuzzer-corpus build/seeds/$$fuzzer \
		|| exit; done

$(FUZZERS:%=build/fuzz/%): build/fuzz/%: tests/fuzz/%.c tests/fuzz/host.c $(OBJECTS)
	$(COMPILE) -fsanitize=fuzzer -Wl,--wrap=gettimeofday -o $@ $^ -lsqlite3 -lm

# Prints the share of lines that the suite runs, and lists the others in build/coverage/missed.txt.
coverage:
	@$(NEED) $(TEST_PACKAGES)
	rm -f $$(find build/coverage -name '*.gcda' 2>/dev/null)
	-@$(MAKE) -s test-plain BUILD=build/coverage CFLAGS='-O1 --coverage -DVS_SEPARATE_ALLOCATIONS -DVS_PORTABLE'
	@gcov --stdout $(SOURCES:%.c=build/coverage/objects/%.o) 2>/dev/null | \
		awk -v missed=build/coverage/missed.txt -f tests/fault/coverage.awk

# The whole suite runs on a small stack, as threads have under musl. Then a 32-bit build, in Debian's
# 32-bit shell, and a build whose long double is a double must answer as this one does. Clang
# makes the first, since a GCC may come without its 32-bit runtime.
test-platforms: $(BUILD)/vs.so build/probe.so $(BUILD)/debian/i386/root
	@$(NEED) $(TEST_PACKAGES) clang-22 libc6-dev-i386 lib32gcc-12-dev
	@$(MAKE) -s BUILD=$(BUILD)/i386 CC=clang-22 \
		CFLAGS='$(CFLAGS) -m32 -idirafter /usr/include/x86_64-linux-gnu'
	@$(MAKE) -s BUILD=$(BUILD)/short-reals CFLAGS='$(CFLAGS) -mlong-double-64'
	@$(MAKE) -s test-plain TESTS=packages/portability
	ulimit -s 128 && VS_BUILD=$(BUILD) $(SUITE)

.PHONY: fuzz coverage test-platforms
