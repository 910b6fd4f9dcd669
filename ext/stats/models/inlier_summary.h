// The mean, covariance and ranges of the rows that a model found ordinary. A stored model carries
// them in place of its rows, so that it can say what was to be expected of a new one.
#ifndef OUTLIER_STATS_MODELS_INLIER_SUMMARY_H
#define OUTLIER_STATS_MODELS_INLIER_SUMMARY_H

#include "stats/models/ellipsoid.h"
#include "stats/models/method.h"

// In a scaler's coordinates. Its ellipsoid is in the arena.
typedef struct {
  Ellipsoid ellipsoid;
  Extent ranges[MAX_MODEL_COLUMNS];
} InlierSummary;

// Of one or more rows. False on failure.
INTERNAL bool summarize_inliers(Task *task, InlierSummary *summary, const Scaler *scaler,
                                CompleteRows inliers);

// Draws a row from the normal distribution that the summary describes, kept within its ranges.
INTERNAL void draw_inlier(const InlierSummary *summary, const Scaler *scaler, Random *random,
                          double *row);

INTERNAL void inlier_summary_encode(const InlierSummary *summary, ByteWriter *writer);
INTERNAL void inlier_summary_decode(Task *task, InlierSummary *summary, int dimensions,
                                    ByteReader *reader);

#endif
