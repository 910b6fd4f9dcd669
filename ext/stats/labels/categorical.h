// A column as numbered labels, and chances as bits of odds.
#ifndef OUTLIER_STATS_LABELS_CATEGORICAL_H
#define OUTLIER_STATS_LABELS_CATEGORICAL_H

#include "base/task.h"

enum { NO_LABEL = 0 }; // that of a missing cell

typedef struct {
  int32_t rows;
  int32_t labels;  // NO_LABEL among them
  int32_t *of_row; // the label of each row
  int32_t *counts; // the rows of each label, which may be none
} Categorical;

static inline int32_t labelled_rows(const Categorical *column) {
  return column->rows - column->counts[NO_LABEL];
}

static inline double label_share(const Categorical *column, int32_t label) {
  return (double)column->counts[label] / labelled_rows(column);
}

// The share of the labelled rows whose label another row has too.
static inline double repeated_share(const Categorical *column) {
  int32_t repeated = 0;
  for (int32_t label = 1; label < column->labels; label++) {
    if (column->counts[label] > 1) repeated += column->counts[label];
  }
  return repeated > 0 ? (double)repeated / labelled_rows(column) : 0;
}

static inline double chance_of_bits(double bits) { return 1 / (1 + exp2(-bits)); }

#endif
