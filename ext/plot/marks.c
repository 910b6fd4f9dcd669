#include "plot/marks.h"

enum { SQUARE_PIXELS = 2 };

// In squares. A block is lower than a box plot's row, so that two labels never share a mark.
enum { HIGHEST_BLOCK = 8 };

bool marks_begin(Marks *marks, const Chart *chart, int budget) {
  *marks = (Marks){.chart = chart,
                   .budget = budget,
                   .marks = arena_alloc(chart->task, budget, sizeof(Mark)),
                   .columns = (int)(chart->right / SQUARE_PIXELS) + 2,
                   .rows = (int)(chart->bottom / SQUARE_PIXELS) + 2};
  return marks->marks != NULL;
}

// The more extreme of the two stands for both.
static inline void merge_mark(Mark *into, const Mark *mark) {
  int32_t count = into->count + mark->count;
  if (into->count == 0 || mark->weight > into->weight) *into = *mark;
  into->count = count;
}

static inline Mark *square_at(const Marks *marks, int column, int row) {
  return &marks->squares[(ptrdiff_t)row * marks->columns + column];
}

static inline void add_to_square(Marks *marks, const Mark *mark) {
  int column = (int)(mark->x / SQUARE_PIXELS);
  int row = (int)(mark->y / SQUARE_PIXELS);
  merge_mark(square_at(marks, column, row), mark);
}

// False on failure.
static bool move_marks_to_squares(Marks *marks) {
  int64_t count = (int64_t)marks->columns * marks->rows;
  marks->squares = arena_alloc_zeroed(marks->chart->task, count, sizeof(Mark));
  if (!marks->squares) return false;
  for (int i = 0; i < marks->count; i++) add_to_square(marks, &marks->marks[i]);
  return true;
}

void marks_add(Marks *marks, double x, double y, int64_t row, double weight) {
  Mark mark = {.x = (float)x, .y = (float)y, .row = (int32_t)row, .count = 1, .weight = weight};
  if (marks->count < marks->budget) {
    marks->marks[marks->count++] = mark;
  } else if (marks->squares || move_marks_to_squares(marks)) {
    add_to_square(marks, &mark);
  }
}

// The mark that stands for a block of squares; its count is 0 if they are all empty.
static Mark merge_block(const Marks *marks, int left, int top, int width, int height) {
  int64_t right = min_int(left + width, marks->columns);
  int64_t bottom = min_int(top + height, marks->rows);
  Mark merged = {0};
  for (int row = top; row < bottom; row++) {
    for (int column = left; column < right; column++) {
      const Mark *square = square_at(marks, column, row);
      if (square->count > 0) merge_mark(&merged, square);
    }
  }
  return merged;
}

// Takes one mark from each block of squares, and says whether those are within the budget.
static bool thin_by_blocks(Marks *marks, int width, int height) {
  marks->count = 0;
  for (int top = 0; top < marks->rows; top += height) {
    for (int left = 0; left < marks->columns; left += width) {
      Mark merged = merge_block(marks, left, top, width, height);
      if (merged.count == 0) continue;
      if (marks->count == marks->budget) return false;
      marks->marks[marks->count++] = merged;
    }
  }
  return true;
}

void marks_thin(Marks *marks) {
  if (!marks->squares) return;
  int size = 1;
  while (!thin_by_blocks(marks, size, (int)min_int(size, HIGHEST_BLOCK))) size += 1 + size / 4;
}

// About the bytes that a character adds to the file.
static double bytes_as_markup(int32_t character) {
  if (character >= 0x80) return 3;
  return strchr("&<>\"", character) ? strlen("&quot;") : 1;
}

static void append_outlier_tooltip(sqlite3_str *out, const Mark *mark, const char *place,
                                   const char *value) {
  enum { LONGEST_PLACE_BYTES = 80 }; // there may be a tooltip for each mark of the budget
  Label short_place = label_shortened(place, LONGEST_PLACE_BYTES, bytes_as_markup);
  char others[32] = "";
  if (mark->count > 1) sqlite3_snprintf(sizeof others, others, " (and %d more)", mark->count - 1);
  char tooltip[2 * sizeof(Label)];
  sqlite3_snprintf(sizeof tooltip, tooltip, "%s%s%s%s", short_place.text, *place ? ": " : "", value,
                   others);
  svg_title(out, tooltip);
}

// -1 on the edge at `low`, 1 on the edge at `high`, and 0 between them.
static int edge_direction(double position, double low, double high) {
  const double rounding_slack = 0.01;
  if (position < low + rounding_slack) return -1;
  return position > high - rounding_slack ? 1 : 0;
}

// Opens a triangle whose tip is at the mark, and which points along the unit vector (dx, dy).
static void open_arrowhead(sqlite3_str *out, const Mark *mark, int dx, int dy) {
  enum { LENGTH = 9, HALF_BASE = 5 };
  int to_corner_x = -LENGTH * dx - HALF_BASE * dy;
  int to_corner_y = -LENGTH * dy - HALF_BASE * dx;
  sqlite3_str_appendf(out, "<path d=\"M%.1f %.1fl%d %dl%d %dz\">", mark->x, mark->y, to_corner_x,
                      to_corner_y, 2 * HALF_BASE * dy, 2 * HALF_BASE * dx);
}

void draw_outlier(const Chart *chart, const Mark *mark, const char *place, const char *value) {
  int dx = edge_direction(mark->x, chart->left, chart->right);
  int dy = dx == 0 ? edge_direction(mark->y, chart->top, chart->bottom) : 0;
  bool is_on_frame = dx != 0 || dy != 0;
  if (is_on_frame) {
    open_arrowhead(chart->out, mark, dx, dy);
  } else {
    sqlite3_str_appendf(chart->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.8\">", mark->x, mark->y);
  }
  append_outlier_tooltip(chart->out, mark, place, value);
  sqlite3_str_appendall(chart->out, is_on_frame ? "</path>\n" : "</circle>\n");
}
