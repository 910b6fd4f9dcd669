// A scatter plot, with the least-squares line with and without the flagged points.
#include "plot/marks.h"
#include "plot/plots.h"
#include "stats/regression/ols_frame.h"

enum { POINT_BUDGET = 6000 };

#define STYLE_FIT "stroke=\"" COLOR_INK "\" stroke-width=\"1.5\""

static bool is_flagged(const ScatterPoint *point) { return point->flag > 0 || point->flag < 0; }
static bool is_placed(const ScatterPoint *point) { return !isnan(point->x) && !isnan(point->y); }

// A line by its heights at the least and the greatest x; NaN if there is none.
typedef struct {
  double first, last;
} FittedLine;

// Adds the points that are flagged, or those that are not, and fits all that the frame now holds.
static FittedLine extend_fit(OlsFrame *frame, const ScatterPoint *points, int64_t count,
                             bool flagged, Extent x) {
  for (int64_t i = 0; i < count && task_tick(frame->task, 2); i++) {
    double *row = is_flagged(&points[i]) == flagged ? queue_push(&frame->queue, frame->task) : NULL;
    if (!row) continue;
    row[0] = points[i].y;
    row[1] = points[i].x;
    ols_frame_admit(frame, row);
  }
  const OlsModel *model = ols_frame_fit(frame);
  if (!model || model->totals[OLS_RANK] < 2) return (FittedLine){NAN, NAN};
  return (FittedLine){ols_measure(model, (double[]){0, x.low}, MEASURE_FITTED),
                      ols_measure(model, (double[]){0, x.high}, MEASURE_FITTED)};
}

static bool line_exists(FittedLine line) { return isfinite(line.first) && isfinite(line.last); }

// Where the line leaves the area, each end slides along it to the edge.
static void draw_fitted_line(const Chart *chart, Extent x, FittedLine line, const char *style) {
  if (!line_exists(line)) return;
  double left = axis_position(&chart->x, x.low), right = axis_position(&chart->x, x.high);
  double heights[] = {line.first, line.last}, across[] = {left, right};
  for (int i = 0; i < 2; i++) {
    double edge = min_real(max_real(heights[i], chart->y.extent.low), chart->y.extent.high);
    if (edge == heights[i]) continue;
    double share = (edge / 2 - line.first / 2) / (line.last / 2 - line.first / 2);
    across[i] = left + (right - left) * min_real(max_real(share, 0), 1);
  }
  svg_line(chart->out, across[0], axis_position(&chart->y, line.first), across[1],
           axis_position(&chart->y, line.last), style);
}

// An infinite point stands out as if it were flagged.
static void draw_scatter_points(const Chart *chart, const ScatterPoint *points, int64_t count) {
  Marks plain, odd;
  marks_begin(&plain, chart, POINT_BUDGET);
  bool ready = marks_begin(&odd, chart, OUTLIER_BUDGET);
  double middle_x = (chart->left + chart->right) / 2, middle_y = (chart->top + chart->bottom) / 2;
  for (int64_t i = 0; ready && i < count && task_tick(chart->task, 4); i++) {
    const ScatterPoint *point = &points[i];
    if (!is_placed(point)) continue;
    double x = axis_position(&chart->x, point->x), y = axis_position(&chart->y, point->y);
    bool stands_out = is_flagged(point) || isinf(point->x) || isinf(point->y);
    // Ordinary points weigh alike, or the thinned cloud would part along its middle.
    marks_add(stands_out ? &odd : &plain, x, y, i,
              stands_out ? fabs(x - middle_x) + fabs(y - middle_y) : 0);
  }
  marks_thin(&plain);
  marks_thin(&odd);
  sqlite3_str_appendall(chart->out, "<g fill=\"" COLOR_DATA "\" fill-opacity=\"0.6\">\n");
  for (int i = 0; i < plain.count; i++) {
    sqlite3_str_appendf(chart->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"/>\n",
                        plain.marks[i].x, plain.marks[i].y, plain.marks[i].count > 4 ? 4 : 3);
  }
  sqlite3_str_appendall(chart->out, "</g>\n<g " STYLE_OUTLIER_POINT ">\n");
  for (int i = 0; i < odd.count; i++) {
    const ScatterPoint *point = &points[odd.marks[i].row];
    draw_outlier(chart, &odd.marks[i], axis_label(chart->task, &chart->x, point->x).text,
                 axis_label(chart->task, &chart->y, point->y).text);
  }
  sqlite3_str_appendall(chart->out, "</g>\n");
  marks_end(&plain);
  marks_end(&odd);
}

void plot_scatter(Task *task, sqlite3_str *out, const ScatterPoint *points, int64_t count,
                  bool x_is_date, const char *title) {
  ChartPlan plan = {title, .x = NO_EXTENT, .y = NO_EXTENT, .x_kind = {x_is_date, .is_whole = true}};
  bool any_flagged = false;
  for (int64_t i = 0; i < count && task_tick(task, 2); i++) {
    if (!is_placed(&points[i])) continue;
    extent_include(&plan.x, points[i].x);
    extent_include(&plan.y, points[i].y);
    axis_kind_include(&plan.x_kind, points[i].x);
    any_flagged |= is_flagged(&points[i]);
  }
  OlsFrame frame;
  ols_frame_begin(&frame, task, 2);
  FittedLine without = extend_fit(&frame, points, count, false, plan.x);
  FittedLine with = any_flagged ? extend_fit(&frame, points, count, true, plan.x) : without;
  ols_frame_end(&frame);
  if (any_flagged) {
    plan.legend[0] = (LegendEntry){"flagged", KEY_POINT, STYLE_OUTLIER_POINT};
    if (line_exists(with)) {
      plan.legend[1] = (LegendEntry){"fit to all points", KEY_LINE, STYLE_LIMIT_LINE};
    }
    if (line_exists(without)) {
      plan.legend[2] = (LegendEntry){"fit without flagged", KEY_LINE, STYLE_FIT};
    }
  }
  Chart chart;
  chart_begin(&chart, task, out, &plan);
  draw_scatter_points(&chart, points, count);
  if (any_flagged) draw_fitted_line(&chart, plan.x, with, STYLE_LIMIT_LINE);
  draw_fitted_line(&chart, plan.x, without, STYLE_FIT);
  svg_end(out);
}
