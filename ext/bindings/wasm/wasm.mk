# `make wasm`: SQLite's own WASM build and JavaScript API with the extension linked in, as an npm
# package, and the example page. It fetches SQLite's source and its tools into build/wasm.

.PHONY: wasm

WASM := build/wasm
WASM_FILES := ext/bindings/wasm
WASM_SQLITE := $(WASM)/sqlite
WASM_NPM := dist/sqlite-outlier-wasm-$(VERSION).tgz
WITH_EMSCRIPTEN := PATH="$(abspath $(WASM)/tools/bin):$$PATH"

# SQLite's build is particular about Emscripten. This version is of an age with Debian 13's SQLite.
$(WASM)/tools/bin/emcc: | $(AFTER_DEPS)
	$(CONDA) $(abspath $(WASM)/tools) emscripten=3.1.58

# From this machine's mirror of Debian, by way of package lists of its own.
SOURCE_APT = apt-get -qq -o APT::Sandbox::User=$$(id -un) -o Dir::State=$$PWD -o Dir::Cache=$$PWD \
  -o Dir::State::status=/dev/null -o Dir::Etc::SourceList=$$PWD/sources.list -o Dir::Etc::SourceParts=/dev/null
$(WASM_SQLITE)/sqlite3.h: | $(AFTER_DEPS)
	rm -rf $(WASM)/source $(WASM_SQLITE) && mkdir -p $(WASM)/source/lists/partial
	apt-get indextargets --format 'deb-src $$(REPO_URI) trixie main' 'Label: Debian' | head -n 1 \
	  > $(WASM)/source/sources.list
	cd $(WASM)/source && $(SOURCE_APT) update && $(SOURCE_APT) source sqlite3
	mv $(WASM)/source/sqlite3-*/ $(WASM_SQLITE)
	cd $(WASM_SQLITE) && ./configure --quiet && MAKEFLAGS= make --silent sqlite3.c

# Apart from SQLite, whose flags are not ours.
WASM_OBJECTS := $(WASM)/outlier.o $(WASM)/auto_extension.o
$(WASM)/outlier.o: $(AMALGAMATION)/outlier.c
$(WASM)/auto_extension.o: $(WASM_FILES)/auto_extension.c
$(WASM_OBJECTS): | $(WASM)/tools/bin/emcc $(WASM_SQLITE)/sqlite3.h
	$(WITH_EMSCRIPTEN) emcc $(PROJECT_FLAGS) -O3 -fPIC -DSQLITE_OMIT_UTF16 -I$(WASM_SQLITE) \
	  -c -o $@ $(filter %.c,$^)

# The module for bundlers also runs without one, but its rule keeps no .wasm file; the plain one's does.
# SQLite compiles with -g3, whose debugging data this Binaryen cannot read.
WASM_BUILT := $(addprefix $(WASM_SQLITE)/ext/wasm/jswasm/,\
  sqlite3-bundler-friendly.mjs sqlite3.wasm sqlite3-opfs-async-proxy.js)
$(WASM_BUILT) &: $(WASM_OBJECTS)
	cd $(WASM_SQLITE)/ext/wasm && $(WITH_EMSCRIPTEN) MAKEFLAGS= make --silent emcc_opt='-O2 -Wl,--strip-debug' \
	  sqlite3_wasm_extra_init.c='$(abspath $^)' --assume-old=jswasm/sqlite3.js \
	  jswasm/sqlite3-bundler-friendly.mjs jswasm/sqlite3-opfs-async-proxy.js
	touch $(WASM_BUILT)

$(WASM_NPM): $(WASM_BUILT) $(addprefix $(WASM_FILES)/,package.json sqlite3-bundler-friendly.d.mts) LICENSE
	rm -rf $(WASM)/npm && mkdir -p $(WASM)/npm dist && cp $^ $(WASM)/npm
	cd $(WASM)/npm && npm pkg set version=$(VERSION) && npm pack --silent --pack-destination $(abspath dist)

dist/wasm-example: $(WASM_BUILT) $(addprefix $(WASM_FILES)/,index.html page.mjs worker.mjs) | $(NODE_MODULES)
	rm -rf $@ && mkdir -p $@ && cp $^ $(NODE_MODULES)/papaparse/papaparse.min.js $@

wasm: $(WASM_NPM) dist/wasm-example $(LIBRARY)
	@$(TCLSH) tests/all.tcl hosts/wasm.test
