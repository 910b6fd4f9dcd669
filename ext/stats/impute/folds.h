// Dealing rows into folds, so that a row can be judged by what was learnt without it.
#ifndef OUTLIER_STATS_IMPUTE_FOLDS_H
#define OUTLIER_STATS_IMPUTE_FOLDS_H

#include "base/hash.h"

// One of `folds`, at random, but always the same for a given seed and position.
static inline int fold_of(uint64_t seed, int32_t position, int folds) {
  uint64_t random_bits = hash_mix(seed + (uint64_t)position) >> 32;
  return (int)((random_bits * (uint64_t)folds) >> 32);
}

#endif
