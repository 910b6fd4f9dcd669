// The plots of points over numbers or dates: plot_scatter(x, y [, flag [, title]]) and
// plot_series(t, x, low, high [, title]).
#include "functions/plot_aggregate.h"
#include "sql/instant.h"

typedef struct {
  PlotState plot; // a row is a ScatterPoint or a SeriesPoint
  InstantReader instants;
  unsigned char marks[4]; // by argument
} PointPlotState;

// The first argument: a number, or a date as Unix time.
static double read_point_place(PointPlotState *state, sqlite3_value **arguments) {
  Task *task = &state->plot.base.task;
  return read_instant(task, &state->instants, cell_of(task, arguments[0]), "").high;
}

static inline double read_point_number(PointPlotState *state, sqlite3_value **arguments, int i) {
  return read_cell(&state->plot.base.task, arguments[i], &state->marks[i]);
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

static void draw_scatter_rows(PlotState *plot, sqlite3_str *out) {
  const PointPlotState *state = (PointPlotState *)plot;
  const ScatterPoint *points = (const ScatterPoint *)plot->rows.storage;
  plot_scatter(&plot->base.task, out, points, plot->rows.end, state->instants.saw_date,
               plot->title.text);
}

static void draw_series_rows(PlotState *plot, sqlite3_str *out) {
  const PointPlotState *state = (PointPlotState *)plot;
  const SeriesPoint *points = (const SeriesPoint *)plot->rows.storage;
  plot_series(&plot->base.task, out, points, plot->rows.end, state->instants.saw_date,
              plot->title.text);
}

static void end_point_plot(PlotState *plot) {
  PointPlotState *state = (PointPlotState *)plot;
  instant_reader_end(&state->instants);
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
  define_plot(registry, "plot_scatter", 2, 4, &scatter);
  define_plot(registry, "plot_series", 4, 5, &series);
}
