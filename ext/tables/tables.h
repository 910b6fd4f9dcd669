// The table functions.
#ifndef OUTLIER_TABLES_TABLES_H
#define OUTLIER_TABLES_TABLES_H

#include "sql/registry.h"

INTERNAL void define_outlier_check(Registry *registry);
INTERNAL void define_outlier_profile(Registry *registry);
INTERNAL void define_outlier_columns(Registry *registry);
INTERNAL void define_outlier_summary(Registry *registry);
INTERNAL void define_outlier_cells(Registry *registry);
INTERNAL void define_outlier_gaps(Registry *registry);
INTERNAL void define_ols_influence(Registry *registry);
INTERNAL void define_ols_coefficients(Registry *registry);
INTERNAL void define_robust_coefficients(Registry *registry);
INTERNAL void define_robust_residuals(Registry *registry);
INTERNAL void define_outlier_scores(Registry *registry);
INTERNAL void define_outlier_series(Registry *registry);
INTERNAL void define_outlier_events(Registry *registry);

#endif
