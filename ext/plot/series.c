// A series over its band of fences, with the points outside it marked.
// Points are gathered by pixel column, which both orders and thins them.
#include "plot/marks.h"
#include "plot/plots.h"

#define STYLE_BAND "fill=\"" COLOR_DATA "\" fill-opacity=\"0.17\" stroke=\"" COLOR_DATA_FILL "\""
#define STYLE_SERIES_LINE                                                                          \
  "fill=\"none\" stroke=\"" COLOR_DATA "\" stroke-width=\"1.3\" stroke-linejoin=\"round\""

// The points that fall in one column of pixels. All but `times` are positions on the chart.
typedef struct {
  bool is_used;
  double x;           // of the leftmost point
  Extent band;        // of the fences; empty if no point has one
  Extent line;        // of the values; empty if no point has one
  Extent times;       // of the points that have a value
  double first, last; // the earliest value and the latest
} PixelColumn;

static bool has_fence(const SeriesPoint *point) {
  return !isnan(point->low) || !isnan(point->high);
}

// A missing fence leaves that side of the band open.
static void gather_fences(const Chart *chart, PixelColumn *column, const SeriesPoint *point) {
  double low = isnan(point->low) ? -INFINITY : point->low;
  double high = isnan(point->high) ? INFINITY : point->high;
  extent_include(&column->band, axis_position(&chart->y, low));
  extent_include(&column->band, axis_position(&chart->y, high));
}

static void gather_value(const Chart *chart, PixelColumn *column, const SeriesPoint *point) {
  double y = axis_position(&chart->y, point->x);
  if (point->t < column->times.low) column->first = y;
  if (point->t >= column->times.high) column->last = y;
  extent_include(&column->times, point->t);
  extent_include(&column->line, y);
}

static void mark_if_outside(const Chart *chart, Marks *outside, const SeriesPoint *point, double x,
                            int64_t row) {
  Fences fences = {.low = point->low, .high = point->high};
  Side side = fences_side(&fences, point->x);
  if (!side_is_outlier(side) && !isinf(point->x)) return;
  double weight = side == SIDE_LOW ? -point->x : point->x;
  marks_add(outside, x, axis_position(&chart->y, point->x), row, weight);
}

// Fills CHART_WIDTH columns, and marks the points that lie outside their fences.
static void gather_series(const Chart *chart, const SeriesPoint *points, int64_t count,
                          PixelColumn *columns, Marks *outside) {
  for (int64_t i = 0; i < count && task_tick(chart->task, 4); i++) {
    const SeriesPoint *point = &points[i];
    if (!isfinite(point->t)) continue;
    double x = axis_position(&chart->x, point->t);
    PixelColumn *column = &columns[(int)x];
    if (!column->is_used) {
      *column = (PixelColumn){true, x, .band = NO_EXTENT, .line = NO_EXTENT, .times = NO_EXTENT};
    }
    column->x = min_real(x, column->x);
    if (has_fence(point)) gather_fences(chart, column, point);
    if (isfinite(point->x)) gather_value(chart, column, point);
    mark_if_outside(chart, outside, point, x, i);
  }
}

// Moves the used columns to the front, and returns their number.
static int keep_used_columns(PixelColumn *columns) {
  int used = 0;
  for (int i = 0; i < CHART_WIDTH; i++) {
    if (columns[i].is_used) columns[used++] = columns[i];
  }
  return used;
}

// One shape: along the top of the columns, and back along their bottom.
static void draw_band_piece(sqlite3_str *out, const PixelColumn *columns, int count) {
  sqlite3_str_appendall(out, "<path d=\"");
  for (int i = 0; i < count; i++) {
    sqlite3_str_appendf(out, "%s%.1f %.1f", i == 0 ? "M" : "L", columns[i].x, columns[i].band.low);
  }
  for (int i = count - 1; i >= 0; i--) {
    sqlite3_str_appendf(out, "L%.1f %.1f", columns[i].x, columns[i].band.high);
  }
  sqlite3_str_appendall(out, "z\" " STYLE_BAND "/>\n");
}

// The band breaks where there are no fences.
static void draw_band(sqlite3_str *out, const PixelColumn *columns, int count) {
  int begin = 0;
  while (begin < count) {
    int end = begin;
    while (end < count && !extent_is_empty(columns[end].band)) end++;
    if (end > begin) draw_band_piece(out, columns + begin, end - begin);
    begin = end + 1;
  }
}

// The line breaks at missing values. One that has no neighbour is drawn as a small square.
static void draw_series_line(sqlite3_str *out, const PixelColumn *columns, int count) {
  sqlite3_str_appendall(out, "<path " STYLE_SERIES_LINE " d=\"");
  for (int i = 0; i < count; i++) {
    const PixelColumn *column = &columns[i];
    if (extent_is_empty(column->line)) continue;
    bool starts_run = i == 0 || extent_is_empty(columns[i - 1].line);
    bool ends_run = i == count - 1 || extent_is_empty(columns[i + 1].line);
    sqlite3_str_appendf(out, "%s%.1f %.1f", starts_run ? "M" : "L", column->x, column->first);
    if (column->line.low < column->line.high) { // a vertical stroke through all its values
      sqlite3_str_appendf(out, "V%.1fV%.1fV%.1f", column->line.low, column->line.high,
                          column->last);
    }
    if (starts_run && ends_run) sqlite3_str_appendall(out, "m-1 -1h2v2h-2z");
  }
  sqlite3_str_appendall(out, "\"/>\n");
}

static void draw_outside_points(const Chart *chart, const SeriesPoint *points, const Marks *marks) {
  sqlite3_str_appendall(chart->out, "<g " STYLE_OUTLIER_POINT ">\n");
  for (int i = 0; i < marks->count; i++) {
    const Mark *mark = &marks->marks[i];
    Label time = axis_label(&chart->x, points[mark->row].t);
    Label value = axis_label(&chart->y, points[mark->row].x);
    draw_outlier(chart, mark, time.text, value.text);
  }
  sqlite3_str_appendall(chart->out, "</g>\n");
}

static void draw_series(const Chart *chart, const SeriesPoint *points, int64_t count) {
  Marks outside;
  PixelColumn *columns = arena_alloc_zeroed(chart->task, CHART_WIDTH, sizeof *columns);
  if (marks_begin(&outside, chart, outlier_budget(chart)) && columns) {
    gather_series(chart, points, count, columns, &outside);
    int used = keep_used_columns(columns);
    marks_thin(&outside);
    draw_band(chart->out, columns, used);
    draw_series_line(chart->out, columns, used);
    draw_outside_points(chart, points, &outside);
  }
}

void plot_series(Task *task, sqlite3_str *out, const SeriesPoint *points, int64_t count,
                 bool t_is_date, const PlotOptions *options) {
  ChartPlan plan = chart_plan(options);
  plan.x_kind.is_date = t_is_date;
  plan.x_kind.is_whole = true;
  bool any_fence = false;
  for (int64_t i = 0; i < count && task_tick(task, 2); i++) {
    if (!isfinite(points[i].t)) continue;
    axis_include(&plan.x, &plan.x_kind, points[i].t);
    axis_include(&plan.y, &plan.y_kind, points[i].x);
    extent_include(&plan.y, axis_coordinate(&plan.y_kind, points[i].low));
    extent_include(&plan.y, axis_coordinate(&plan.y_kind, points[i].high));
    axis_kind_include(&plan.x_kind, points[i].t);
    any_fence |= has_fence(&points[i]);
  }
  if (any_fence) {
    plan.legend[0] = (LegendEntry){"fences", KEY_AREA, STYLE_BAND};
    plan.legend[1] = (LegendEntry){"outside them", KEY_POINT, STYLE_OUTLIER_POINT};
  }
  if (extent_is_empty(plan.y)) plan.x = NO_EXTENT; // times alone are nothing to plot
  Chart chart;
  chart_begin(&chart, task, out, &plan);
  if (!extent_is_empty(plan.x)) draw_series(&chart, points, count);
  svg_end(out);
}
