// A column made ready for modelling. Numbers lose their gross errors and are standardised, and the
// levels of a category are numbered from the commonest.
#ifndef OUTLIER_STATS_IMPUTE_VARIABLE_H
#define OUTLIER_STATS_IMPUTE_VARIABLE_H

#include "stats/impute/impute.h"
#include "stats/impute/levels.h"
#include "stats/order/sample.h"

// Sums of columns are linear in the values, and products and powers in their logarithms, so each
// number is kept on both scales. A column with negative values has the plain scale twice.
typedef enum { SCALE_PLAIN, SCALE_LOG, SCALE_COUNT } VariableScale;

// z = (x * unit - mean) / sd. The unit is a power of two that keeps the arithmetic in range.
typedef struct {
  double unit, mean, sd;
} Standardizer;

typedef struct {
  ImputeColumn source;
  bool varies;    // if not, it has no arrays below
  double typical; // the median, or the commonest level; NaN if there are no values

  // A number. `standard` is by position, and NaN where a cell is missing, gross or hidden.
  float *standard[SCALE_COUNT];
  Standardizer standardizer[SCALE_COUNT];
  double least, greatest; // of the values that are not gross errors
  int32_t count;          // of those values
  bool has_log;
  double log_offset; // added to a value, in units, before its logarithm is taken

  // A category. `level_at` is by position, and below 0 where a cell is missing or hidden.
  Levels levels;
  int32_t *level_at;
} Variable;

// The variables of one table.
typedef struct {
  Variable *variables;
  int count;
  GroupRows rows;
  uint64_t seed;
  int32_t *shuffled; // all the positions in random order; every sample is taken from its front
} Variables;

INTERNAL void variables_begin(Variables *table, Task *task, const ImputeTable *source);
INTERNAL void variables_end(Variables *table);

// These two take a variable that varies.
static inline bool variable_has(const Variable *variable, int32_t position) {
  if (variable->source.is_category) return variable->level_at[position] >= 0;
  return !isnan(variable->standard[SCALE_PLAIN][position]);
}
INTERNAL void variable_hide(Variable *variable, int32_t position);

// Between a number within the variable's range and its standard score on a scale.
INTERNAL double variable_standardize(const Variable *variable, VariableScale scale, double x);
INTERNAL double variable_restore(const Variable *variable, VariableScale scale, double z);

// False for a gross error, and for NaN.
static inline bool variable_in_range(const Variable *variable, double x) {
  return x >= variable->least && x <= variable->greatest;
}

// Sets a cell to the number x, or hides it if x is out of range.
INTERNAL void variable_show(Variable *variable, int32_t position, double x);

#endif
