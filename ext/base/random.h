// Seeded random numbers that are the same everywhere.
#ifndef OUTLIER_BASE_RANDOM_H
#define OUTLIER_BASE_RANDOM_H

#include "base/hash.h"
#include "base/task.h"

typedef struct {
  uint64_t counter;
} Random;

static inline Random random_begin(int64_t seed) { return (Random){hash_mix((uint64_t)seed)}; }

// In [0, 1).
static inline double random_share(Random *random) {
  return (double)(hash_mix(random->counter++ * UINT64_C(0x9E3779B97F4A7C15)) >> 11) * 0x1p-53;
}

static inline int32_t random_below(Random *random, int64_t limit) {
  return (int32_t)(random_share(random) * (double)limit);
}

// Moves a random choice of `chosen` of the rows to the front.
static inline void random_choose(Random *random, int32_t *rows, int32_t count, int32_t chosen) {
  for (int32_t i = 0; i < chosen; i++) {
    int32_t other = i + random_below(random, count - i), row = rows[other];
    rows[other] = rows[i];
    rows[i] = row;
  }
}

#endif
