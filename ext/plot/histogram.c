// A histogram on round bins, with the outliers' share of each bar in their colour.
#include "plot/chart.h"
#include "plot/plots.h"

enum { MAX_BINS = 64 };

typedef struct {
  double width, shift; // bin i starts at (first + i - shift) * width
  int64_t first;
  int64_t counts[MAX_BINS], outliers[MAX_BINS];
} Bins;

// About 2 n^(1/3) bins (Rice's rule) or more. A whole number with a bin to itself is centred.
static void choose_bins(Bins *bins, Extent data, int64_t count, bool all_whole) {
  Extent span = axis_over(data, (AxisKind){0}, 0, 1).extent;
  double most = min_real(MAX_BINS - 4, max_real(12, 5 * cbrt((double)count)));
  bins->width = round_step_times(round_step_at_least((span.high / 2 - span.low / 2) / most * 2), 1);
  if (all_whole && data.low < data.high) bins->width = max_real(bins->width, 1);
  bins->shift = data.low == data.high || (all_whole && bins->width == 1) ? 0.5 : 0;
  bins->first = (int64_t)floor(data.low / bins->width + bins->shift);
}

static bool is_counted(double x, const Fences *fences, bool inliers_only) {
  return isfinite(x) && !(inliers_only && side_is_outlier(fences_side(fences, x)));
}

void plot_histogram(Task *task, sqlite3_str *out, const double *values, int64_t count,
                    const Fences *fences, bool inliers_only) {
  ChartPlan plan = {inliers_only ? "Without the outliers" : "",
                    .x = NO_EXTENT,
                    .y = {0, 1},
                    .y_kind = {.is_whole = true},
                    .area_height = 150,
                    .y_from_zero = true};
  AxisKind counted = {.is_whole = true};
  for (int64_t i = 0; i < count && task_tick(task, 1); i++) {
    if (!is_counted(values[i], fences, inliers_only)) continue;
    extent_include(&plan.x, values[i]);
    axis_kind_include(&counted, values[i]);
  }
  Bins bins = {0};
  if (!extent_is_empty(plan.x)) choose_bins(&bins, plan.x, count, counted.is_whole);
  for (int64_t i = 0; i < count && task_tick(task, 2); i++) {
    if (!is_counted(values[i], fences, inliers_only)) continue;
    // The nudge puts a value such as 0.3 in the bin that starts at it, whatever its rounding.
    double place = values[i] / bins.width + bins.shift - (double)bins.first + 1e-9;
    int bin = (int)min_real(max_real(place, 0), MAX_BINS - 1);
    bins.counts[bin]++;
    bins.outliers[bin] += side_is_outlier(fences_side(fences, values[i]));
  }
  for (int i = 0; i < MAX_BINS; i++) extent_include(&plan.y, (double)bins.counts[i]);
  Chart chart;
  chart_begin(&chart, task, out, &plan);
  for (int i = 0; i < MAX_BINS; i++) {
    double start = (double)(bins.first + i) - bins.shift;
    double left = axis_position(&chart.x, start * bins.width);
    double width = axis_position(&chart.x, (start + 1) * bins.width) - left;
    const int64_t heights[] = {bins.counts[i], bins.outliers[i]};
    static const char *const styles[] = {"fill=\"" COLOR_DATA_FILL "\" stroke=\"" COLOR_DATA "\"",
                                         STYLE_OUTLIER_POINT};
    for (int part = 0; part < 2 && heights[part] > 0; part++) {
      double height = max_real(2, chart.bottom - axis_position(&chart.y, (double)heights[part]));
      svg_rect(out, left, chart.bottom - height, width, height, styles[part]);
    }
  }
  svg_end(out);
}
