// What the plot aggregates share. Each gathers its rows as doubles, and at the end hands them to
// plot/ to draw. A new one is a PlotKind and a call of define_plot().
#ifndef OUTLIER_FUNCTIONS_PLOT_AGGREGATE_H
#define OUTLIER_FUNCTIONS_PLOT_AGGREGATE_H

#include "base/queue.h"
#include "functions/aggregate.h"
#include "plot/plots.h"
#include "sql/parameters.h"

// The first member of each kind's own state.
typedef struct {
  Aggregate base;
  Queue rows;
  bool has_title, has_options;
  PlotOptions options;
} PlotState;

typedef struct {
  size_t state_size;
  int row_width;      // in doubles
  int title_argument; // its index, which the options follow; 0 if the plot has neither
  void (*add_row)(PlotState *state, int count, sqlite3_value **arguments);
  void (*draw)(PlotState *state, sqlite3_str *out);
  void (*end)(PlotState *state); // frees what the kind's own state holds
} PlotKind;

// `kind` must outlive the connection.
INTERNAL void define_plot(Registry *registry, const char *name, int least_arguments,
                          int most_arguments, const PlotKind *kind);

// The place of a new row, or NULL on failure.
static inline void *plot_push_row(PlotState *state) {
  return queue_push(&state->rows, &state->base.task);
}

// NULLs are passed over, since a join or a window may leave some rows without the value.
static inline void read_plot_constant(Task *task, Constant *constant, sqlite3_value *value,
                                      const Parameter *parameter) {
  if (constant_is_repeated(constant, value) || sqlite3_value_type(value) == SQLITE_NULL) return;
  double number = read_parameter(task, value, *parameter);
  keep_constant(task, constant, parameter->name, value, number);
}

// Fails past MAX_PANELS. `things` says what was counted, as in "labels".
INTERNAL void check_panel_count(Task *task, int64_t count, const char *things);

INTERNAL void define_box_plots(Registry *registry);
INTERNAL void define_point_plots(Registry *registry);
INTERNAL void define_index_plot(Registry *registry);
INTERNAL void define_histogram(Registry *registry);
INTERNAL void define_plot_grid(Registry *registry);

#endif
