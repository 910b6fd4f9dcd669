// Box plots in ASCII, at most 80 columns wide:   o  |----[===M====]------|   oo
#include "plot/box_summary.h"

// A longer label gets a line of its own.
enum { TEXT_COLUMNS = 80, LONGEST_TEXT_LABEL = 24, TEXT_LABEL_GAP = 2 };

// The part of a line that is to the right of the labels.
typedef struct {
  char at[TEXT_COLUMNS + 1];
} TextLine;

static TextLine blank_line(void) {
  TextLine line = {""};
  memset(line.at, ' ', TEXT_COLUMNS);
  return line;
}

static int column_of(const Axis *axis, double x) { return (int)(axis_position(axis, x) + 0.5); }

// `pattern` is three characters: the left end, the filling and the right end.
static void fill_columns(TextLine *line, const Axis *axis, Extent extent, const char *pattern) {
  int first = column_of(axis, extent.low);
  int last = column_of(axis, extent.high);
  memset(line->at + first, pattern[1], (size_t)last - (size_t)first);
  line->at[first] = pattern[0];
  line->at[last] = pattern[2];
}

static char outlier_symbol(double x) {
  if (x == INFINITY) return '>';
  if (x == -INFINITY) return '<';
  return 'o';
}

static TextLine draw_text_box(Task *task, const Axis *axis, const BoxData *data, const Box *box) {
  TextLine line = blank_line();
  if (box->n > 0) {
    Extent quartiles = {box->fences.anchor_low, box->fences.anchor_high};
    fill_columns(&line, axis, box->whiskers, "|-|");
    fill_columns(&line, axis, quartiles, "[=]");
  }
  for (int64_t i = 0; box->outliers > 0 && i < data->count && task_tick(task, 1); i++) {
    double x = data->values[i];
    if (box_is_outlier(box, x)) line.at[column_of(axis, x)] = outlier_symbol(x);
  }
  if (box->n > 0) line.at[column_of(axis, box->median)] = 'M';
  return line;
}

// Appends the label, and from the column `margin` on the line, with no spaces at its end.
static void append_text_line(sqlite3_str *out, const char *label, int margin,
                             const TextLine *line) {
  sqlite3_str_appendall(out, label_shortened(label, TEXT_COLUMNS - 1, terminal_width).text);
  int column = (int)text_width(label, terminal_width);
  if (column > LONGEST_TEXT_LABEL) {
    sqlite3_str_appendall(out, "\n");
    column = 0;
  }
  int length = TEXT_COLUMNS;
  while (length > 0 && line->at[length - 1] == ' ') length--;
  if (length == 0) return;
  sqlite3_str_appendchar(out, margin - column, ' ');
  sqlite3_str_append(out, line->at, length);
}

// Centres the text on a column, but keeps it within the axis.
static void write_tick_label(TextLine *line, const Axis *axis, int column, const char *text) {
  int length = (int)strlen(text);
  int last_start = (int)axis->end + 1 - length;
  int64_t start = max_int(0, min_int(column - length / 2, last_start));
  memcpy(line->at + start, text, (size_t)length);
}

static void append_text_axis(sqlite3_str *out, const Axis *axis, int margin) {
  TextLine ruler = blank_line();
  TextLine labels = blank_line();
  fill_columns(&ruler, axis, axis->extent, "---");
  Ticks ticks;
  axis_ticks(axis, (TickRoom){.gap = 2, .per_width = 1.5, terminal_width}, &ticks);
  for (int i = 0; i < ticks.count; i++) {
    int column = column_of(axis, ticks.at[i].value);
    ruler.at[column] = '+';
    write_tick_label(&labels, axis, column, ticks.at[i].label.text);
  }
  append_text_line(out, "", margin, &ruler);
  sqlite3_str_appendall(out, "\n");
  append_text_line(out, "", margin, &labels);
}

// The columns that the labels take at the left.
static int text_label_margin(const BoxData *data, int count) {
  int margin = 0;
  for (int i = 0; i < count; i++) {
    int width = (int)text_width(data[i].label, terminal_width);
    if (width == 0) continue;
    int width_beside_box = width <= LONGEST_TEXT_LABEL ? width : 0;
    margin = (int)max_int(margin, width_beside_box + TEXT_LABEL_GAP);
  }
  return margin;
}

static void append_text_boxes(Task *task, sqlite3_str *out, const BoxData *data, const Box *boxes,
                              int count, Extent all) {
  int margin = text_label_margin(data, count);
  int last_column = TEXT_COLUMNS - 2 - margin; // some terminals wrap a line that is quite full
  Axis axis = axis_over(all, (AxisKind){0}, 0, last_column);
  for (int i = 0; i < count; i++) {
    TextLine line = draw_text_box(task, &axis, &data[i], &boxes[i]);
    append_text_line(out, data[i].label, margin, &line);
    sqlite3_str_appendall(out, "\n");
  }
  append_text_axis(out, &axis, margin);
}

void plot_boxes_as_text(Task *task, sqlite3_str *out, const BoxData *data, int count) {
  Extent all = NO_EXTENT;
  Box *boxes = summarize_boxes(task, data, count, &all);
  if (!boxes) return;
  if (extent_is_empty(all)) {
    sqlite3_str_appendall(out, NOTHING_TO_PLOT);
  } else {
    append_text_boxes(task, out, data, boxes, count, all);
  }
}
