// The plots: numbers in, SVG or text out. NaN is a missing value. Titles and labels are printable.
// A plot leaves its working arrays in the arena, so a caller that draws many takes a mark.
#ifndef OUTLIER_PLOT_PLOTS_H
#define OUTLIER_PLOT_PLOTS_H

#include "plot/axis.h"
#include "plot/plot_options.h"
#include "stats/rules/rule.h"

// The most panels in a grid, and the most boxes in a box plot.
enum { MAX_PANELS = 200 };

typedef struct {
  const char *label;
  const double *values;
  int64_t count;
} BoxData;

INTERNAL void plot_boxes(Task *task, sqlite3_str *out, const BoxData *data, int count,
                         const PlotOptions *options);
INTERNAL void plot_boxes_as_text(Task *task, sqlite3_str *out, const BoxData *data, int count);

typedef struct {
  const double *values;
  int64_t count;
  Fences fences;      // the values outside them are coloured as outliers
  double area_height; // in pixels; 0 for that of the other plots
} HistogramData;

// If all values are shown, the x axis matches that of a box plot without labels.
INTERNAL void plot_histogram(Task *task, sqlite3_str *out, const HistogramData *data,
                             const PlotOptions *options);

typedef struct {
  double x, y;
  double flag; // the point is flagged unless this is 0 or NaN
} ScatterPoint;

INTERNAL void plot_scatter(Task *task, sqlite3_str *out, const ScatterPoint *points, int64_t count,
                           bool x_is_date, const PlotOptions *options);

typedef struct {
  double id, value; // if any id is NaN, stems stand in the order given
} Stem;

typedef struct {
  const Stem *stems;
  int64_t count;
  double cutoff; // its sign is ignored; NaN for none
  RowNames ids;
} StemData;

INTERNAL void plot_stems(Task *task, sqlite3_str *out, const StemData *data,
                         const PlotOptions *options);

typedef struct {
  double t, x, low, high;
} SeriesPoint;

// The points may come in any order.
INTERNAL void plot_series(Task *task, sqlite3_str *out, const SeriesPoint *points, int64_t count,
                          bool t_is_date, const PlotOptions *options);

typedef struct {
  int width, height; // 0 if the text is not one of our plots
} PanelSize;

// Accepts only the elements and attributes that these functions write, properly nested.
INTERNAL PanelSize measure_panel(const char *svg, int64_t length);

// `panels` holds the texts one after another, each ending in a NUL.
INTERNAL void plot_grid(Task *task, sqlite3_str *out, const char *panels, const PanelSize *sizes,
                        int count, int per_row);

#endif
