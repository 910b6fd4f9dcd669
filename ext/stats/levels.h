// The distinct values of a column, from the commonest to the rarest.
#ifndef OUTLIER_STATS_LEVELS_H
#define OUTLIER_STATS_LEVELS_H

#include "base/hash_index.h"
#include "stats/grouping.h"

typedef struct {
  double value;
  int32_t frequency;
  int32_t rank;
} Level;

// Of two values that are equally common, the one met first ranks first. Starts zeroed.
typedef struct {
  int32_t count;
  int32_t total;  // of their frequencies
  double *values; // by rank
  Level *met;     // in the order in which they were met
  int64_t capacity;
  HashIndex index;
} Levels;

// Leaves out values that are not finite.
INTERNAL Levels rank_levels(Task *task, const double *column, GroupRows rows);
INTERNAL void levels_end(Levels *levels);

// NULL if the column lacks the value.
INTERNAL const Level *find_level(const Levels *levels, double value);

static inline int32_t frequency_of(const Levels *levels, double value) {
  const Level *level = find_level(levels, value);
  return level ? level->frequency : 0;
}

#endif
