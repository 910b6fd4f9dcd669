// The table functions, and the scalars that read or write a whole table.
#ifndef OUTLIER_TABLES_TABLES_H
#define OUTLIER_TABLES_TABLES_H

#include "sql/registry.h"

INTERNAL void define_row_reader(Registry *registry);
INTERNAL void define_group_reader(Registry *registry);
INTERNAL void define_outlier_summary(Registry *registry);
INTERNAL void define_outlier_cells(Registry *registry);
INTERNAL void define_ols_influence(Registry *registry);
INTERNAL void define_outlier_scores(Registry *registry);
INTERNAL void define_apply_and_undo(Registry *registry);
INTERNAL void define_outlier_quarantine(Registry *registry);
INTERNAL void define_outlier_report(Registry *registry);

#endif
