// What the user may choose for any SVG plot.
#ifndef OUTLIER_PLOT_PLOT_OPTIONS_H
#define OUTLIER_PLOT_PLOT_OPTIONS_H

#include "plot/text.h"

// All zeros give a plot with no titles and linear axes.
typedef struct {
  Label title, x_label, y_label;
  bool x_log, y_log;
} PlotOptions;

#endif
