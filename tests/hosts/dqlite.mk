# `make dqlite`, which is part of `make hosts`: the extension on three dqlite nodes.

.PHONY: dqlite

$(BUILD)/dqlite_preload.so: tests/hosts/dqlite_preload.c $(LIBRARY)
	$(CC) $(PROJECT_FLAGS) $(CFLAGS) -shared -fPIC -o $@ $< $(abspath $(LIBRARY)) -lsqlite3

dqlite: $(BUILD)/dqlite_preload.so
	@DQLITE_PRELOAD=$(abspath $<) $(TCLSH) tests/all.tcl hosts/dqlite.test
