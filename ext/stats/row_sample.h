// A random sample of a table's rows, and what its columns show each by itself. It costs no more for
// a long table than for a short one.
#ifndef OUTLIER_STATS_ROW_SAMPLE_H
#define OUTLIER_STATS_ROW_SAMPLE_H

#include "stats/data_table.h"
#include "stats/roundness.h"
#include "stats/rules/rule.h"

enum { SAMPLE_ROWS = 4096 };

typedef struct {
  int32_t count, table_rows;
  int width;
  double *cells;       // [count][width], in random order
  int32_t *positions;  // of those rows in the table
  int32_t *by_stretch; // one row is drawn from each of `count` stretches of the table

  // By column. A category has only the first.
  bool *is_category;
  Fences *fences;       // of `auto`
  Levels *values;       // all that it holds
  Roundness *roundness; // of those within the fences
} RowSample;

// It starts zeroed, and is ended even after a failure.
INTERNAL void row_sample_draw(RowSample *sample, Task *task, const DataTable *table);
INTERNAL void row_sample_end(RowSample *sample);

static inline double *sample_row(const RowSample *sample, int32_t row) {
  return sample->cells + (ptrdiff_t)row * sample->width;
}

// The row's number in the sample or, if it was not drawn, a greater number of its own.
INTERNAL int32_t sample_id(const RowSample *sample, int32_t position);

INTERNAL void read_table_row(const DataTable *table, int32_t position, double *row);

#endif
