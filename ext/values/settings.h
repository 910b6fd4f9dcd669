// The parameters that aggregates and table functions take alike, read and checked.
#ifndef OUTLIER_VALUES_SETTINGS_H
#define OUTLIER_VALUES_SETTINGS_H

#include "stats/fit.h"
#include "values/cell.h"

// What a numeric parameter may be.
typedef struct {
  const char *name;
  double least, greatest;
  const char *range; // in words, after "must be"
  double fallback;   // for NULL
  bool whole, required;
} Parameter;

// `value` may be a null pointer, for an argument that was left out.
INTERNAL double read_parameter(Task *task, sqlite3_value *value, Parameter parameter);

// Fails unless a row's parameter is that of its group's first row.
INTERNAL void check_unchanged(Task *task, const char *name, double first, double now);

INTERNAL RuleSetting read_rule_setting(Task *task, const Rule *rule, sqlite3_value *k,
                                       sqlite3_value *low, sqlite3_value *high);

// For the predictors of a regression, and the columns of a multivariate method.
INTERNAL void check_model_columns(Task *task, int count);

// Sets of the named kinds of How, as bits.
enum {
  HOWS_FOR_MISSING = 1 << HOW_INLIER_MEAN | 1 << HOW_MEAN | 1 << HOW_MEDIAN | 1 << HOW_NULL,
  HOWS_FOR_OUTLIERS = HOWS_FOR_MISSING | 1 << HOW_CLIP | 1 << HOW_CAP,
  HOWS_ALONG_ORDER = 1 << HOW_PREVIOUS | 1 << HOW_LINEAR
};

INTERNAL How read_how(Task *task, sqlite3_value *value, const char *name, int allowed);

#endif
