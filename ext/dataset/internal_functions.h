// The SQL functions that only a dataset's own statements call.
#ifndef OUTLIER_DATASET_INTERNAL_FUNCTIONS_H
#define OUTLIER_DATASET_INTERNAL_FUNCTIONS_H

#include "sql/registry.h"

INTERNAL void define_row_reader(Registry *registry);
INTERNAL void define_group_reader(Registry *registry);

#endif
