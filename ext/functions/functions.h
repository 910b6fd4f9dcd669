// The aggregate, window and scalar functions, by topic.
#ifndef OUTLIER_FUNCTIONS_FUNCTIONS_H
#define OUTLIER_FUNCTIONS_FUNCTIONS_H

#include "sql/registry.h"

INTERNAL void define_number_functions(Registry *registry);
INTERNAL void define_time_functions(Registry *registry);
INTERNAL void define_column_functions(Registry *registry);
INTERNAL void define_verdict_functions(Registry *registry);
INTERNAL void define_fit_json(Registry *registry);
INTERNAL void define_regression_aggregates(Registry *registry);
INTERNAL void define_regression_scalars(Registry *registry);
INTERNAL void define_model_aggregates(Registry *registry);
INTERNAL void define_sketch_aggregates(Registry *registry);
INTERNAL void define_sketch_fit(Registry *registry);
INTERNAL void define_plot_functions(Registry *registry);

#endif
