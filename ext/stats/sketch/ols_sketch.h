// Builds one least-squares factor, in bounded memory, from a stream of rows or of other factors.
#ifndef OUTLIER_STATS_SKETCH_OLS_SKETCH_H
#define OUTLIER_STATS_SKETCH_OLS_SKETCH_H

#include "stats/regression/ols.h"

// Starts zeroed, and is ended whether or not it was begun.
typedef struct {
  int64_t n, missing; // the complete rows and the others
  Factor factor;      // of the complete rows but those in `block`; undefined while n is 0

  double *block; // rows (y, x1, ...) that wait to be added to the factor
  int block_rows;
  double *workspace;
  double *memory; // holds `factor`, `block` and `workspace`
} OlsSketch;

// `width` counts y and the predictors. False on failure.
INTERNAL bool ols_sketch_begin(Task *task, OlsSketch *sketch, int width);
static inline void ols_sketch_end(OlsSketch *sketch) { sqlite3_free(sketch->memory); }

// To add a row, fill the place that ols_sketch_next_row() gives and call ols_sketch_admit().
static inline double *ols_sketch_next_row(const OlsSketch *sketch) {
  return sketch->block + (ptrdiff_t)sketch->block_rows * sketch->factor.width;
}
INTERNAL void ols_sketch_admit(Task *task, OlsSketch *sketch);

// Adds the rows that wait to the factor. The two functions below need that done.
INTERNAL void ols_sketch_flush(Task *task, OlsSketch *sketch);

// The two have the same width. The factor of `other` is overwritten.
INTERNAL void ols_sketch_merge(Task *task, OlsSketch *into, const OlsSketch *other);

// The model of a sketch with a complete row, whose factor is overwritten. It is in the arena,
// and its `totals` are NULL on failure.
INTERNAL OlsModel ols_sketch_solve(Task *task, const OlsSketch *sketch);

#endif
