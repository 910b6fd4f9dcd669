// The result of ols_coefficients and robust_coefficients: a row for each group and term.
#ifndef OUTLIER_TABLES_COEFFICIENT_TABLE_H
#define OUTLIER_TABLES_COEFFICIENT_TABLE_H

#include "tables/regression_result.h"

// NaN stands for undefined.
typedef struct {
  int32_t group;
  TermName name;
  double estimate, std_error, estimate_without;
  // Of the group's fit.
  int32_t n, degrees;
  double r2, sigma;
} CoefficientRow;

typedef struct {
  RegressionResult regression;
  CoefficientRow *rows;
  int64_t capacity;
  // The last interval's multiple of the standard error, which is slow to find.
  int32_t interval_degrees;
  double interval_t;
} CoefficientTable;

// Reads the source, and leaves the table without rows.
INTERNAL bool coefficient_table_read(Task *task, DatasetRequest request, CoefficientTable *table);
INTERNAL void release_coefficient_table(TableResult *result);

// Adds a row for each of a group's terms, with every figure but n undefined. Returns the first, or
// NULL on failure.
INTERNAL CoefficientRow *coefficient_table_add(CoefficientTable *table, const RegressionData *data,
                                               int32_t group);

// The variant of get_term_figure() is the offset of a double in CoefficientRow, and that of
// get_term_bound() is -1 or 1.
INTERNAL ColumnGetter get_term_group, get_term_name, get_term_figure, get_term_t, get_term_p,
    get_term_bound, get_term_n;

// clang-format off
#define TERM_FIGURE(member) {#member, get_term_figure, .variant = offsetof(CoefficientRow, member)}
#define COEFFICIENT_COLUMNS                        \
  {"grp", get_term_group, .is_join_key = true},    \
  {"term", get_term_name, .is_join_key = true},    \
  TERM_FIGURE(estimate),                           \
  TERM_FIGURE(std_error),                          \
  {"t_value", .get = get_term_t},                  \
  {"p_value", .get = get_term_p},                  \
  {"ci_low", get_term_bound, .variant = -1},       \
  {"ci_high", get_term_bound, .variant = 1}
// clang-format on

#endif
