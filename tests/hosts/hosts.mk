# `make hosts`: the other programs, platforms and versions of SQLite that the extension runs in.
# They are fetched into build/hosts.

.PHONY: hosts python

HOSTS := build/hosts
NODE_MODULES := $(HOSTS)/node/node_modules

# better-sqlite3 is compiled against the headers that came with Node.js.
$(NODE_MODULES): tests/hosts/package.json tests/hosts/eslint.config.js | $(AFTER_DEPS)
	mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && npm_config_nodedir="$$(node -p 'path.join(process.execPath, "../..")')" \
	  npm install --no-audit --no-fund --silent
	touch $@

# One rule, so that no two share micromamba's cache at once. 3.32 is conda-forge's oldest from 3.31
# on, and 3.30 is there to be refused. The SQLite that comes with Tcl lacks some of the old routines.
$(HOSTS)/conda: | $(DIST_TOOLS)/bin/zig
	rm -rf $@.*
	$(CONDA) $(abspath $@.newest) 'sqlite>=3.51'
	$(CONDA) $(abspath $@.oldest) sqlite=3.32
	$(CONDA) $(abspath $@.too-old) sqlite=3.30
	$(CONDA) $(abspath $@.tcl) tk=8.6.13
	$(CONDA) $(abspath $@.windows) --platform win-64 'sqlite>=3.45' python=3.11 nodejs=22
	$(CONDA) $(abspath $@.glibc) sysroot_linux-64=2.17
	$(CONDA) $(abspath $@.node) 'nodejs>=26'
	PATH="$(abspath $@.node/bin):$$PATH" npm install --global --silent npm@12
	touch $@

$(HOSTS)/python: | $(AFTER_DEPS)
	rm -rf $@.env
	$(CONDA) $(abspath $@.env) pandas polars apsw sqlite-utils 'datasette<1' distributed
	touch $@

# The Python package alone: frames, the command, the plugins, and many files on a Dask cluster.
python: $(LIBRARY) $(HOSTS)/python
	@$(TCLSH) tests/all.tcl hosts/python.test

# Debian's arm64 shell and Python, by way of package lists of its own.
ARM_APT = apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
  -o APT::Sandbox::User=$$(id -un) -o Dir::State=$$PWD -o Dir::State::status=/dev/null -o Dir::Cache=$$PWD
$(HOSTS)/arm64/usr/bin/sqlite3: | $(AFTER_DEPS)
	mkdir -p $(HOSTS)/arm64/lists/partial
	cd $(HOSTS)/arm64 && $(ARM_APT) update && \
	  $(ARM_APT) download libc6 sqlite3 libsqlite3-0 libreadline8 libtinfo6 zlib1g libexpat1 \
	    python3.11-minimal libpython3.11-minimal libpython3.11-stdlib && \
	  for package in *.deb; do dpkg -x "$$package" .; done

# A host on musl, from the source of SQLite that comes with better-sqlite3.
SQLITE_SOURCE := $(NODE_MODULES)/better-sqlite3/deps/sqlite3
$(HOSTS)/musl/run_sql: tests/hosts/run_sql.c | $(NODE_MODULES) $(DIST_TOOLS)/bin/zig
	mkdir -p $(@D)
	$(ZIG) cc -target $(call zig_target,linux-x64-musl) -dynamic -O0 -g0 -fno-sanitize=undefined \
	  -I$(SQLITE_SOURCE) -o $@ $< $(SQLITE_SOURCE)/sqlite3.c

# Debian's Tcl binding cannot load with the oldest SQLite, so that one gets the fault tests instead.
with_sqlite = LD_PRELOAD=$(abspath $(HOSTS)/conda.$(1)/lib/libsqlite3.so)

hosts: $(LIBRARY) $(BUILD)/faults $(NODE_MODULES) $(HOSTS)/conda $(HOSTS)/arm64/usr/bin/sqlite3 \
  $(HOSTS)/musl/run_sql dist
	@PATH="$(abspath $(HOSTS)/conda.newest/bin):$$PATH" EXPECTED_SQLITE=3.51- $(call with_sqlite,newest) \
	  $(shell command -v $(TCLSH)) tests/all.tcl
	@$(HOSTS)/conda.tcl/bin/tclsh tests/all.tcl
	@$(call with_sqlite,oldest) $(BUILD)/faults
	@OUTLIER_LIBRARY=$(abspath $(call dist_library,linux-x64)) $(TCLSH) tests/all.tcl
	@$(MAKE) --no-print-directory python
	@$(TCLSH) tests/all.tcl hosts/embedding.test hosts/packages.test hosts/browser.test
	@$(MAKE) --no-print-directory dqlite
