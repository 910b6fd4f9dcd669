// The numbers that one column, the target, is predicted from: other numbers as they are, and
// categories coded as numbers.
#ifndef OUTLIER_STATS_IMPUTE_FEATURES_H
#define OUTLIER_STATS_IMPUTE_FEATURES_H

#include "stats/impute/variable.h"

// A row's level is coded by the rows of the other folds, so that its own target plays no part.
enum { CODING_FOLDS = 8 };

typedef enum {
  FEATURE_NUMBER,    // a number's standard score
  FEATURE_INDICATOR, // whether a category has one level
  FEATURE_LEVEL_MEAN // the mean of some quantity among the rows of a category's level
} FeatureKind;

typedef struct {
  FeatureKind kind;
  int column;
  int32_t level;                             // of an indicator
  float (*means)[CODING_FOLDS][SCALE_COUNT]; // by level, for a level mean; owned
} Feature;

typedef struct {
  const Variables *table;
  Feature *items;
  int count;
  int64_t capacity;
} Features;

// Some rows, with a quantity on each scale.
typedef struct {
  const CodedRows *coded;
  const int32_t *positions; // in those
  int32_t count;
  const float *values[SCALE_COUNT]; // [count]
} RowValues;

// Starts with all the features that the table's predictors offer. `known` holds the target's
// values.
INTERNAL void features_begin(Features *features, Task *task, const Variables *table, int target,
                             RowValues known);

// Adds the mean of the given values by the levels of a category.
INTERNAL void features_add_level_mean(Features *features, Task *task, int category, RowValues rows);

// Drops every feature that is not marked.
INTERNAL void features_keep(Features *features, const bool *marked);
INTERNAL void features_end(Features *features);

// Writes one feature of each of the rows, NaN where it is missing, to every `stride`th of `out`.
INTERNAL void feature_read(const Features *features, int index, VariableScale scale, RowValues rows,
                           float *out, ptrdiff_t stride);

#endif
