// Points on a chart. Up to a budget each is drawn; past it, the most extreme one of each small
// square stands for the others there, so every part of the picture that has a point keeps one.
#ifndef OUTLIER_PLOT_MARKS_H
#define OUTLIER_PLOT_MARKS_H

#include "plot/chart.h"

static inline int outlier_budget(const Chart *chart) {
  enum { USUAL_BUDGET = 1500 };
  return chart->options->outlier_budget > 0 ? chart->options->outlier_budget : USUAL_BUDGET;
}

typedef struct {
  float x, y;    // in pixels
  int32_t row;   // the caller's number for the point
  int32_t count; // how many points it stands for
  double weight; // how extreme it is
} Mark;

typedef struct {
  const Chart *chart;
  int budget; // the most marks that are drawn
  int count;
  Mark *marks;
  Mark *squares; // a grid over the chart, with a mark for each square; NULL within the budget
  int columns, rows;
} Marks;

// Marks are in the arena. False on failure.
INTERNAL bool marks_begin(Marks *marks, const Chart *chart, int budget);
INTERNAL void marks_add(Marks *marks, double x, double y, int64_t row, double weight);

// After the last marks_add(), leaves the `count` marks to draw in `marks`.
INTERNAL void marks_thin(Marks *marks);

// An outlier with its tooltip. The tooltip is "place: value", or the value alone if `place` is
// empty. Only an infinity lies on the frame, and it is drawn as an arrowhead.
INTERNAL void draw_outlier(const Chart *chart, const Mark *mark, const char *place,
                           const char *value);

#endif
