// Methods that score rows by several columns at once.
// A new method is a file in methods/ and a row of the table in tables/scores.c.
#ifndef OUTLIER_STATS_MODELS_METHOD_H
#define OUTLIER_STATS_MODELS_METHOD_H

#include "stats/neighbors/points.h"

typedef struct {
  int64_t seed;
  int trees, clusters;
  int neighbors; // 0 for the method's default
  double eps;    // NaN for the default
} MethodSettings;

enum { NO_CLUSTER = 0 };

// By point. Scores start as NaN, which a method leaves where it has too few points.
typedef struct {
  double *scores;
  int32_t *clusters; // from 1
  double
      threshold; // the default, above which a score is an outlier's; if NaN, NO_CLUSTER marks one
} Scoring;

// There are at least two points.
typedef void ScoreMethod(Task *task, const Points *points, const MethodSettings *settings,
                         Scoring *out);

INTERNAL ScoreMethod score_mahalanobis, score_mcd, score_iforest, score_lof, score_dbscan,
    score_kmeans;

// Q3 + 3 IQR.
INTERNAL double far_fence(Task *task, const double *scores, int64_t count);

#endif
