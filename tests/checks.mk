# The tests, linters and benchmark; included by the Makefile at the root.

.PHONY: test kernels faults threads sanitize limits fuzz coverage lint format accuracy bench

export OUTLIER_LIBRARY = $(abspath $(LIBRARY))

# Runs make again on a library of its own: $(call variant,NAME,CFLAGS) TARGETS.
variant = $(MAKE) --no-print-directory BUILD=build/$(1) LIBRARY=build/$(1)/outlier.so CFLAGS='$(2)'

# TESTS narrows a run to some files, as in `make test TESTS=tables/cells.test`.
test: $(LIBRARY) $(if $(TESTS),,kernels)
	@$(TCLSH) tests/all.tcl $(TESTS)

KERNEL_TESTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/kernels/*.c))
-include $(KERNEL_TESTS:.o=.d)

$(BUILD)/kernels: $(KERNEL_TESTS) $(OBJECTS)
	@$(CC) $(CFLAGS) -o $@ $^ -lsqlite3 -lm -pthread

$(BUILD)/faults $(BUILD)/threads: $(BUILD)/%: tests/stress/%.c $(wildcard tests/stress/workload.*) $(LIBRARY)
	$(CC) $(PROJECT_FLAGS) $(CFLAGS) -o $@ $< tests/stress/workload.c -lsqlite3 -pthread

kernels faults threads: %: $(BUILD)/%
	@$<

SANITIZERS := -O1 -g -DOUTLIER_DEBUG -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

sanitize: | $(AFTER_DEPS)
	@+$(call variant,tsan,-O1 -g -fsanitize=thread) threads
	@+$(call variant,asan,$(SANITIZERS)) faults
	@+$(call variant,asan,$(SANITIZERS)) test \
	  TCLSH='LD_PRELOAD=$(shell $(CC) -print-file-name=libasan.so) $(TCLSH)'

# The tests, and those too large for every run, in 4 GB of address space and five minutes each.
limits: $(LIBRARY)
	@ulimit -v 4000000 && timeout 300 $(TCLSH) tests/all.tcl && \
	  timeout 300 $(TCLSH) tests/all.tcl large/limits.test

include tests/hosts/hosts.mk tests/hosts/dqlite.mk ext/bindings/wasm/wasm.mk

FUZZERS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS ?= 5
FUZZ_FLAGS := $(PROJECT_FLAGS) -DSQLITE_CORE $(SANITIZERS) -fsanitize=fuzzer

build/fuzz/%.o: %.c $(HEADERS) tests/fuzz/fuzz.h | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@clang $(FUZZ_FLAGS) -c -o $@ $<

$(FUZZERS:%=build/fuzz/%): build/fuzz/%: build/fuzz/tests/fuzz/%.o $(SOURCES:%.c=build/fuzz/%.o)
	@clang $(FUZZ_FLAGS) -o $@ $^ -lsqlite3 -lm

fuzz: $(FUZZERS:%=fuzz-%)

fuzz-%: build/fuzz/%
	@$< -seed=1 -max_total_time=$(FUZZ_SECONDS) -max_len=1000 -len_control=5 -dict=tests/fuzz/words.dict \
	  -artifact_prefix=$<- 2> $<.log || { tail -n 40 $<.log; exit 1; }
	@echo "fuzz $*: $$(tail -n 1 $<.log)"

coverage: | $(AFTER_DEPS)
	@rm -rf build/coverage
	@+$(call variant,coverage,-O0 --coverage -DOUTLIER_BASELINE_CPU) test faults
	@gcovr --filter ext/ --print-summary --fail-under-line 95 --fail-under-branch 90 \
	  --output build/coverage/files.txt build/coverage

C_FILES := $(SOURCES) $(wildcard ext/bindings/*/*.c tests/*/*.c)
ALL_C_FILES := $(C_FILES) $(HEADERS) $(wildcard tests/*/*.h)

lint: $(NODE_MODULES)
	@echo clang-format
	@clang-format --dry-run --Werror $(ALL_C_FILES)
	@+$(call variant,lint,-O3 -Werror) build/lint/kernels build/lint/faults build/lint/threads
	@echo clang-tidy
	@printf '%s\n' $(C_FILES) | xargs -P 2 -I {} clang-tidy --quiet {} -- $(PROJECT_FLAGS) \
	  -fno-caret-diagnostics
	shellcheck .ci/run .ci/deps
	flake8 --max-line-length 100 tests ext
	mypy --strict --cache-dir build/mypy --ignore-missing-imports ext/bindings/python tests/bench
	$(NODE_MODULES)/.bin/eslint --config $(HOSTS)/node/eslint.config.js ext tests
	$(NODE_MODULES)/.bin/tsc --noEmit --strict --checkJs --module node16 \
	  --typeRoots $(NODE_MODULES)/@types ext/bindings/node/index.js
	$(NODE_MODULES)/.bin/tsc --noEmit --strict --checkJs --module node16 --allowUmdGlobalAccess \
	  --typeRoots $(NODE_MODULES)/@types ext/bindings/wasm/*.mjs
	gawk --lint=fatal -f ext/amalgamate.awk ext/outlier.c > /dev/null
	Rscript -e 'found <- lintr::lint_dir("tests"); print(found); quit(status = length(found) > 0)'

format:
	@clang-format -i $(ALL_C_FILES)

# Some builds of Python, such as pyenv's, cannot load extensions. Debian's can.
BENCH_PYTHON = $(shell $(PYTHON) -c 'import sqlite3; sqlite3.Connection.load_extension' 2> /dev/null \
  && echo $(PYTHON) || echo /usr/bin/python3)

# ACCURACY narrows a run or adds the other tools, as in `make accuracy ACCURACY='gaps --peers'`.
accuracy: $(LIBRARY) $(patsubst %,build/accuracy/%.db,tables labelled series)
	@$(BENCH_PYTHON) tests/bench/accuracy.py $(ACCURACY)

build/accuracy/%.db: tests/bench/%.R | $(AFTER_DEPS)
	@mkdir -p $(@D) && rm -f $@
	Rscript $< $@

# BENCH passes options to one part, as in `make bench-ratios BENCH='--rows 10000000 --no-peers'`.
# The parts run one after another, so that none disturbs another's timings.
BENCH_PARTS := ratios growth methods imputation series regression sketches profiles interrupts
bench: $(LIBRARY)
	@for part in $(BENCH_PARTS); do $(BENCH_PYTHON) tests/bench/$$part.py || exit; done

bench-%: $(LIBRARY)
	@$(BENCH_PYTHON) tests/bench/$*.py $(BENCH)

bench-interfaces: $(BUILD)/bench-host $(NODE_MODULES)

$(BUILD)/bench-host: tests/bench/host.c $(BUILD)/liboutlier.a
	$(CC) $(PROJECT_FLAGS) $(CFLAGS) -o $@ $^ -lsqlite3 -lm

# The picture in the manual.
docs/report.png: $(LIBRARY)
	$(SQLITE3) :memory: '.load ./outlier' '.import --csv sql/data/orders.csv orders' \
	  "SELECT outlier_report('orders')" > build/report.html
	chromium --headless $(CHROMIUM_FLAGS) --hide-scrollbars --window-size=860,590 --screenshot=$@ build/report.html
