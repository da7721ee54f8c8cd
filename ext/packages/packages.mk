# Installing, packaging and cross-building; the top-level Makefile includes this.

VERSION := $(shell sed -n 's/.*SQLITE_VS_VERSION "\(.*\)"/\1/p' ext/sqlite-vs.h)
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
# Debian's, which sees the python3-* packages.
PYTHON ?= /usr/bin/python3
XXHASH_HEADER = $(shell $(COMPILE) -M core/base/hash.c | tr ' ' '\n' | grep '/xxhash\.h$$')

DIST = $(BUILD)/dist
AMALGAMATION = $(BUILD)/sqlite-vs-amalgamation-$(VERSION)
# In one file, any file's types are in scope for all that follow.
AMALGAMATION_FLAGS = -std=c23 $(WARNINGS) -Wno-shadow
NOTICE = $(BUILD)/NOTICE
DIST_PACKAGES = $(BUILD_PACKAGES) git python3-build python3-setuptools python3-wheel nodejs

# The library holds xxHash's code, so every binary package carries the comment that heads it.
$(NOTICE):
	@mkdir -p $(@D)
	{ echo 'sqlite-vs includes xxHash, under this notice.'; echo; \
		sed '/\*\//q' $(XXHASH_HEADER); } > $@

install: $(BUILD)/vs.so $(NOTICE)
	install -d '$(DESTDIR)$(LIBDIR)/pkgconfig' '$(DESTDIR)$(PREFIX)/include' \
		'$(DESTDIR)$(PREFIX)/share/doc/sqlite-vs'
	install -m 755 $(BUILD)/vs.so '$(DESTDIR)$(LIBDIR)/libvs.so'
	install -m 644 ext/sqlite-vs.h '$(DESTDIR)$(PREFIX)/include'
	install -m 644 $(NOTICE) '$(DESTDIR)$(PREFIX)/share/doc/sqlite-vs'
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
		ext/packages/c/sqlite-vs.pc.in > $(BUILD)/sqlite-vs.pc
	install -m 644 $(BUILD)/sqlite-vs.pc '$(DESTDIR)$(LIBDIR)/pkgconfig'

uninstall:
	rm -f '$(DESTDIR)$(LIBDIR)/libvs.so' '$(DESTDIR)$(LIBDIR)/pkgconfig/sqlite-vs.pc' \
		'$(DESTDIR)$(PREFIX)/include/sqlite-vs.h' '$(DESTDIR)$(PREFIX)/share/doc/sqlite-vs/NOTICE'

amalgamation: $(AMALGAMATION)/sqlite-vs.c

$(AMALGAMATION)/sqlite-vs.c: $(wildcard ext/packages/c/*) $(filter core/% ext/%,$(C_FILES))
	@mkdir -p $(@D)
	cp ext/sqlite-vs.h $(@D)
	awk -v xxhash=$(XXHASH_HEADER) -f ext/packages/c/amalgamate.awk ext/packages/c/preamble.h \
		$(SOURCES) > $@.part
	mv $@.part $@

# NodeSource's nodejs holds npm and conflicts with Debian's package of it.
dist:
	@$(NEED) $(DIST_PACKAGES) $$(command -v npm > /dev/null || echo npm)
	rm -rf $(DIST)
	@$(MAKE) -s dist-source dist-amalgamation dist-wheel dist-npm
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

dist-wheel: | $(DIST)
	$(PYTHON) -m build --wheel --no-isolation --outdir $(DIST) ext/packages/python \
		> $(BUILD)/wheel.log 2>&1 || { cat $(BUILD)/wheel.log; exit 1; }

dist-npm: $(BUILD)/vs.so $(NOTICE) | $(DIST)
	rm -rf $(BUILD)/npm
	cp -R ext/packages/npm $(BUILD)/npm
	cp $^ $(BUILD)/npm
	cd $(BUILD)/npm && npm pkg set version=$(VERSION) "os[0]=$$(node -p process.platform)" \
		"cpu[0]=$$(node -p process.arch)" && npm pack --silent --pack-destination ../dist > /dev/null

cross-aarch64:
	@$(NEED) $(BUILD_PACKAGES) gcc-aarch64-linux-gnu libc6-dev-arm64-cross
	$(MAKE) BUILD=$(BUILD)/aarch64 CC=aarch64-linux-gnu-gcc

# SQLite's headers are the same on every platform, so the host's serve.
cross-windows:
	@$(NEED) $(BUILD_PACKAGES) gcc-mingw-w64-x86-64-win32
	@$(MAKE) -s $(BUILD)/windows/vs.dll

$(BUILD)/windows/vs.dll: $(AMALGAMATION)/sqlite-vs.c
	@mkdir -p $(@D)
	x86_64-w64-mingw32-gcc $(AMALGAMATION_FLAGS) $(CFLAGS) -idirafter /usr/include -shared \
		-static-libgcc -o $@ $<

# Programs that Debian lacks, or has too old, come from conda-forge.
CONDA = $(BUILD)/conda
CONDA_newest = sqlite
CONDA_plugins = datasette sqlite-utils pip
CONDA_engines = duckdb-cli pyspark openjdk=17
CONDA_windows = --platform win-64 sqlite

$(CONDA)/%:
	@command -v micromamba > /dev/null || { echo 'This target needs micromamba.'; exit 1; }
	micromamba create -q -y -p $(abspath $@) --override-channels -c conda-forge $(CONDA_$*) || \
		{ rm -rf $@; exit 1; }

# Names that clash between files show only in the amalgamation.
lint-amalgamation: $(AMALGAMATION)/sqlite-vs.c
	$(CC) $(AMALGAMATION_FLAGS) -Werror -fsyntax-only $<

# The recipe imports PySpark, and the plugins their hosts, none of which need be installed.
lint-python:
	@$(NEED) flake8 mypy python3-setuptools
	$(PYTHON) -m flake8 ext sql tests
	$(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy \
		ext/packages/python/sqlite_vs sql/spark.py tests/bench/tasks.py

PACKAGES = c python npm

test-packages: dist $(if $(filter python,$(PACKAGES)),$(CONDA)/plugins)
	@$(NEED) $(TEST_PACKAGES) g++ pkg-config python3-venv python3-wheel-whl
	@$(MAKE) -s test-plain TESTS='$(PACKAGES:%=packages/%)'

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

test-windows: cross-windows $(CONDA)/windows
	@$(NEED) $(TEST_PACKAGES) wine wine64
	@$(MAKE) -s test-plain TESTS=packages/windows

# Only SQLite is put on the paths, since its folder also holds other versions of system libraries.
test-newest: $(BUILD)/vs.so $(CONDA)/newest
	@$(NEED) $(TEST_PACKAGES)
	@mkdir -p $(BUILD)/newest
	@ln -sf ../conda/newest/bin/sqlite3 ../conda/newest/lib/libsqlite3.so.0 $(BUILD)/newest
	@export LD_LIBRARY_PATH='$(abspath $(BUILD))/newest' PATH="$(abspath $(BUILD))/newest:$$PATH"; \
		echo 'package require sqlite3; sqlite3 db {}; puts "SQLite [db eval {SELECT sqlite_version()}]"' | \
		tclsh && VS_BUILD=$(BUILD) $(SUITE)

.PHONY: install uninstall amalgamation dist dist-source dist-amalgamation dist-wheel dist-npm \
	lint-amalgamation lint-python cross-aarch64 cross-windows engines test-packages test-aarch64 test-windows test-newest
