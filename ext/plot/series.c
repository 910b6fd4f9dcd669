// A series over its band of fences, with the points outside it marked.
// Points are gathered by pixel column, which both orders and thins them.
#include "plot/marks.h"
#include "plot/plots.h"

#define STYLE_BAND "fill=\"" COLOR_DATA "\" fill-opacity=\"0.17\" stroke=\"" COLOR_DATA_FILL "\""

// In positions on the chart. The extents are empty where no point had a value, or a fence.
typedef struct {
  bool used;
  double x;
  Extent line, band;
  Extent t; // of the values, whose first and last are:
  double first, last;
} PixelColumn;

static void gather_point(const Chart *chart, PixelColumn *column, const SeriesPoint *point) {
  if (!isnan(point->low) || !isnan(point->high)) { // a missing fence leaves that side open
    extent_include(&column->band, axis_position(&chart->y, max_real(point->low, -INFINITY)));
    extent_include(&column->band, axis_position(&chart->y, min_real(point->high, INFINITY)));
  }
  if (!isfinite(point->x)) return;
  double y = axis_position(&chart->y, point->x);
  if (point->t < column->t.low) column->first = y;
  if (point->t >= column->t.high) column->last = y;
  extent_include(&column->t, point->t);
  extent_include(&column->line, y);
}

// One shape for each run of columns that have fences: along its top, and back along its bottom.
static void draw_band(sqlite3_str *out, const PixelColumn *columns, int count) {
  for (int begin = 0, end = 0; begin < count; begin = ++end) {
    for (; end < count && !extent_is_empty(columns[end].band); end++) {
      sqlite3_str_appendf(out, "%s%.1f %.1f", end == begin ? "<path d=\"M" : "L", columns[end].x,
                          columns[end].band.low);
    }
    for (int i = end - 1; i >= begin; i--) {
      sqlite3_str_appendf(out, "L%.1f %.1f", columns[i].x, columns[i].band.high);
    }
    if (end > begin) sqlite3_str_appendall(out, "z\" " STYLE_BAND "/>\n");
  }
}

// The line breaks at missing values. One that has no neighbour is drawn as a small square.
static void draw_series_line(sqlite3_str *out, const PixelColumn *columns, int count) {
  sqlite3_str_appendall(out, "<path fill=\"none\" stroke=\"" COLOR_DATA
                             "\" stroke-width=\"1.3\" stroke-linejoin=\"round\" d=\"");
  for (int i = 0; i < count; i++) {
    const PixelColumn *column = &columns[i];
    if (extent_is_empty(column->line)) continue;
    bool starts = i == 0 || extent_is_empty(column[-1].line);
    sqlite3_str_appendf(out, "%s%.1f %.1f", starts ? "M" : "L", column->x, column->first);
    if (column->line.low < column->line.high) {
      sqlite3_str_appendf(out, "V%.1fV%.1fV%.1f", column->line.low, column->line.high,
                          column->last);
    }
    if (starts && (i == count - 1 || extent_is_empty(column[1].line))) {
      sqlite3_str_appendall(out, "m-1 -1h2v2h-2z");
    }
  }
  sqlite3_str_appendall(out, "\"/>\n");
}

static void draw_series(const Chart *chart, const SeriesPoint *points, int64_t count,
                        PixelColumn *columns, Marks *outside) {
  for (int64_t i = 0; i < count && task_tick(chart->task, 4); i++) {
    const SeriesPoint *point = &points[i];
    if (!isfinite(point->t)) continue;
    double x = axis_position(&chart->x, point->t);
    PixelColumn *column = &columns[(int)x];
    if (!column->used) *column = (PixelColumn){true, x, NO_EXTENT, NO_EXTENT, .t = NO_EXTENT};
    column->x = min_real(x, column->x);
    gather_point(chart, column, point);
    Side side = fences_side(&(Fences){.low = point->low, .high = point->high}, point->x);
    if (!side_is_outlier(side) && !isinf(point->x)) continue;
    marks_add(outside, x, axis_position(&chart->y, point->x), i,
              side == SIDE_LOW ? -point->x : point->x);
  }
  int used = 0;
  for (int i = 0; i < CHART_WIDTH; i++) {
    if (columns[i].used) columns[used++] = columns[i];
  }
  draw_band(chart->out, columns, used);
  draw_series_line(chart->out, columns, used);
  marks_thin(outside);
  sqlite3_str_appendall(chart->out, "<g " STYLE_OUTLIER_POINT ">\n");
  for (const Mark *mark = outside->marks; mark < outside->marks + outside->count; mark++) {
    draw_outlier(chart, mark, axis_label(chart->task, &chart->x, points[mark->row].t).text,
                 axis_label(chart->task, &chart->y, points[mark->row].x).text);
  }
  sqlite3_str_appendall(chart->out, "</g>\n");
}

void plot_series(Task *task, sqlite3_str *out, const SeriesPoint *points, int64_t count,
                 bool t_is_date, const char *title) {
  ChartPlan plan = {title, .x = NO_EXTENT, .y = NO_EXTENT, .x_kind = {t_is_date, .is_whole = true}};
  bool any_fence = false;
  for (int64_t i = 0; i < count && task_tick(task, 2); i++) {
    if (!isfinite(points[i].t)) continue;
    extent_include(&plan.x, points[i].t);
    extent_include(&plan.y, points[i].x);
    extent_include(&plan.y, points[i].low);
    extent_include(&plan.y, points[i].high);
    axis_kind_include(&plan.x_kind, points[i].t);
    any_fence |= !isnan(points[i].low) || !isnan(points[i].high);
  }
  if (any_fence) {
    plan.legend[0] = (LegendEntry){"fences", KEY_AREA, STYLE_BAND};
    plan.legend[1] = (LegendEntry){"outside them", KEY_POINT, STYLE_OUTLIER_POINT};
  }
  if (extent_is_empty(plan.y)) plan.x = NO_EXTENT;
  Chart chart;
  chart_begin(&chart, task, out, &plan);
  Marks outside;
  PixelColumn *columns = task_alloc_zeroed(task, CHART_WIDTH, sizeof *columns);
  if (marks_begin(&outside, &chart, OUTLIER_BUDGET) && columns && !extent_is_empty(plan.x)) {
    draw_series(&chart, points, count, columns, &outside);
  }
  marks_end(&outside);
  sqlite3_free(columns);
  svg_end(out);
}
