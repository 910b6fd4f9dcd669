// What may be chosen for any SVG plot.
#ifndef OUTLIER_PLOT_PLOT_OPTIONS_H
#define OUTLIER_PLOT_PLOT_OPTIONS_H

#include "plot/text.h"

// All zeros give a plot with no titles and linear axes.
typedef struct {
  Label title, x_label, y_label;
  bool x_log, y_log;
  int outlier_budget; // the most outliers that are drawn one by one; 0 for the usual number
} PlotOptions;

#endif
