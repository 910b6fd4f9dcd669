// Box plots in ASCII, at most 80 columns wide:   o  |----[===M====]------|   oo
#include "plot/box_summary.h"

enum { TEXT_COLUMNS = 80, LONGEST_TEXT_LABEL = 24 };

typedef struct {
  char at[TEXT_COLUMNS + 1];
} TextLine;

static TextLine blank_line(void) {
  TextLine line = {""};
  memset(line.at, ' ', TEXT_COLUMNS);
  return line;
}

static int column_of(const Axis *axis, double x) { return (int)(axis_position(axis, x) + 0.5); }

static void fill_columns(TextLine *line, const Axis *axis, Extent extent,
                         const char ends_and_fill[3]) {
  int first = column_of(axis, extent.low), last = column_of(axis, extent.high);
  memset(line->at + first, ends_and_fill[1], (size_t)last - (size_t)first);
  line->at[first] = ends_and_fill[0];
  line->at[last] = ends_and_fill[2];
}

static TextLine draw_text_box(Task *task, const Axis *axis, const BoxData *data, const Box *box) {
  TextLine line = blank_line();
  if (box->n > 0) {
    fill_columns(&line, axis, box->whiskers, "|-|");
    fill_columns(&line, axis, (Extent){box->fences.anchor_low, box->fences.anchor_high}, "[=]");
  }
  for (int64_t i = 0; box->outliers && i < data->count && task_tick(task, 1); i++) {
    double x = data->values[i];
    if (!box_marks(box, x)) continue;
    line.at[column_of(axis, x)] = (char)(x == INFINITY ? '>' : x == -INFINITY ? '<' : 'o');
  }
  if (box->n > 0) line.at[column_of(axis, box->median)] = 'M';
  return line;
}

static void append_text_line(sqlite3_str *out, const char *label, int margin,
                             const TextLine *line) {
  int length = TEXT_COLUMNS;
  while (length > 0 && line->at[length - 1] == ' ') length--;
  int width = (int)text_width(label, terminal_width);
  bool on_own_line = width > LONGEST_TEXT_LABEL;
  sqlite3_str_appendf(out, "%s%s", label_shortened(label, TEXT_COLUMNS - 1, terminal_width).text,
                      on_own_line ? "\n" : "");
  if (length > 0) sqlite3_str_appendchar(out, on_own_line ? margin : margin - width, ' ');
  sqlite3_str_append(out, line->at, length);
}

static void append_text_axis(Task *task, sqlite3_str *out, const Axis *axis, int margin) {
  TextLine rule = blank_line(), labels = blank_line();
  fill_columns(&rule, axis, axis->extent, "---");
  Ticks ticks;
  axis_ticks(task, axis, (TickRoom){2, 1.5, terminal_width}, &ticks);
  for (int i = 0; i < ticks.count; i++) {
    int column = column_of(axis, ticks.at[i].value), length = (int)strlen(ticks.at[i].label.text);
    rule.at[column] = '+';
    memcpy(labels.at + max_int(0, min_int(column - length / 2, (int)axis->end + 1 - length)),
           ticks.at[i].label.text, (size_t)length);
  }
  append_text_line(out, "", margin, &rule);
  sqlite3_str_appendall(out, "\n");
  append_text_line(out, "", margin, &labels);
}

void plot_boxes_as_text(Task *task, sqlite3_str *out, const BoxData *data, int count) {
  Extent all = NO_EXTENT;
  Box *boxes = summarize_boxes(task, data, count, &all);
  if (boxes && extent_is_empty(all)) {
    sqlite3_str_appendall(out, NOTHING_TO_PLOT);
  } else if (boxes) {
    int margin = 0;
    for (int i = 0; i < count; i++) {
      int width = (int)text_width(data[i].label, terminal_width);
      if (width > 0) margin = (int)max_int(margin, 2 + (width <= LONGEST_TEXT_LABEL ? width : 0));
    }
    Axis axis = axis_over(all, (AxisKind){0}, 0, TEXT_COLUMNS - 2 - margin);
    for (int i = 0; i < count; i++) {
      TextLine line = draw_text_box(task, &axis, &data[i], &boxes[i]);
      append_text_line(out, data[i].label, margin, &line);
      sqlite3_str_appendall(out, "\n");
    }
    append_text_axis(task, out, &axis, margin);
  }
  sqlite3_free(boxes);
}
