# The Python package: its sdist, a wheel for this machine, and wheels for a registry.

PYTHON_STAGE = $(BUILD)/python
WHEELS = $(DIST)/wheels
WHEEL_PLATFORMS = $(filter-out windows,$(CROSS))
TAG_musl = musllinux_1_2_x86_64
TAG_macos-x86_64 = macosx_11_0_x86_64
TAG_macos-arm64 = macosx_11_0_arm64
TAG_aarch64 = manylinux2014_aarch64

# Each package is built in a copy of this folder, with the files $(2) in its folder `extension`.
# $(1) names the copy, and $(3) are the options of `python -m build`.
define build_python
	rm -rf $(PYTHON_STAGE)/$(1) && mkdir -p $(PYTHON_STAGE)/$(1)/extension
	cp -R $(addprefix ext/packages/python/,README.md MANIFEST.in pyproject.toml setup.py sqlite_vs) \
		$(PYTHON_STAGE)/$(1)
	cp ext/sqlite-vs.h $(NOTICE) $(2) $(PYTHON_STAGE)/$(1)/extension
	$(PYTHON) -m build --no-isolation $(3) $(PYTHON_STAGE)/$(1) > $(PYTHON_STAGE)/$(1).log 2>&1 || \
		{ cat $(PYTHON_STAGE)/$(1).log; exit 1; }
endef

dist-sdist: $(AMALGAMATION)/sqlite-vs.c $(NOTICE) | $(DIST)
	@$(NEED) $(PYTHON_PACKAGES)
	$(call build_python,sdist,$< $(SQLITE_HEADERS),--sdist --outdir $(DIST))

dist-wheel: $(LIBRARY) $(NOTICE) | $(DIST)
	@$(NEED) $(PYTHON_PACKAGES)
	$(call build_python,wheel,$<,--wheel --outdir $(DIST))

$(WHEEL_PLATFORMS:%=dist-wheel-%): dist-wheel-%: cross-% $(NOTICE)
	@$(NEED) $(PYTHON_PACKAGES)
	$(call build_python,$*,$(call cross_library,$*),--wheel --outdir $(WHEELS) \
		-C=--build-option=--plat-name=$(TAG_$*))

# auditwheel tags this machine's wheel with the oldest glibc that it runs on.
dist-wheels: dist-wheel $(WHEEL_PLATFORMS:%=dist-wheel-%) | $(CONDA)/plugins
	PATH="$(abspath $(CONDA))/plugins/bin:$$PATH" auditwheel repair --wheel-dir $(WHEELS) \
		$(DIST)/sqlite_vs-$(VERSION)-*.whl 2> $(PYTHON_STAGE)/repair.log || \
		{ cat $(PYTHON_STAGE)/repair.log; exit 1; }
	@ls $(WHEELS)

.PHONY: dist-sdist dist-wheel dist-wheels $(WHEEL_PLATFORMS:%=dist-wheel-%)
