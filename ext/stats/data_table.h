// Some rows of some columns of numbers and categories, as models of a cell by its row take them.
#ifndef OUTLIER_STATS_DATA_TABLE_H
#define OUTLIER_STATS_DATA_TABLE_H

#include "stats/grouping.h"

typedef struct {
  const double *values; // by row; NaN where missing
  bool is_category;     // its values are then the numbers of its levels, from 0
  bool is_predictor;    // other columns may be predicted from it
} DataColumn;

// A cell is named by its column, and by the position of its row in `rows`.
typedef struct {
  const DataColumn *columns;
  int column_count;
  GroupRows rows;
  int64_t seed;
  const double *times; // by row, if the rows are in their order; or NULL
  bool is_sound;       // its gross errors are out already, so that no value need be left out
} DataTable;

static inline double table_value(const DataTable *table, int column, int32_t position) {
  return table->columns[column].values[group_row(table->rows, position)];
}

#endif
