// The frame of a plot: its title, legend, axes and grid, around an area to draw in.
#ifndef OUTLIER_PLOT_CHART_H
#define OUTLIER_PLOT_CHART_H

#include "plot/axis.h"
#include "plot/plot_options.h"
#include "plot/svg.h"

// The sample that a legend shows beside an entry's text.
typedef enum { KEY_LINE, KEY_POINT, KEY_AREA } KeyShape;

typedef struct {
  const char *text; // the entry is left out if this is NULL
  KeyShape shape;
  const char *style;
} LegendEntry;

#define STYLE_OUTLIER_POINT "fill=\"" COLOR_OUTLIER "\" stroke=\"#7a3500\" stroke-width=\"0.8\""
#define STYLE_LIMIT_LINE                                                                           \
  "stroke=\"" COLOR_OUTLIER "\" stroke-width=\"1.5\" stroke-dasharray=\"6 4\""

enum { CHART_WIDTH = 640, CHART_AREA_HEIGHT = 300, LEAST_CHART_MARGIN = 48 };

// What a chart must have room for.
typedef struct {
  const PlotOptions *options;
  LegendEntry legend[3];
  Extent x, y; // of the data's coordinates
  AxisKind x_kind, y_kind;
  double area_height; // 0 for CHART_AREA_HEIGHT
  double label_width; // if not 0, there is no y axis, and this much room is left in its place
  bool y_from_zero;
} ChartPlan;

typedef struct {
  Task *task;
  sqlite3_str *out;
  const PlotOptions *options;
  double left, right, top, bottom; // the edges of the area, in pixels
  Axis x, y;
} Chart;

// A plan with no data yet.
INTERNAL ChartPlan chart_plan(const PlotOptions *options);

// The least height of an area that the y axis's title fits beside.
INTERNAL double height_for_y_label(const PlotOptions *options);

// Starts the SVG, which svg_end() ends. A chart whose x is empty says so, and has no ticks.
INTERNAL void chart_begin(Chart *chart, Task *task, sqlite3_str *out, const ChartPlan *plan);

#endif
