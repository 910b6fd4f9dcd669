// What both box plots draw of each label's values.
#ifndef OUTLIER_PLOT_BOX_SUMMARY_H
#define OUTLIER_PLOT_BOX_SUMMARY_H

#include "plot/plots.h"

typedef struct {
  int64_t n;        // finite values
  int64_t outliers; // infinities included
  Fences fences;    // by the iqr rule; the anchors are the quartiles
  double median;
  Extent whiskers; // the farthest values that are not outliers
} Box;

// An infinity is an outlier even where there is no box to judge it by.
static inline bool box_is_outlier(const Box *box, double x) {
  return side_is_outlier(fences_side(&box->fences, x)) || isinf(x);
}

// One for each of `data`, in the arena; NULL on failure. `all` grows to hold every value.
INTERNAL Box *summarize_boxes(Task *task, const BoxData *data, int count, Extent *all);

#endif
