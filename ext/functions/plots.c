// The plot aggregates: each gathers its rows as doubles, and hands them to plot/ at the end.
#include "plot/plots.h"

#include "base/queue.h"
#include "functions/aggregate.h"
#include "functions/functions.h"
#include "plot/marks.h"
#include "sql/cell_label.h"
#include "sql/cell_log.h"
#include "sql/cell_set.h"
#include "sql/instant.h"
#include "sql/parameters.h"
#include "stats/grouping.h"
#include "stats/order/ranking.h"

typedef struct {
  Aggregate base;
  const struct PlotKind *kind;
  Queue rows;
  unsigned char marks[4];
  bool has_title;
  Label title;

  Constant parameter; // the cutoff, or the panels in a row

  CellSet labels; // box plots
  int32_t *label_of;
  int64_t label_capacity;
  CellLog ids;            // index plots
  InstantReader instants; // series and scatter plots
  sqlite3_str *panels;    // grids
  PanelSize sizes[MAX_PANELS];
} PlotState;

typedef struct PlotKind {
  int width;          // of a row
  int title_argument; // 0 for none
  void (*read_row)(PlotState *state, double *row, int count, sqlite3_value **arguments);
  void (*draw)(PlotState *state, Task *task, sqlite3_str *out);
} PlotKind;

static void read_plot_cells(PlotState *state, double *row, int first, int end,
                            sqlite3_value **arguments) {
  for (int i = first; i < end; i++) {
    row[i] = read_cell(&state->base.task, arguments[i], &state->marks[i]);
  }
}

// NULLs are passed over, since a join or a window may leave some rows without the value.
static void read_plot_parameter(PlotState *state, sqlite3_value *value, Parameter parameter) {
  if (constant_is_repeated(&state->parameter, value)) return;
  if (sqlite3_value_type(value) == SQLITE_NULL) return;
  Task *task = &state->base.task;
  double number = read_parameter(task, value, parameter);
  keep_constant(task, &state->parameter, parameter.name, value, number);
}

static void check_panel_count(Task *task, int64_t count, const char *things) {
  if (count <= MAX_PANELS) return;
  task_fail(task, "more than the limit of %d %s in a plot; plot fewer at a time", MAX_PANELS,
            things);
}

static void read_box_row(PlotState *state, double *row, int count, sqlite3_value **arguments) {
  Task *task = &state->base.task;
  read_plot_cells(state, row, 0, 1, arguments);
  if (count < 2) return;
  int32_t *label_of = state->label_of;
  if (state->rows.end > state->label_capacity) {
    label_of =
        task_reserve(task, label_of, &state->label_capacity, state->rows.end, sizeof(int32_t));
  }
  if (!label_of) return;
  state->label_of = label_of;
  state->labels.width = 1;
  label_of[state->rows.end - 1] = cell_set_add_values(task, &state->labels, arguments + 1);
  check_panel_count(task, state->labels.count, "labels");
}

// Labels that are all numbers go in numeric order, and others in the order in which they came.
static void order_labels(Task *task, const CellSet *labels, Ranked *order) {
  bool numeric = true;
  for (int i = 0; i < labels->count; i++) {
    ParsedNumber parsed = cell_number(labels->tuples[i], MARK_ANY);
    numeric &= parsed.status <= NUMBER_MISSING;
    order[i] = (Ranked){parsed.status == NUMBER_OK ? parsed.number : INFINITY, i};
  }
  if (numeric) sort_ranked(task, order, labels->count, NULL, NULL);
}

static void draw_either_boxes(PlotState *state, Task *task, sqlite3_str *out, bool as_text) {
  const CellSet *labels = &state->labels;
  bool labelled = labels->count > 1 || (labels->count == 1 && labels->tuples->type != SQLITE_NULL);
  int count = labelled ? (int)labels->count : 1;
  BoxData boxes[MAX_PANELS] = {{"", state->rows.storage, state->rows.end}};
  Label *names = task_alloc(task, count, sizeof *names);
  int32_t ends[MAX_PANELS] = {0};
  int32_t *arranged =
      labelled ? arrange_by_group(task, state->label_of, state->rows.end, ends, count) : NULL;
  double *values = arranged ? task_alloc(task, state->rows.end, sizeof(double)) : NULL;
  for (int64_t i = 0; values && i < state->rows.end && task_tick(task, 2); i++) {
    values[i] = state->rows.storage[arranged[i]];
  }
  Ranked order[MAX_PANELS] = {{0}};
  order_labels(task, labels, order);
  for (int i = 0; names && labelled && i < count; i++) {
    int32_t label = order[i].row, begin = label ? ends[label - 1] : 0;
    names[i] = cell_label(labels->tuples[label]);
    boxes[i] = (BoxData){names[i].text, (values ? values : state->rows.storage) + begin,
                         ends[label] - begin};
  }
  if (task_ok(task) && as_text) plot_boxes_as_text(task, out, boxes, count);
  if (task_ok(task) && !as_text) {
    plot_boxes(task, out, boxes, count, state->title.text, OUTLIER_BUDGET);
  }
  sqlite3_free(names);
  sqlite3_free(arranged);
  sqlite3_free(values);
}

static void draw_svg_boxes(PlotState *state, Task *task, sqlite3_str *out) {
  draw_either_boxes(state, task, out, false);
}
static void draw_text_boxes(PlotState *state, Task *task, sqlite3_str *out) {
  draw_either_boxes(state, task, out, true);
}

static void read_scatter_row(PlotState *state, double *row, int count, sqlite3_value **arguments) {
  Task *task = &state->base.task;
  row[0] = read_instant(task, &state->instants, cell_of(task, arguments[0]), "").high;
  row[2] = 0;
  read_plot_cells(state, row, 1, 2, arguments);
  if (count < 3 || !task_ok(task)) return;
  read_plot_cells(state, row, 2, 3, arguments);
  task_amend(task, "; ", "this argument is the flag, so pass NULL for it before a title");
}

static void draw_scatter(PlotState *state, Task *task, sqlite3_str *out) {
  plot_scatter(task, out, (const ScatterPoint *)state->rows.storage, state->rows.end,
               state->instants.saw_date, state->title.text);
}

static void read_index_row(PlotState *state, double *row, int count, sqlite3_value **arguments) {
  Task *task = &state->base.task;
  Cell id = cell_of(task, arguments[0]);
  if (id.type == SQLITE_INTEGER) {
    row[0] = (double)id.integer;
    cell_log_add_integer(task, &state->ids, id.integer);
  } else {
    row[0] = cell_number(id, MARK_ANY).number;
    cell_log_add(task, &state->ids, id);
  }
  read_plot_cells(state, row, 1, 2, arguments);
  if (count < 3) return;
  read_plot_parameter(state, arguments[2],
                      (Parameter){"the cutoff", -INFINITY, INFINITY, "a number", .required = true});
}

static Label name_of_stem(void *ids, int64_t stem) { return cell_label(cell_log_at(ids, stem, 0)); }

static void draw_index(PlotState *state, Task *task, sqlite3_str *out) {
  StemData data = {(const Stem *)state->rows.storage,
                   state->rows.end,
                   constant_is_set(&state->parameter) ? state->parameter.number : NAN,
                   {name_of_stem, &state->ids, state->rows.end}};
  plot_stems(task, out, &data, state->title.text);
}

static void read_series_row(PlotState *state, double *row, int count, sqlite3_value **arguments) {
  (void)count;
  Task *task = &state->base.task;
  row[0] = read_instant(task, &state->instants, cell_of(task, arguments[0]), "").high;
  read_plot_cells(state, row, 1, 4, arguments);
}

static void draw_any_series(PlotState *state, Task *task, sqlite3_str *out) {
  plot_series(task, out, (const SeriesPoint *)state->rows.storage, state->rows.end,
              state->instants.saw_date, state->title.text);
}

static void read_grid_row(PlotState *state, double *row, int count, sqlite3_value **arguments) {
  Task *task = &state->base.task;
  *row = 0;
  if (count > 1) {
    read_plot_parameter(
        state, arguments[1],
        (Parameter){"per_row", 1, MAX_PANELS, "a whole number from 1 to 200", .whole = true});
  }
  Cell svg = cell_of(task, arguments[0]);
  if (svg.type == SQLITE_NULL) {
    state->rows.end--; // the rows only count the panels
    return;
  }
  PanelSize size = svg.type == SQLITE_TEXT ? measure_panel(svg.bytes, svg.length) : (PanelSize){0};
  if (!size.width) {
    task_fail(task, "%s is not a plot; give the SVG of plot_box() or another plot function",
              cell_text(svg).text);
  }
  check_panel_count(task, state->rows.end, "panels");
  if (!task_ok(task)) return;
  if (!state->panels) state->panels = sqlite3_str_new(task_db(task));
  sqlite3_str_append(state->panels, svg.bytes, svg.length + 1);
  task->rc = sqlite3_str_errcode(state->panels);
  state->sizes[state->rows.end - 1] = size;
}

static void draw_grid(PlotState *state, Task *task, sqlite3_str *out) {
  plot_grid(task, out, state->panels ? sqlite3_str_value(state->panels) : "", state->sizes,
            (int)state->rows.end,
            constant_is_set(&state->parameter) ? (int)state->parameter.number : 2);
}

// NULL when out of memory.
static inline PlotState *plot_state(sqlite3_context *context) {
  bool is_new;
  PlotState *state = aggregate_state(context, sizeof *state, &is_new);
  if (is_new) {
    state->kind = state->base.function->data;
    queue_begin(&state->rows, state->kind->width);
  }
  return state;
}

static void plot_step(sqlite3_context *context, int count, sqlite3_value **arguments) {
  PlotState *state = plot_state(context);
  if (!state) return;
  Task *task = &state->base.task;
  const PlotKind *kind = state->kind;
  if (!state->has_title && kind->title_argument && count > kind->title_argument) {
    Cell title = cell_of(task, arguments[kind->title_argument]);
    state->has_title = title.type != SQLITE_NULL;
    if (state->has_title) state->title = cell_label(title);
  }
  double *row = queue_push(&state->rows, task);
  if (row) kind->read_row(state, row, count, arguments);
  aggregate_report(context, &state->base);
}

// With no rows there is still a picture, which says so.
static void plot_final(sqlite3_context *context) {
  PlotState *state = plot_state(context);
  if (!state) return;
  Task *task = &state->base.task;
  if (task_ok(task)) {
    sqlite3_str *out = sqlite3_str_new(task_db(task));
    state->kind->draw(state, task, out);
    result_string(context, task, out);
  }
  result_end_task(context, task);
  queue_end(&state->rows);
  cell_set_end(&state->labels);
  sqlite3_free(state->label_of);
  cell_log_end(&state->ids);
  instant_reader_end(&state->instants);
  if (state->panels) sqlite3_free(sqlite3_str_finish(state->panels));
}

void define_plot_functions(Registry *registry) {
  static const PlotKind box = {1, 2, read_box_row, draw_svg_boxes};
  static const PlotKind box_text = {1, 0, read_box_row, draw_text_boxes};
  static const PlotKind scatter = {3, 3, read_scatter_row, draw_scatter};
  static const PlotKind stems = {2, 3, read_index_row, draw_index};
  static const PlotKind series = {4, 4, read_series_row, draw_any_series};
  static const PlotKind grid = {1, 0, read_grid_row, draw_grid};
  const Callbacks plot = {.step = plot_step, .final = plot_final};
  const Definition definitions[] = {
      {"plot_box", 1, 3, plot, .data = &box},
      {"plot_box_text", 1, 2, plot, .data = &box_text},
      {"plot_scatter", 2, 4, plot, .data = &scatter},
      {"plot_index", 2, 4, plot, .data = &stems},
      {"plot_series", 4, 5, plot, .data = &series},
      {"plot_grid", 1, 2, plot, .data = &grid},
  };
  define_functions(registry, definitions, COUNT_OF(definitions));
}
