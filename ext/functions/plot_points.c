// The plots of points over numbers or dates: plot_scatter(x, y [, flag [, title [, options]]]) and
// plot_series(t, x, low, high [, title [, options]]).
#include "functions/plot_aggregate.h"
#include "sql/time_reader.h"

typedef struct {
  PlotState plot; // a row is a ScatterPoint or a SeriesPoint
  TimeReader times;
  SeenNotation notation[4]; // by argument
} PointPlotState;

// The first argument: a number, or a date as Unix time.
static double read_point_place(PointPlotState *state, sqlite3_value **arguments) {
  Task *task = &state->plot.base.task;
  if (state->times.has_plain_number) return read_cell(task, arguments[0], &state->notation[0]);
  Cell cell = cell_of(task, arguments[0]);
  if (cell_is_missing(cell)) return NAN;
  Wide time;
  if (read_date_cell(task, &state->times, cell, state->plot.rows.end - 1, &time)) return time.high;
  if (cell_number(cell, MARK_ANY).status == NUMBER_UNREADABLE)
    fail_not_a_time(task, &state->times, cell);
  return read_cell(task, arguments[0], &state->notation[0]);
}

static inline double read_point_number(PointPlotState *state, sqlite3_value **arguments, int i) {
  return read_cell(&state->plot.base.task, arguments[i], &state->notation[i]);
}

static void add_scatter_row(PlotState *plot, int count, sqlite3_value **arguments) {
  PointPlotState *state = (PointPlotState *)plot;
  Task *task = &plot->base.task;
  ScatterPoint *point = plot_push_row(plot);
  if (!point) return;
  point->x = read_point_place(state, arguments);
  point->y = read_point_number(state, arguments, 1);
  point->flag = 0;
  if (count < 3 || !task_ok(task)) return;
  point->flag = read_point_number(state, arguments, 2);
  if (task_ok(task)) return;
  task_amend(task, "; ", "this argument is the flag, so pass NULL for it before a title");
}

static void add_series_row(PlotState *plot, int count, sqlite3_value **arguments) {
  (void)count;
  PointPlotState *state = (PointPlotState *)plot;
  SeriesPoint *point = plot_push_row(plot);
  if (!point) return;
  point->t = read_point_place(state, arguments);
  point->x = read_point_number(state, arguments, 1);
  point->low = read_point_number(state, arguments, 2);
  point->high = read_point_number(state, arguments, 3);
}

// Returns whether the first argument held dates.
static bool finish_places(PlotState *plot) {
  TimeReader *times = &((PointPlotState *)plot)->times;
  time_reader_finish(&plot->base.task, times, plot->rows.storage, plot->rows.width,
                     "write the dates like 2024-01-31");
  if (times->has_dates && plot->options.x_log) {
    task_fail(&plot->base.task, "dates have no logarithm; leave out x_log");
  }
  return times->has_dates;
}

static void draw_scatter_rows(PlotState *plot, sqlite3_str *out) {
  bool has_dates = finish_places(plot);
  if (!task_ok(&plot->base.task)) return;
  const ScatterPoint *points = (const ScatterPoint *)plot->rows.storage;
  plot_scatter(&plot->base.task, out, points, plot->rows.end, has_dates, &plot->options);
}

static void draw_series_rows(PlotState *plot, sqlite3_str *out) {
  bool has_dates = finish_places(plot);
  if (!task_ok(&plot->base.task)) return;
  const SeriesPoint *points = (const SeriesPoint *)plot->rows.storage;
  plot_series(&plot->base.task, out, points, plot->rows.end, has_dates, &plot->options);
}

static void end_point_plot(PlotState *plot) {
  PointPlotState *state = (PointPlotState *)plot;
  time_reader_end(&state->times);
}

void define_point_plots(Registry *registry) {
  static const PlotKind scatter = {.state_size = sizeof(PointPlotState),
                                   .row_width = sizeof(ScatterPoint) / sizeof(double),
                                   .title_argument = 3,
                                   .add_row = add_scatter_row,
                                   .draw = draw_scatter_rows,
                                   .end = end_point_plot};
  static const PlotKind series = {.state_size = sizeof(PointPlotState),
                                  .row_width = sizeof(SeriesPoint) / sizeof(double),
                                  .title_argument = 4,
                                  .add_row = add_series_row,
                                  .draw = draw_series_rows,
                                  .end = end_point_plot};
  define_plot(registry, "plot_scatter", 2, 5, &scatter);
  define_plot(registry, "plot_series", 4, 6, &series);
}
