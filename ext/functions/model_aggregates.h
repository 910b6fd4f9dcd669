// knn_fit() and its kin.
#ifndef OUTLIER_FUNCTIONS_MODEL_AGGREGATES_H
#define OUTLIER_FUNCTIONS_MODEL_AGGREGATES_H

#include "sql/registry.h"

INTERNAL void define_model_aggregates(Registry *registry);

#endif
