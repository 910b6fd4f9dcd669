#include "functions/plot_aggregate.h"

#include "functions/functions.h"
#include "sql/cell_label.h"
#include "sql/options.h"

void check_panel_count(Task *task, int64_t count, const char *things) {
  if (count <= MAX_PANELS) return;
  task_fail(task, "more than the limit of %d %s in a plot; plot fewer at a time", MAX_PANELS,
            things);
}

// NULL when out of memory.
static inline PlotState *plot_state(sqlite3_context *context, const PlotKind *kind) {
  bool is_new;
  PlotState *state = aggregate_state(context, kind->state_size, &is_new);
  if (is_new) queue_begin(&state->rows, kind->row_width);
  return state;
}

// The first title that is not NULL is used.
static void read_plot_title(PlotState *state, sqlite3_value *value) {
  Cell title = cell_of(&state->base.task, value);
  if (title.type == SQLITE_NULL) return;
  state->has_title = true;
  state->options.title = cell_label(title);
}

static Label read_axis_label(Task *task, const Arguments *given, const char *name) {
  sqlite3_value *label = argument(given, name);
  return label ? cell_label(cell_of(task, label)) : (Label){""};
}

// And likewise the first options.
static void read_plot_options(PlotState *state, sqlite3_value *json) {
  static const Option options[] = {
      {.name = "x_label"},
      {.name = "y_label"},
      {"x_log", .number = {NULL, 0, 1, "true or false", .whole = true}},
      {"y_log", .number = {NULL, 0, 1, "true or false", .whole = true}}};
  if (sqlite3_value_type(json) == SQLITE_NULL) return;
  state->has_options = true;
  Task *task = &state->base.task;
  Arguments given = {options, COUNT_OF(options), {0}};
  arguments_from_json(task, &given, json);
  state->options.x_label = read_axis_label(task, &given, "x_label");
  state->options.y_label = read_axis_label(task, &given, "y_label");
  state->options.x_log = argument_number(task, &given, "x_log") == 1;
  state->options.y_log = argument_number(task, &given, "y_log") == 1;
  arguments_free(&given);
}

static void plot_step(sqlite3_context *context, int count, sqlite3_value **arguments) {
  const PlotKind *kind = function_of(context)->data;
  PlotState *state = plot_state(context, kind);
  if (!state) return;
  bool is_given_title = kind->title_argument > 0 && count > kind->title_argument;
  if (is_given_title && !state->has_title) read_plot_title(state, arguments[kind->title_argument]);
  if (is_given_title && !state->has_options && count > kind->title_argument + 1) {
    read_plot_options(state, arguments[kind->title_argument + 1]);
  }
  kind->add_row(state, count, arguments);
  aggregate_report(context, &state->base);
}

// With no rows there is still a picture, which says so.
static void plot_final(sqlite3_context *context) {
  const PlotKind *kind = function_of(context)->data;
  PlotState *state = plot_state(context, kind);
  if (!state) return;
  Task *task = &state->base.task;
  if (task_ok(task)) {
    sqlite3_str *out = sqlite3_str_new(task_db(task));
    kind->draw(state, out);
    result_string(context, task, out);
  }
  result_end_task(context, task);
  kind->end(state);
  queue_end(&state->rows);
}

void define_plot(Registry *registry, const char *name, int least_arguments, int most_arguments,
                 const PlotKind *kind) {
  const Callbacks callbacks = {.step = plot_step, .final = plot_final};
  define_function(registry,
                  (Definition){name, least_arguments, most_arguments, callbacks, .data = kind});
}

void define_plot_functions(Registry *registry) {
  define_box_plots(registry);
  define_point_plots(registry);
  define_index_plot(registry);
  define_histogram(registry);
  define_plot_grid(registry);
}
