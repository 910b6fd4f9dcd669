// plot_grid(svg [, per_row]).
#include "functions/plot_aggregate.h"

enum { DEFAULT_PANELS_PER_ROW = 2 };

typedef struct {
  PlotState plot; // its rows are not used
  Constant per_row;
  int count;
  sqlite3_str *panels; // their texts, each ending in a NUL; NULL before the first
  PanelSize sizes[MAX_PANELS];
} GridState;

static void add_grid_panel(GridState *state, Cell svg) {
  Task *task = &state->plot.base.task;
  PanelSize size = {0};
  if (svg.type == SQLITE_TEXT) size = measure_panel(svg.bytes, svg.length);
  if (size.width == 0) {
    task_fail(task, "%s is not a plot; give the SVG of plot_box() or another plot function",
              cell_text(svg).text);
  }
  check_panel_count(task, state->count + 1, "panels");
  if (!task_ok(task)) return;
  if (!state->panels) state->panels = sqlite3_str_new(task_db(task));
  sqlite3_str_append(state->panels, svg.bytes, svg.length + 1);
  task->rc = sqlite3_str_errcode(state->panels);
  state->sizes[state->count++] = size;
}

static void add_grid_row(PlotState *plot, int count, sqlite3_value **arguments) {
  static const Parameter per_row = {"per_row", 1, MAX_PANELS, "a whole number from 1 to 200",
                                    .whole = true};
  GridState *state = (GridState *)plot;
  Task *task = &plot->base.task;
  if (count > 1) read_plot_constant(task, &state->per_row, arguments[1], &per_row);
  Cell svg = cell_of(task, arguments[0]);
  if (svg.type != SQLITE_NULL) add_grid_panel(state, svg);
}

static void draw_grid_panels(PlotState *plot, sqlite3_str *out) {
  GridState *state = (GridState *)plot;
  const char *panels = state->panels ? sqlite3_str_value(state->panels) : "";
  int per_row =
      constant_is_set(&state->per_row) ? (int)state->per_row.number : DEFAULT_PANELS_PER_ROW;
  plot_grid(&plot->base.task, out, panels, state->sizes, state->count, per_row);
}

static void end_grid(PlotState *plot) {
  GridState *state = (GridState *)plot;
  if (state->panels) sqlite3_free(sqlite3_str_finish(state->panels));
}

void define_plot_grid(Registry *registry) {
  static const PlotKind kind = {.state_size = sizeof(GridState),
                                .row_width = 1,
                                .add_row = add_grid_row,
                                .draw = draw_grid_panels,
                                .end = end_grid};
  define_plot(registry, "plot_grid", 1, 2, &kind);
}
