// plot_box(x [, label [, title [, options]]]) and plot_box_text(x [, label]).
#include "functions/plot_aggregate.h"
#include "sql/cell_label.h"
#include "sql/cell_set.h"
#include "stats/grouping.h"
#include "stats/order/ranking.h"

typedef struct {
  PlotState plot; // a row is one value
  SeenNotation notation;
  CellSet labels;
  int32_t *label_of_row; // numbers in `labels`
  int64_t label_capacity;
} BoxPlotState;

// The rows divided by label, in the order in which they are drawn. Its arrays are in the arena.
typedef struct {
  int count;
  BoxData boxes[MAX_PANELS];
  Label *names;    // NULL without labels
  double *grouped; // the values, label after label; NULL if they came in that order
} BoxList;

static void add_box_label(BoxPlotState *state, sqlite3_value *label) {
  Task *task = &state->plot.base.task;
  int64_t rows = state->plot.rows.end;
  if (rows > state->label_capacity) {
    int32_t *grown =
        task_reserve(task, state->label_of_row, &state->label_capacity, rows, sizeof *grown);
    if (!grown) return;
    state->label_of_row = grown;
  }
  state->labels.width = 1;
  state->label_of_row[rows - 1] = cell_set_add_values(task, &state->labels, &label);
  check_panel_count(task, state->labels.count, "labels");
}

static void add_box_row(PlotState *plot, int count, sqlite3_value **arguments) {
  BoxPlotState *state = (BoxPlotState *)plot;
  double *value = plot_push_row(plot);
  if (!value) return;
  *value = read_cell(&plot->base.task, arguments[0], &state->notation);
  if (count > 1) add_box_label(state, arguments[1]);
}

// A label that is NULL on every row only holds the place before a title.
static bool has_box_labels(const CellSet *labels) {
  return labels->count > 1 || (labels->count == 1 && labels->tuples[0].type != SQLITE_NULL);
}

// Labels that are all numbers go in numeric order, with missing ones last. Others stay in the order
// in which they came.
static void order_box_labels(Task *task, const CellSet *labels, Ranked *order) {
  bool all_numeric = true;
  for (int i = 0; i < labels->count; i++) {
    ParsedNumber parsed = cell_number(labels->tuples[i], MARK_ANY);
    bool is_number = parsed.status == NUMBER_OK;
    if (!is_number && parsed.status != NUMBER_MISSING) all_numeric = false;
    order[i] = (Ranked){.key = is_number ? parsed.number : INFINITY, .row = i};
  }
  if (all_numeric) sort_ranked(task, order, labels->count, NULL, NULL);
}

// Gives `grouped` for a BoxList, and where each label's values end.
static double *group_values_by_label(BoxPlotState *state, int32_t *ends) {
  Task *task = &state->plot.base.task;
  const Queue *rows = &state->plot.rows;
  int32_t *arranged =
      arrange_by_group(task, state->label_of_row, rows->end, ends, (int32_t)state->labels.count);
  if (!arranged) return NULL;
  double *grouped = arena_alloc(task, rows->end, sizeof *grouped);
  for (int64_t i = 0; grouped && i < rows->end && task_tick(task, 2); i++) {
    grouped[i] = rows->storage[arranged[i]];
  }
  sqlite3_free(arranged);
  return grouped;
}

// False on failure.
static bool box_list_begin(BoxList *list, BoxPlotState *state) {
  Task *task = &state->plot.base.task;
  const Queue *rows = &state->plot.rows;
  *list = (BoxList){.count = 1, .boxes = {{"", rows->storage, rows->end}}};
  if (!has_box_labels(&state->labels)) return true;

  int32_t ends[MAX_PANELS] = {0};
  Ranked order[MAX_PANELS] = {{0}};
  list->count = (int)state->labels.count;
  list->grouped = group_values_by_label(state, ends);
  list->names = arena_alloc(task, list->count, sizeof *list->names);
  if (!list->names) return false;
  order_box_labels(task, &state->labels, order);
  const double *values = list->grouped ? list->grouped : rows->storage;
  for (int i = 0; i < list->count; i++) {
    int32_t label = order[i].row;
    int32_t begin = label > 0 ? ends[label - 1] : 0;
    list->names[i] = cell_label(state->labels.tuples[label]);
    list->boxes[i] = (BoxData){list->names[i].text, values + begin, ends[label] - begin};
  }
  return task_ok(task);
}

static void draw_boxes_as_svg(PlotState *plot, sqlite3_str *out) {
  BoxList list;
  if (box_list_begin(&list, (BoxPlotState *)plot)) {
    plot_boxes(&plot->base.task, out, list.boxes, list.count, &plot->options);
  }
}

static void draw_boxes_as_text(PlotState *plot, sqlite3_str *out) {
  BoxList list;
  if (box_list_begin(&list, (BoxPlotState *)plot)) {
    plot_boxes_as_text(&plot->base.task, out, list.boxes, list.count);
  }
}

static void end_box_plot(PlotState *plot) {
  BoxPlotState *state = (BoxPlotState *)plot;
  cell_set_end(&state->labels);
  sqlite3_free(state->label_of_row);
}

void define_box_plots(Registry *registry) {
  static const PlotKind svg = {.state_size = sizeof(BoxPlotState),
                               .row_width = 1,
                               .title_argument = 2,
                               .add_row = add_box_row,
                               .draw = draw_boxes_as_svg,
                               .end = end_box_plot};
  static const PlotKind text = {.state_size = sizeof(BoxPlotState),
                                .row_width = 1,
                                .add_row = add_box_row,
                                .draw = draw_boxes_as_text,
                                .end = end_box_plot};
  define_plot(registry, "plot_box", 1, 4, &svg);
  define_plot(registry, "plot_box_text", 1, 2, &text);
}
