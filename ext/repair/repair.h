// The scalars that carry out plans.
#ifndef OUTLIER_REPAIR_REPAIR_H
#define OUTLIER_REPAIR_REPAIR_H

#include "sql/registry.h"

INTERNAL void define_apply_and_undo(Registry *registry);
INTERNAL void define_outlier_quarantine(Registry *registry);
INTERNAL void define_outlier_restore(Registry *registry);
INTERNAL void define_outlier_copy(Registry *registry);
INTERNAL void define_outlier_sql(Registry *registry);

#endif
