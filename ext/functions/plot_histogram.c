// plot_histogram(x [, title [, options]]).
#include "functions/plot_aggregate.h"
#include "stats/rules/auto.h"

typedef struct {
  PlotState plot; // a row is one value
  SeenNotation notation;
  Scratch scratch;
} HistogramState;

static void add_histogram_row(PlotState *plot, int count, sqlite3_value **arguments) {
  (void)count;
  HistogramState *state = (HistogramState *)plot;
  double *value = plot_push_row(plot);
  if (value) *value = read_cell(&plot->base.task, arguments[0], &state->notation);
}

static void draw_histogram_rows(PlotState *plot, sqlite3_str *out) {
  HistogramState *state = (HistogramState *)plot;
  Task *task = &plot->base.task;
  HistogramData data = {.values = plot->rows.storage, .count = plot->rows.end};
  Sample sample;
  sample_of_column(&sample, task, data.values, data.count, &state->scratch);
  RuleSetting setting = rule_default(auto_rule());
  data.fences = rule_fences(&setting, &sample);
  plot_histogram(task, out, &data, &plot->options);
}

static void end_histogram(PlotState *plot) {
  sqlite3_free(((HistogramState *)plot)->scratch.values);
}

void define_histogram(Registry *registry) {
  static const PlotKind kind = {.state_size = sizeof(HistogramState),
                                .row_width = 1,
                                .title_argument = 1,
                                .add_row = add_histogram_row,
                                .draw = draw_histogram_rows,
                                .end = end_histogram};
  define_plot(registry, "plot_histogram", 1, 3, &kind);
}
