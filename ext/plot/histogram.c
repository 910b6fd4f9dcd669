// A histogram on round bins, with the outliers' share of each bar in their colour.
#include "plot/chart.h"
#include "plot/plots.h"

enum { MAX_BINS = 64, SHORTEST_BAR = 2 };

#define STYLE_BAR "fill=\"" COLOR_DATA_FILL "\" stroke=\"" COLOR_DATA "\""

// Bin i starts at the coordinate (first + i - shift) * width.
typedef struct {
  double width;
  double shift; // 0.5 if bins are centred on the multiples of `width`, else 0
  int64_t first;
  int64_t counts[MAX_BINS], outliers[MAX_BINS];
} Bins;

static bool is_histogram_outlier(const HistogramData *data, double x) {
  return side_is_outlier(fences_side(&data->fences, x));
}

// Aims at 5 n^(1/3) bins. Rounding the width up makes it at most 2.5 times as large, which leaves
// at least the 2 n^(1/3) of Rice's rule. A value with a bin to itself stands in its centre.
static Bins choose_bins(Extent extent, int64_t count, bool all_whole) {
  enum { FEWEST_AIMED_AT = 12, MOST_AIMED_AT = MAX_BINS - 4 }; // the ends may need more
  double aim = min_real(MOST_AIMED_AT, max_real(FEWEST_AIMED_AT, 5 * cbrt((double)count)));
  Extent shown = axis_over(extent, (AxisKind){0}, 0, 1).extent;
  int step = round_step_at_least(extent_half_span(shown) / aim * 2);

  Bins bins = {.width = round_step_times(step, 1)};
  bool is_one_value = extent.low == extent.high;
  if (all_whole && !is_one_value) bins.width = max_real(bins.width, 1);
  if (is_one_value || (all_whole && bins.width == 1)) bins.shift = 0.5;
  bins.first = (int64_t)floor(extent.low / bins.width + bins.shift);
  return bins;
}

static int bin_of(const Bins *bins, double x) {
  const double rounding_slack = 1e-9; // puts a value such as 0.3 in the bin that starts at it
  double place = x / bins->width + bins->shift - (double)bins->first + rounding_slack;
  return (int)min_real(max_real(place, 0), MAX_BINS - 1);
}

// Also makes room on the x axis for the values that are counted.
static Bins count_into_bins(Task *task, const HistogramData *data, ChartPlan *plan) {
  AxisKind wholeness = {.is_whole = !plan->x_kind.is_log};
  for (int64_t i = 0; i < data->count && task_tick(task, 1); i++) {
    if (!isfinite(data->values[i])) continue;
    axis_include(&plan->x, &plan->x_kind, data->values[i]);
    axis_kind_include(&wholeness, data->values[i]);
  }
  if (extent_is_empty(plan->x)) return (Bins){0};

  Bins bins = choose_bins(plan->x, data->count, wholeness.is_whole);
  for (int64_t i = 0; i < data->count && task_tick(task, 2); i++) {
    double x = data->values[i];
    double coordinate = axis_coordinate(&plan->x_kind, x);
    if (!isfinite(x) || isinf(coordinate)) continue;
    int bin = bin_of(&bins, coordinate);
    bins.counts[bin]++;
    bins.outliers[bin] += is_histogram_outlier(data, x);
  }
  return bins;
}

static void draw_bar(const Chart *chart, const Bins *bins, int bin, int64_t count,
                     const char *style) {
  if (count == 0) return;
  double start = (double)(bins->first + bin) - bins->shift;
  double left = axis_place(&chart->x, start * bins->width);
  double right = axis_place(&chart->x, (start + 1) * bins->width);
  double top = axis_position(&chart->y, (double)count);
  double height = max_real(SHORTEST_BAR, chart->bottom - top);
  svg_rect(chart->out, left, chart->bottom - height, right - left, height, style);
}

void plot_histogram(Task *task, sqlite3_str *out, const HistogramData *data,
                    const PlotOptions *options) {
  ChartPlan plan = chart_plan(options);
  plan.y = (Extent){0, 1};
  plan.y_kind.is_whole = true;
  plan.y_from_zero = true;
  plan.area_height = data->area_height;
  Bins bins = count_into_bins(task, data, &plan);
  for (int i = 0; i < MAX_BINS; i++) {
    extent_include(&plan.y, axis_coordinate(&plan.y_kind, (double)bins.counts[i]));
    if (bins.outliers[i] == 0) continue;
    plan.legend[0] = (LegendEntry){"outliers", KEY_AREA, STYLE_OUTLIER_POINT};
  }

  Chart chart;
  chart_begin(&chart, task, out, &plan);
  for (int i = 0; i < MAX_BINS; i++) {
    draw_bar(&chart, &bins, i, bins.counts[i], STYLE_BAR);
    draw_bar(&chart, &bins, i, bins.outliers[i], STYLE_OUTLIER_POINT);
  }
  svg_end(out);
}
