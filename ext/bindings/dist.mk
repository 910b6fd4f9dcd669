# `make dist`: a library and a wheel for each platform, and one npm package for them all. None
# needs a compiler to install. It runs on Linux x86-64, and fetches its tools into build/dist.

.PHONY: dist

PLATFORMS := linux-x64 linux-x64-musl linux-arm64 windows-x64 macos-x64 macos-arm64

#                 zig's target           file          the wheel's tag
linux-x64      := x86_64-linux-gnu.2.17  outlier.so    manylinux_2_17_x86_64
linux-x64-musl := x86_64-linux-musl      outlier.so    musllinux_1_2_x86_64
linux-arm64    := aarch64-linux-gnu.2.17 outlier.so    manylinux_2_17_aarch64
windows-x64    := x86_64-windows-gnu     outlier.dll   win_amd64
macos-x64      := x86_64-macos.11.0      outlier.dylib macosx_11_0_x86_64
macos-arm64    := aarch64-macos.11.0     outlier.dylib macosx_11_0_arm64

zig_target = $(word 1,$($(1)))
dist_library = dist/$(1)/$(word 2,$($(1)))
wheel_tag = $(word 3,$($(1)))
dist_wheel = dist/sqlite_outlier-$(VERSION)-py3-none-$(call wheel_tag,$(1)).whl

# The VECTORIZED functions pick a version by asking libgcc about the processor, which zig's own
# runtime cannot tell them. The other platforms have one version of each function.
CPPFLAGS_linux-x64 := -DOUTLIER_HAS_CPU_MODEL
LDLIBS_linux-x64 = $(shell $(CC) -print-libgcc-file-name)

DIST_CFLAGS ?= -O3
DIST_TOOLS := build/dist/tools
CONDA := micromamba create --yes --quiet --override-channels --channel conda-forge --prefix
ZIG := ZIG_GLOBAL_CACHE_DIR=$(abspath build/dist/cache) $(abspath $(DIST_TOOLS))/bin/zig

$(DIST_TOOLS)/bin/zig: | $(AFTER_DEPS)
	$(CONDA) $(abspath $(DIST_TOOLS)) zig=0.15 sqlite python-build setuptools wheel

PYTHON_FILES := pyproject.toml README.md LICENSE \
  $(wildcard ext/bindings/python/*.py $(addprefix ext/bindings/python/*/,*.py py.typed))
NODE_FILES := package.json README.md LICENSE $(wildcard ext/bindings/node/*)

# Fills an empty folder for a packaging tool to work in, with files that keep their paths.
stage = rm -rf $(1) && mkdir -p $(1) && cp --parents $(2) $(1)

define platform_rules
.PHONY: dist-$(1)
dist: dist-$(1)
dist-$(1): $(call dist_wheel,$(1))

# The Makefile's own rules and flags, with the amalgamation as the only source.
$(call dist_library,$(1)): $(AMALGAMATION)/outlier.c Makefile ext/bindings/dist.mk | $(DIST_TOOLS)/bin/zig
	@rm -rf build/dist/$(1)
	@$$(MAKE) --no-print-directory CC='$(ZIG) cc -target $(call zig_target,$(1))' \
	  TARGET=$(call zig_target,$(1)) COMPILED=$$< BUILD=build/dist/$(1) LIBRARY=build/dist/$(1)/$$(@F) \
	  CPPFLAGS='-DOUTLIER_LOADABLE -idirafter $(DIST_TOOLS)/include $(CPPFLAGS_$(1))' \
	  CFLAGS='$(DIST_CFLAGS) -g0' LDFLAGS=-s LDLIBS='$$(LDLIBS_$(1))'
	install -D build/dist/$(1)/$$(@F) $$@

$(call dist_wheel,$(1)): $(call dist_library,$(1)) $(PYTHON_FILES)
	@$$(call stage,build/dist/$(1)/python,$(PYTHON_FILES))
	OUTLIER_PREBUILT=$$(abspath $$<) $(DIST_TOOLS)/bin/pyproject-build --quiet --wheel --no-isolation --outdir dist \
	  --config-setting=--build-option=--plat-name=$(call wheel_tag,$(1)) build/dist/$(1)/python
endef

$(foreach platform,$(PLATFORMS),$(eval $(call platform_rules,$(platform))))

# With no install script, which npm 12 would not run.
DIST_NPM := dist/sqlite-outlier-$(VERSION).tgz
dist: $(DIST_NPM)
$(DIST_NPM): $(foreach platform,$(PLATFORMS),$(call dist_library,$(platform))) $(NODE_FILES)
	@$(call stage,build/dist/npm,$(NODE_FILES))
	cp -r $(PLATFORMS:%=dist/%) build/dist/npm
	cd build/dist/npm && npm pkg delete scripts files && npm pack --silent --pack-destination $(abspath dist)
