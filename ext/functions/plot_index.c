// plot_index(id, value [, cutoff [, title [, options]]]).
#include "functions/plot_aggregate.h"
#include "sql/cell_label.h"
#include "sql/cell_log.h"

typedef struct {
  PlotState plot; // a row is a Stem
  SeenNotation notation;
  CellLog ids; // as they were given, for the labels
  Constant cutoff;
} IndexPlotState;

// Keeps the id, and gives it as a number, or NaN if it is none.
static double add_stem_id(IndexPlotState *state, sqlite3_value *value) {
  Task *task = &state->plot.base.task;
  Cell id = cell_of(task, value);
  if (id.type == SQLITE_INTEGER) {
    cell_log_add_integer(task, &state->ids, id.integer);
    return (double)id.integer;
  }
  cell_log_add(task, &state->ids, id);
  return cell_number(id, MARK_ANY).number;
}

static void add_index_row(PlotState *plot, int count, sqlite3_value **arguments) {
  static const Parameter cutoff = {"the cutoff", -INFINITY, INFINITY, "a number", .required = true};
  IndexPlotState *state = (IndexPlotState *)plot;
  Task *task = &plot->base.task;
  Stem *stem = plot_push_row(plot);
  if (!stem) return;
  stem->id = add_stem_id(state, arguments[0]);
  stem->value = read_cell(task, arguments[1], &state->notation);
  if (count > 2) read_plot_constant(task, &state->cutoff, arguments[2], &cutoff);
}

static Label label_of_stem(void *ids, int64_t row) { return cell_label(cell_log_at(ids, row, 0)); }

static void draw_index_rows(PlotState *plot, sqlite3_str *out) {
  IndexPlotState *state = (IndexPlotState *)plot;
  StemData data = {
      .stems = (const Stem *)plot->rows.storage,
      .count = plot->rows.end,
      .cutoff = constant_is_set(&state->cutoff) ? state->cutoff.number : NAN,
      .ids = {.name_of = label_of_stem, .context = &state->ids, .count = plot->rows.end}};
  plot_stems(&plot->base.task, out, &data, &plot->options);
}

static void end_index_plot(PlotState *plot) {
  IndexPlotState *state = (IndexPlotState *)plot;
  cell_log_end(&state->ids);
}

void define_index_plot(Registry *registry) {
  static const PlotKind kind = {.state_size = sizeof(IndexPlotState),
                                .row_width = sizeof(Stem) / sizeof(double),
                                .title_argument = 3,
                                .add_row = add_index_row,
                                .draw = draw_index_rows,
                                .end = end_index_plot};
  define_plot(registry, "plot_index", 2, 5, &kind);
}
