# `make dask`, which is part of `make hosts`: the Python package's module for many files, on local
# processes and on a Dask cluster. Included after hosts.mk.

.PHONY: dask

# It waits for the other environments if they were asked for, so that no two share micromamba's cache.
$(HOSTS)/dask: | $(AFTER_DEPS) $(if $(filter hosts,$(MAKECMDGOALS)),$(HOSTS)/conda)
	rm -rf $@.env
	$(CONDA) $(abspath $@.env) distributed
	touch $@

dask: $(LIBRARY) $(HOSTS)/dask
	@$(TCLSH) tests/all.tcl hosts/dask.test

hosts: dask
