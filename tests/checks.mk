# The tests, linters and benchmark; included by the Makefile at the root.

.PHONY: test sanitize lint format bench

# TESTS narrows a run to some files, as in `make test TESTS=cells.test`.
RUN_TESTS = OUTLIER_LIBRARY=$(abspath $(LIBRARY)) $(TCLSH) tests/all.tcl $(TESTS)

test: $(LIBRARY)
	@$(RUN_TESTS)

SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

sanitize: | $(AFTER_DEPS)
	@$(MAKE) --no-print-directory test BUILD=build/sanitize LIBRARY=build/sanitize/outlier.so \
	  CFLAGS='-O1 -g -Werror $(SANITIZERS)' \
	  TCLSH='LD_PRELOAD=$(shell $(CC) -print-file-name=libasan.so) $(TCLSH)'

C_FILES := $(SOURCES) $(wildcard tests/*/*.c)
ALL_C_FILES := $(C_FILES) $(HEADERS) $(wildcard tests/*/*.h)

lint: | $(AFTER_DEPS)
	clang-format --dry-run --Werror $(ALL_C_FILES)
	@$(MAKE) --no-print-directory BUILD=build/lint LIBRARY=build/lint/outlier.so CFLAGS='-O3 -Werror'
	@echo clang-tidy
	@printf '%s\n' $(C_FILES) | xargs -P 2 -I {} clang-tidy --quiet {} -- $(PROJECT_FLAGS)
	shellcheck .ci/run .ci/deps
	flake8 --max-line-length 100 tests ext
	mypy --strict --cache-dir build/mypy tests/bench
	Rscript -e 'found <- lintr::lint_dir("tests"); print(found); quit(status = length(found) > 0)'

format:
	clang-format -i $(ALL_C_FILES)

# BENCH passes options, as in `make bench BENCH='--rows 10000000 --no-peers table'`.
bench: $(LIBRARY)
	@$(PYTHON) tests/bench/ratios.py $(BENCH)
