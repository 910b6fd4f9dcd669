# `make` leaves the loadable extension at the root. docs/development.md lists the other targets.

CFLAGS ?= -O3
PYTHON ?= python3
TCLSH ?= tclsh
SQLITE3 ?= sqlite3
BUILD ?= build/default
PREFIX ?= /usr/local

TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
ifneq ($(findstring mingw,$(TARGET))$(findstring windows,$(TARGET)),)
SUFFIX := dll
LIBRARY_FLAGS := -shared -static-libgcc
EXPORT := __declspec(dllexport)
else ifneq ($(findstring darwin,$(TARGET))$(findstring macos,$(TARGET)),)
SUFFIX := dylib
LIBRARY_FLAGS := -dynamiclib -Wl,-install_name,@rpath/outlier.dylib
else
SUFFIX := so
# SQLite unloads a library whose start-up fails, but keeps the functions that it had added.
LIBRARY_FLAGS := -shared -Wl,-z,nodelete
CODE_FLAGS := -fno-plt
endif
LIBRARY ?= outlier.$(SUFFIX)
EXPORT ?= __attribute__((visibility("default")))

# Fused multiply-adds would change results from one processor to the next.
PROJECT_FLAGS := -std=c11 -Iext -Wall -Wextra -ffp-contract=off -fno-math-errno
LOADABLE_FLAGS := -fPIC -fvisibility=hidden $(CODE_FLAGS) '-DOUTLIER_API=$(EXPORT)'

SOURCES := $(sort $(wildcard ext/*.c ext/*/*.c ext/stats/*/*.c))
HEADERS := $(sort $(wildcard ext/*.h ext/*/*.h ext/stats/*/*.h))
AMALGAMATION := build/amalgamation
# `make dist` compiles the amalgamation instead.
COMPILED := $(SOURCES)
OBJECTS := $(COMPILED:%.c=$(BUILD)/%.o)
VERSION := $(shell sed -n 's/.*OUTLIER_VERSION "\(.*\)"/\1/p' ext/outlier.h)

.PHONY: all deps demo amalgamation install clean
.DELETE_ON_ERROR:

all: $(LIBRARY)

$(LIBRARY): $(OBJECTS)
	@echo "$(CC) -o $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $(LIBRARY_FLAGS) -o $@ $(OBJECTS) $(LDLIBS) -lm

# Everything waits for `deps` if it was asked for, even under -j.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

# A sqlite3ext.h that defines SQLITE_OMIT_LOAD_EXTENSION, as Apple's is reported to, would send our
# calls to the system's SQLite and not to the one that loaded us. So we compile with a copy that
# lacks the definition.
EXTENSION_HEADER := $(BUILD)/include/sqlite3ext.h
$(EXTENSION_HEADER): | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo '#include <sqlite3ext.h>' > $(@D)/locate.c
	@$(CC) $(CPPFLAGS) -E -MD -MP -MT $@ -MF $@.d -o $(@D)/locate.i $(@D)/locate.c
	@header=$$(sed -n 's/^#.*"\(.*sqlite3ext\.h\)".*/\1/p' $(@D)/locate.i | head -n 1) && \
	  sed '/define[[:space:]]*SQLITE_OMIT_LOAD_EXTENSION/d' "$$header" > $@

$(BUILD)/%.o: %.c Makefile | $(EXTENSION_HEADER)
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(CC) $(PROJECT_FLAGS) $(LOADABLE_FLAGS) -I$(BUILD)/include $(CPPFLAGS) $(CFLAGS) \
	  -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d) $(EXTENSION_HEADER).d

deps:
	@.ci/deps $(filter-out deps,$(MAKECMDGOALS))

demo: $(LIBRARY)
	@$(SQLITE3) -bail :memory: < sql/demo.sql

amalgamation: $(AMALGAMATION)/outlier.c $(AMALGAMATION)/outlier.h
	@echo "The amalgamation is $^"

$(AMALGAMATION)/outlier.h: ext/outlier.h
	@mkdir -p $(@D)
	cp $< $@

$(AMALGAMATION)/outlier.c: ext/amalgamate.awk $(SOURCES) $(HEADERS) $(AMALGAMATION)/outlier.h
	@awk -f $< $(SOURCES) > $@

# From the amalgamation, in which the entry point is the only global symbol.
$(BUILD)/liboutlier.a: $(AMALGAMATION)/outlier.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) -fPIC $(CPPFLAGS) $(CFLAGS) -c -o $(@D)/amalgamation.o $<
	$(AR) rcs $@ $(@D)/amalgamation.o

INSTALLED = $(DESTDIR)$(PREFIX)

install: $(LIBRARY) $(BUILD)/liboutlier.a
	install -d "$(INSTALLED)/lib/pkgconfig" "$(INSTALLED)/include"
	install -m 755 $(LIBRARY) "$(INSTALLED)/lib"
	install -m 644 $(BUILD)/liboutlier.a "$(INSTALLED)/lib"
	install -m 644 ext/outlier.h "$(INSTALLED)/include"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@VERSION@|$(VERSION)|' ext/outlier.pc.in \
	  > "$(INSTALLED)/lib/pkgconfig/outlier.pc"

clean:
	rm -rf build dist outlier.so outlier.dylib outlier.dll

# The packages that install from source leave these out.
-include ext/bindings/dist.mk tests/checks.mk
