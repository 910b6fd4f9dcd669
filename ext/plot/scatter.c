// A scatter plot, with the least-squares line with and without the flagged points.
#include "plot/marks.h"
#include "plot/plots.h"
#include "stats/regression/ols_frame.h"

enum { POINT_BUDGET = 6000 };

#define STYLE_FIT "stroke=\"" COLOR_INK "\" stroke-width=\"1.5\""

static bool is_flagged(const ScatterPoint *point) {
  return point->flag != 0 && !isnan(point->flag);
}
static bool is_complete(const ScatterPoint *point) { return !isnan(point->x) && !isnan(point->y); }

// A line by its coordinates at the least and the greatest x; NaN if there is none. It is fitted to
// the points as they are drawn, so that it is straight on a log axis too.
typedef struct {
  double first, last;
} FittedLine;

static bool line_exists(FittedLine line) { return isfinite(line.first) && isfinite(line.last); }

// Adds the points that are flagged, or those that are not.
static void add_points_to_fit(OlsFrame *frame, const ChartPlan *plan, const ScatterPoint *points,
                              int64_t count, bool flagged) {
  for (int64_t i = 0; i < count && task_tick(frame->task, 2); i++) {
    if (is_flagged(&points[i]) != flagged) continue;
    double *row = queue_push(&frame->queue, frame->task);
    if (!row) return;
    row[0] = axis_coordinate(&plan->y_kind, points[i].y);
    row[1] = axis_coordinate(&plan->x_kind, points[i].x);
    ols_frame_admit(frame, row);
  }
}

static double fitted_value_at(const OlsModel *model, double x) {
  const double row[] = {0, x};
  return ols_measure(model, row, MEASURE_FITTED);
}

static FittedLine fit_line(OlsFrame *frame, Extent x) {
  const OlsModel *model = ols_frame_fit(frame);
  bool has_slope = model && model->totals[OLS_RANK] == 2;
  if (!has_slope) return (FittedLine){NAN, NAN};
  return (FittedLine){fitted_value_at(model, x.low), fitted_value_at(model, x.high)};
}

// The horizontal position of the line's end whose value is `y`. An end that lies above or below the
// area slides along the line to the edge.
static double clipped_line_end(const Chart *chart, Extent x, FittedLine line, double y,
                               double unclipped) {
  double edge = extent_clamp(chart->y.extent, y);
  if (edge == y) return unclipped;
  double left = axis_place(&chart->x, x.low);
  double right = axis_place(&chart->x, x.high);
  double share = (edge / 2 - line.first / 2) / (line.last / 2 - line.first / 2);
  return left + (right - left) * extent_clamp((Extent){0, 1}, share);
}

static void draw_fitted_line(const Chart *chart, Extent x, FittedLine line, const char *style) {
  if (!line_exists(line)) return;
  double x1 = clipped_line_end(chart, x, line, line.first, axis_place(&chart->x, x.low));
  double x2 = clipped_line_end(chart, x, line, line.last, axis_place(&chart->x, x.high));
  double y1 = axis_place(&chart->y, line.first);
  double y2 = axis_place(&chart->y, line.last);
  svg_line(chart->out, x1, y1, x2, y2, style);
}

// An infinite point counts as flagged. Of flagged points, the farthest from the middle is the most
// extreme. Ordinary points all weigh the same, or thinning would leave a gap along the middle.
static void mark_scatter_points(const Chart *chart, const ScatterPoint *points, int64_t count,
                                Marks *ordinary, Marks *flagged) {
  double middle_x = (chart->left + chart->right) / 2;
  double middle_y = (chart->top + chart->bottom) / 2;
  for (int64_t i = 0; i < count && task_tick(chart->task, 4); i++) {
    const ScatterPoint *point = &points[i];
    if (!is_complete(point)) continue;
    double x = axis_position(&chart->x, point->x);
    double y = axis_position(&chart->y, point->y);
    if (is_flagged(point) || isinf(point->x) || isinf(point->y)) {
      marks_add(flagged, x, y, i, fabs(x - middle_x) + fabs(y - middle_y));
    } else {
      marks_add(ordinary, x, y, i, 0);
    }
  }
  marks_thin(ordinary);
  marks_thin(flagged);
}

static void draw_ordinary_points(const Chart *chart, const Marks *marks) {
  enum { RADIUS = 3, CROWD_RADIUS = 4, SMALLEST_CROWD = 5 };
  sqlite3_str_appendall(chart->out, "<g fill=\"" COLOR_DATA "\" fill-opacity=\"0.6\">\n");
  for (int i = 0; i < marks->count; i++) {
    const Mark *mark = &marks->marks[i];
    int radius = mark->count >= SMALLEST_CROWD ? CROWD_RADIUS : RADIUS;
    sqlite3_str_appendf(chart->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"/>\n", mark->x,
                        mark->y, radius);
  }
  sqlite3_str_appendall(chart->out, "</g>\n");
}

static void draw_flagged_points(const Chart *chart, const ScatterPoint *points,
                                const Marks *marks) {
  sqlite3_str_appendall(chart->out, "<g " STYLE_OUTLIER_POINT ">\n");
  for (int i = 0; i < marks->count; i++) {
    const Mark *mark = &marks->marks[i];
    Label x = axis_label(&chart->x, points[mark->row].x);
    Label y = axis_label(&chart->y, points[mark->row].y);
    draw_outlier(chart, mark, x.text, y.text);
  }
  sqlite3_str_appendall(chart->out, "</g>\n");
}

static void draw_scatter_points(const Chart *chart, const ScatterPoint *points, int64_t count) {
  Marks ordinary, flagged;
  marks_begin(&ordinary, chart, POINT_BUDGET);
  marks_begin(&flagged, chart, outlier_budget(chart));
  if (task_ok(chart->task)) {
    mark_scatter_points(chart, points, count, &ordinary, &flagged);
    draw_ordinary_points(chart, &ordinary);
    draw_flagged_points(chart, points, &flagged);
  }
}

// Makes room in the plan for the points, and says whether any is flagged.
static bool plan_scatter_points(Task *task, ChartPlan *plan, const ScatterPoint *points,
                                int64_t count) {
  bool any_flagged = false;
  for (int64_t i = 0; i < count && task_tick(task, 2); i++) {
    if (!is_complete(&points[i])) continue;
    axis_include(&plan->x, &plan->x_kind, points[i].x);
    axis_include(&plan->y, &plan->y_kind, points[i].y);
    axis_kind_include(&plan->x_kind, points[i].x);
    any_flagged |= is_flagged(&points[i]);
  }
  return any_flagged;
}

void plot_scatter(Task *task, sqlite3_str *out, const ScatterPoint *points, int64_t count,
                  bool x_is_date, const PlotOptions *options) {
  ChartPlan plan = chart_plan(options);
  plan.x_kind.is_date = x_is_date;
  plan.x_kind.is_whole = true;
  bool any_flagged = plan_scatter_points(task, &plan, points, count);

  OlsFrame frame;
  ols_frame_begin(&frame, task, 2);
  add_points_to_fit(&frame, &plan, points, count, false);
  FittedLine without_flagged = fit_line(&frame, plan.x);
  FittedLine with_flagged = {NAN, NAN};
  if (any_flagged) {
    add_points_to_fit(&frame, &plan, points, count, true);
    with_flagged = fit_line(&frame, plan.x);
  }
  ols_frame_end(&frame);

  if (any_flagged) plan.legend[0] = (LegendEntry){"flagged", KEY_POINT, STYLE_OUTLIER_POINT};
  if (line_exists(with_flagged)) {
    plan.legend[1] = (LegendEntry){"fit to all points", KEY_LINE, STYLE_LIMIT_LINE};
  }
  if (any_flagged && line_exists(without_flagged)) {
    plan.legend[2] = (LegendEntry){"fit without flagged", KEY_LINE, STYLE_FIT};
  }
  Chart chart;
  chart_begin(&chart, task, out, &plan);
  draw_scatter_points(&chart, points, count);
  draw_fitted_line(&chart, plan.x, with_flagged, STYLE_LIMIT_LINE);
  draw_fitted_line(&chart, plan.x, without_flagged, STYLE_FIT);
  svg_end(out);
}
