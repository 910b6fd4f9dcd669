# `make` leaves the loadable extension at the root. docs/development.md lists the other targets.

CFLAGS ?= -O3
PYTHON ?= python3
TCLSH ?= tclsh
SQLITE3 ?= sqlite3
BUILD ?= build/default

ifeq ($(shell uname -s),Darwin)
SUFFIX ?= dylib
LIBRARY_FLAGS ?= -dynamiclib
else
SUFFIX ?= so
# SQLite unloads a library whose start-up fails, but keeps the functions that it had added.
LIBRARY_FLAGS ?= -shared -Wl,-z,nodelete
CODE_FLAGS ?= -fno-plt
endif
LIBRARY ?= outlier.$(SUFFIX)
EXPORT ?= __attribute__((visibility("default")))

# Fused multiply-adds would change results from one processor to the next.
PROJECT_FLAGS := -std=c11 -Iext -Wall -Wextra -ffp-contract=off -fno-math-errno
LOADABLE_FLAGS := -fPIC -fvisibility=hidden $(CODE_FLAGS) '-DOUTLIER_API=$(EXPORT)'

SOURCES := $(sort $(wildcard ext/*.c ext/*/*.c ext/*/*/*.c))
HEADERS := $(sort $(wildcard ext/*.h ext/*/*.h ext/*/*/*.h))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

.PHONY: all deps demo clean
.DELETE_ON_ERROR:

all: $(LIBRARY)

$(LIBRARY): $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $(LIBRARY_FLAGS) -o $@ $(OBJECTS) -lm

# Everything waits for `deps` if it was asked for, even under -j.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

$(BUILD)/%.o: %.c Makefile | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(CC) $(PROJECT_FLAGS) $(LOADABLE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)

deps:
	@.ci/deps $(filter-out deps,$(MAKECMDGOALS))

demo: $(LIBRARY)
	@$(SQLITE3) -bail :memory: < sql/demo.sql

clean:
	rm -rf build outlier.so outlier.dylib outlier.dll

include tests/checks.mk
