// Rows that repeat an earlier one in every column, as chance would not. The odds that a repeat is a
// copy are the table's rate of copies, over the twins that such a row would have by chance.
#ifndef OUTLIER_STATS_LABELS_REPEATS_H
#define OUTLIER_STATS_LABELS_REPEATS_H

#include "stats/labels/categorical.h"

typedef struct {
  int32_t row, original;
  double chance; // that it is a copy
} Repeat;

typedef struct {
  Repeat *items;
  int32_t count;
} Repeats;

// The result is in the arena.
INTERNAL Repeats find_repeats(Task *task, const Categorical *columns, int count);

#endif
