# `make dask`, which is part of `make hosts`: the Python package's module for many files, on local
# processes and on a Dask cluster. Included after hosts.mk.

.PHONY: dask

$(HOSTS)/dask: | $(AFTER_DEPS)
	rm -rf $@.env
	$(CONDA) $(abspath $@.env) distributed
	touch $@

dask: $(LIBRARY) $(HOSTS)/dask
	@$(TCLSH) tests/all.tcl hosts/dask.test
