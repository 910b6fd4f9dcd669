// The far values of columns with long tails, such as costs that are mostly 0 and sometimes
// millions. They are too few and too scattered for a model to predict, but they can confirm one
// another.
#ifndef OUTLIER_STATS_IMPUTE_LONG_TAIL_H
#define OUTLIER_STATS_IMPUTE_LONG_TAIL_H

#include "stats/impute/error_scale.h"
#include "stats/impute/variable.h"

typedef enum { TAIL_OUTSIDE, TAIL_ALONE, TAIL_CONFIRMED } TailState;

// The cells of one column that lie in a long tail, and are not gross errors.
typedef struct {
  uint8_t *states;    // a TailState by position; NULL if the column has no long tail
  int32_t *positions; // of those cells
  int32_t count;
} TailCells;

// `tails` has an entry for each side. The cells are to be ended, even on failure.
INTERNAL TailCells tail_cells_find(Task *task, const Variable *variable, int32_t row_count,
                                   const ColumnTail *tails);
INTERNAL void tail_cells_end(TailCells *cells);

// If the tails of two columns mostly fall in the same rows, confirms both cells of each such row.
INTERNAL void tail_cells_confirm(Task *task, TailCells *a, TailCells *b);

static inline bool tail_cell_is_confirmed(const TailCells *cells, int32_t position) {
  return cells->states && cells->states[position] == TAIL_CONFIRMED;
}

#endif
