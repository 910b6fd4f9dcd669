// Columns as the models see them. Numbers lose their gross errors and are standardised, and the
// levels of a category are numbered from the commonest.
#ifndef OUTLIER_STATS_IMPUTE_VARIABLE_H
#define OUTLIER_STATS_IMPUTE_VARIABLE_H

#include "stats/data_table.h"
#include "stats/levels.h"
#include "stats/order/sample.h"

// Sums of columns are linear in the values, and products and powers in their logarithms, so each
// number is kept on both scales. The logarithm is asinh(x / knee), which also serves at zero and
// below it.
typedef enum { SCALE_PLAIN, SCALE_LOG, SCALE_COUNT } VariableScale;

typedef struct {
  DataColumn source;
  int32_t count;  // of the values that are not gross errors
  bool varies;    // among those
  double typical; // their median, or the commonest level; NaN if there are none
  Levels levels;  // of a category

  double least, greatest;
  double unit; // a power of two that keeps the arithmetic in range
  double knee; // in that unit
  MeanSd moments[SCALE_COUNT];
} Variable;

// Between a number and its standard score on a scale, and the rate at which that grows.
INTERNAL double variable_standardize(const Variable *variable, VariableScale scale, double x);
INTERNAL double variable_restore(const Variable *variable, VariableScale scale, double z);
INTERNAL double variable_slope(const Variable *variable, VariableScale scale, double x);

// Rows of standard scores, and of the ranks of levels. A cell that is missing or hidden is NaN.
typedef struct {
  int32_t count;
  float **scores; // [column][scale * count + position]
  // Each row's position among the rows that the variables were made from or, for another row, any
  // greater number that is its own. NULL for those rows themselves.
  int32_t *ids;
} CodedRows;

static inline float *coded_column(const CodedRows *rows, int column, VariableScale scale) {
  return rows->scores[column] + (ptrdiff_t)scale * rows->count;
}

static inline int32_t coded_id(const CodedRows *rows, int32_t position) {
  return rows->ids ? rows->ids[position] : position;
}

static inline bool coded_has(const CodedRows *rows, int column, int32_t position) {
  return !isnan(coded_column(rows, column, SCALE_PLAIN)[position]);
}

// The variables of one table.
typedef struct {
  Variable *variables;
  int count;
  GroupRows rows;
  CodedRows coded; // those rows, without their gross errors
  uint64_t seed;
  int32_t *shuffled; // all the positions in random order; every sample is taken from its front
} Variables;

INTERNAL void variables_begin(Variables *table, Task *task, const DataTable *source);
INTERNAL void variables_end(Variables *table);

// Sets a cell to a number or a level. NaN hides it, as do an infinity and an unknown level.
INTERNAL void code_cell(const Variables *table, CodedRows *rows, int column, int32_t position,
                        double x);

static inline double variable_value(const Variables *table, int column, int32_t position) {
  return table->variables[column].source.values[group_row(table->rows, position)];
}

#endif
