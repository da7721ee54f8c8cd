# Installing, packaging and cross-building; the top-level Makefile includes this.

VERSION := $(shell sed -n 's/.*SQLITE_VS_VERSION "\(.*\)"/\1/p' ext/sqlite-vs.h)
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
# Debian's, which sees the python3-* packages.
PYTHON ?= /usr/bin/python3
# Where the compiler finds the headers named $(1) that the file $(2) includes.
headers_of = $(sort $(filter $(addprefix %/,$(1)),$(shell $(COMPILE) -M $(2))))
XXHASH_HEADER = $(call headers_of,xxhash.h,core/base/hash.c)
SQLITE_HEADERS = $(call headers_of,sqlite3.h sqlite3ext.h,ext/init.c)

# Zig leaves an empty library when it fails.
.DELETE_ON_ERROR:

DIST = $(BUILD)/dist
AMALGAMATION = $(BUILD)/sqlite-vs-amalgamation-$(VERSION)
# In one file, any file's types are in scope for all that follow.
AMALGAMATION_FLAGS = -std=c23 $(WARNINGS) -Wno-shadow
NOTICE = $(BUILD)/NOTICE
PYTHON_PACKAGES = python3-build python3-setuptools python3-wheel
# NodeSource's nodejs holds npm and conflicts with Debian's package of it.
NODE_PACKAGES = nodejs $$(command -v npm > /dev/null || echo npm)
NPM_PACK = npm pkg set version=$(VERSION) && npm pack --silent --pack-destination ../dist > /dev/null

# Programs that Debian lacks, or has too old, come from conda-forge.
CONDA = $(BUILD)/conda
CONDA_newest = sqlite
CONDA_plugins = datasette sqlite-utils pip pandas scikit-learn auditwheel patchelf twine
CONDA_engines = duckdb-cli pyspark openjdk=17
CONDA_windows = --platform win-64 sqlite
CONDA_zig = "zig>=0.15"
ZIG_CC = $(CONDA)/zig/bin/zig cc -g0

# The library holds xxHash's code, so every binary package carries the comment that heads it.
$(NOTICE):
	@mkdir -p $(@D)
	{ echo 'sqlite-vs includes xxHash, under this notice.'; echo; \
		sed '/\*\//q' $(XXHASH_HEADER); } > $@

install: $(LIBRARY) $(NOTICE)
	install -d '$(DESTDIR)$(LIBDIR)/pkgconfig' '$(DESTDIR)$(PREFIX)/include' \
		'$(DESTDIR)$(PREFIX)/share/doc/sqlite-vs'
	install -m 755 $(LIBRARY) '$(DESTDIR)$(LIBDIR)/libvs.$(SUFFIX)'
	install -m 644 ext/sqlite-vs.h '$(DESTDIR)$(PREFIX)/include'
	install -m 644 $(NOTICE) '$(DESTDIR)$(PREFIX)/share/doc/sqlite-vs'
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
		-e 's|@SUFFIX@|$(SUFFIX)|' ext/packages/c/sqlite-vs.pc.in > $(BUILD)/sqlite-vs.pc
	install -m 644 $(BUILD)/sqlite-vs.pc '$(DESTDIR)$(LIBDIR)/pkgconfig'

uninstall:
	rm -f '$(DESTDIR)$(LIBDIR)/libvs.$(SUFFIX)' '$(DESTDIR)$(LIBDIR)/pkgconfig/sqlite-vs.pc' \
		'$(DESTDIR)$(PREFIX)/include/sqlite-vs.h' '$(DESTDIR)$(PREFIX)/share/doc/sqlite-vs/NOTICE'

need-headers:
	@$(NEED) $(BUILD_PACKAGES)

amalgamation: $(AMALGAMATION)/sqlite-vs.c

$(AMALGAMATION)/sqlite-vs.c: $(wildcard ext/packages/c/*) \
		$(filter-out ext/packages/% tests/%,$(C_FILES)) | need-headers
	@mkdir -p $(@D)
	cp ext/sqlite-vs.h $(@D)
	awk -v xxhash=$(XXHASH_HEADER) -f ext/packages/c/amalgamate.awk ext/packages/c/preamble.h \
		$(SOURCES) > $@.part
	mv $@.part $@

dist:
	@$(NEED) $(BUILD_PACKAGES) git $(PYTHON_PACKAGES) $(NODE_PACKAGES)
	rm -rf $(DIST)
	@$(MAKE) -s dist-source dist-amalgamation dist-sdist dist-wheel dist-npm
	@ls $(DIST)

$(DIST):
	mkdir -p $@

dist-source: | $(DIST)
	git ls-files -z > $(BUILD)/tracked
	tar --null -T $(BUILD)/tracked --owner=0 --group=0 --transform 's|^|sqlite-vs-$(VERSION)/|' \
		-czf $(DIST)/sqlite-vs-$(VERSION).tar.gz

dist-amalgamation: amalgamation | $(DIST)
	tar -C $(BUILD) --owner=0 --group=0 -czf $(DIST)/$(notdir $(AMALGAMATION)).tar.gz \
		$(notdir $(AMALGAMATION))

dist-npm: $(LIBRARY) $(NOTICE) | $(DIST)
	rm -rf $(BUILD)/npm
	cp -R ext/packages/npm $(BUILD)/npm
	cp $^ $(BUILD)/npm
	cd $(BUILD)/npm && npm pkg set "os[0]=$$(node -p process.platform)" \
		"cpu[0]=$$(node -p process.arch)" && $(NPM_PACK)

# Zig builds for these from any system. It cannot ask an x86 processor what it supports, so the
# kernels are the portable ones. SQLite's headers are the same everywhere, so the host's serve.
CROSS = aarch64 musl macos-x86_64 macos-arm64 windows
TARGET_aarch64 = aarch64-linux-gnu.2.17
TARGET_musl = x86_64-linux-musl
TARGET_macos-x86_64 = x86_64-macos.11.0
TARGET_macos-arm64 = aarch64-macos.11.0
TARGET_windows = x86_64-windows-gnu
cross_library = $(BUILD)/$(1)/vs.$(if $(filter macos-%,$(1)),dylib,$(if $(filter windows,$(1)),dll,so))

$(foreach name,$(CROSS),$(eval cross-$(name): $(call cross_library,$(name))))

$(foreach name,$(CROSS),$(call cross_library,$(name))): $(AMALGAMATION)/sqlite-vs.c | $(CONDA)/zig
	@mkdir -p $(@D)
	cp $(SQLITE_HEADERS) $(@D)
	$(ZIG_CC) -target $(TARGET_$(notdir $(@D))) $(AMALGAMATION_FLAGS) $(CFLAGS) -DVS_PORTABLE \
		-I$(@D) -shared -fPIC -fvisibility=hidden -s -o $@ $< -lm

include ext/packages/python/python.mk
include ext/packages/wasm/wasm.mk

$(CONDA)/%:
	@command -v micromamba > /dev/null || { echo 'This target needs micromamba.'; exit 1; }
	micromamba create -q -y -p $(abspath $@) --override-channels -c conda-forge $(CONDA_$*) || \
		{ rm -rf $@; exit 1; }

# Names that clash between files show only in the amalgamation.
lint-amalgamation: $(AMALGAMATION)/sqlite-vs.c
	$(CC) $(AMALGAMATION_FLAGS) -Werror -fsyntax-only $<

# The recipe imports PySpark, and the plugins their hosts, none of which need be installed.
lint-python:
	@$(NEED) flake8 mypy python3-setuptools python3-numpy
	$(PYTHON) -m flake8 ext sql tests
	$(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy \
		ext/packages/python/sqlite_vs sql/spark.py tests/bench/*.py

PACKAGES = c estimator python npm

test-packages: dist $(if $(filter python,$(PACKAGES)),$(CONDA)/plugins)
	@$(NEED) $(TEST_PACKAGES) g++ pkg-config python3-venv python3-wheel-whl \
		$(if $(filter estimator,$(PACKAGES)),python3-sklearn python3-pandas)
	@$(MAKE) -s test-plain TESTS='$(PACKAGES:%=packages/%)'

$(BUILD)/musl/sqlite3: $(WASM)/sqlite/sqlite3.c | $(CONDA)/zig
	@mkdir -p $(@D)
	$(ZIG_CC) -target $(TARGET_musl) -dynamic -O0 -fno-sanitize=all -w -o $@ $< $(<D)/shell.c

test-browser: dist-wasm playground-site
	@$(NEED) $(TEST_PACKAGES) chromium
	@$(MAKE) -s test-plain TESTS='packages/wasm packages/playground'

engines: $(CONDA)/engines
	@$(NEED) $(BUILD_PACKAGES) postgresql
	@$(MAKE) -s
	sh tests/engines/run.sh '$(abspath $<)' '$(abspath $(BUILD))/vs'

# Debian's shell for another architecture is unpacked, with package lists of its own, so that the
# system stays as it is.
$(BUILD)/debian/%/root: FOREIGN_APT = apt-get -qq -o APT::Architecture=$* -o APT::Architectures=$* \
	-o Dir::State::Lists=$(abspath $(@D))/lists -o Dir::State::status=/dev/null \
	-o Dir::Cache=$(abspath $(@D))
$(BUILD)/debian/%/root:
	mkdir -p $(@D)/lists/partial $(@D)/archives/partial
	$(FOREIGN_APT) update
	$(FOREIGN_APT) install -y --download-only --no-install-recommends sqlite3
	for package in $(@D)/archives/*.deb; do dpkg-deb -x $$package $@; done

test-aarch64: cross-aarch64 $(BUILD)/debian/arm64/root
	@$(NEED) $(TEST_PACKAGES) qemu-user
	@$(MAKE) -s test-plain TESTS=packages/aarch64

test-wheels: dist-wheels dist-sdist $(BUILD)/musl/sqlite3 $(BUILD)/debian/arm64/root
	@$(NEED) $(TEST_PACKAGES) musl qemu-user file
	@$(MAKE) -s test-plain TESTS=packages/wheels

test-windows: cross-windows $(CONDA)/windows
	@$(NEED) $(TEST_PACKAGES) wine wine64
	@$(MAKE) -s test-plain TESTS=packages/windows

# Only SQLite is put on the paths, since its folder also holds other versions of system libraries.
test-newest: $(LIBRARY) $(CONDA)/newest
	@$(NEED) $(TEST_PACKAGES)
	@mkdir -p $(BUILD)/newest
	@ln -sf ../conda/newest/bin/sqlite3 ../conda/newest/lib/libsqlite3.so.0 $(BUILD)/newest
	@export LD_LIBRARY_PATH='$(abspath $(BUILD))/newest' PATH="$(abspath $(BUILD))/newest:$$PATH"; \
		echo 'package require sqlite3; sqlite3 db {}; puts "SQLite [db eval {SELECT sqlite_version()}]"' | \
		tclsh && VS_BUILD=$(BUILD) $(SUITE)

.PHONY: install uninstall need-headers amalgamation dist dist-source dist-amalgamation dist-npm \
	lint-amalgamation lint-python $(CROSS:%=cross-%) engines \
	test-packages test-wheels test-browser test-aarch64 test-windows test-newest
