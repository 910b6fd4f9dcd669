// Which column is most to blame for a row: the one whose value is the most standard deviations from
// what the others imply, if the inliers are taken to be normal. What they imply is kept within
// the inliers' range.
#ifndef OUTLIER_STATS_MODELS_BLAME_H
#define OUTLIER_STATS_MODELS_BLAME_H

#include "stats/models/inlier_summary.h"

// `inliers` is in the scaler's coordinates, and stands for about `count` rows. `blamed` is indexed
// as the columns of `data` are. False on failure.
INTERNAL bool blame_columns(Task *task, const Scaler *scaler, const InlierSummary *inliers,
                            int64_t count, CompleteRows data, uint8_t *blamed);

#endif
