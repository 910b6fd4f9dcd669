#include "plot/marks.h"

enum { SQUARE_PIXELS = 2 };

bool marks_begin(Marks *marks, const Chart *chart, int budget) {
  *marks = (Marks){chart, budget, .marks = task_alloc(chart->task, budget, sizeof(Mark)),
                   .columns = (int)(chart->right / SQUARE_PIXELS) + 2,
                   .rows = (int)(chart->bottom / SQUARE_PIXELS) + 2};
  return marks->marks;
}

static inline void merge_mark(Mark *into, const Mark *mark) {
  int32_t count = into->count + mark->count;
  if (into->count == 0 || mark->weight > into->weight) *into = *mark;
  into->count = count;
}

static inline Mark *square_at(const Marks *marks, int column, int row) {
  return &marks->squares[(ptrdiff_t)row * marks->columns + column];
}

static inline void add_to_square(Marks *marks, const Mark *mark) {
  merge_mark(square_at(marks, (int)(mark->x / SQUARE_PIXELS), (int)(mark->y / SQUARE_PIXELS)),
             mark);
}

void marks_add(Marks *marks, double x, double y, int64_t row, double weight) {
  Mark mark = {(float)x, (float)y, (int32_t)row, 1, weight};
  if (marks->count < marks->budget) {
    marks->marks[marks->count++] = mark;
    return;
  }
  if (!marks->squares) {
    marks->squares =
        task_alloc_zeroed(marks->chart->task, (int64_t)marks->columns * marks->rows, sizeof mark);
    if (!marks->squares) return;
    for (int i = 0; i < marks->count; i++) add_to_square(marks, &marks->marks[i]);
  }
  add_to_square(marks, &mark);
}

// Takes one mark from each block of squares, and says whether those are within the budget.
static bool thin_by_blocks(Marks *marks, int wide, int high) {
  marks->count = 0;
  for (int top = 0; top < marks->rows; top += high) {
    for (int left = 0; left < marks->columns; left += wide) {
      Mark block = {0};
      for (int row = top; row < min_int(top + high, marks->rows); row++) {
        for (int column = left; column < min_int(left + wide, marks->columns); column++) {
          if (square_at(marks, column, row)->count) {
            merge_mark(&block, square_at(marks, column, row));
          }
        }
      }
      if (block.count == 0) continue;
      if (marks->count == marks->budget) return false;
      marks->marks[marks->count++] = block;
    }
  }
  return true;
}

// Blocks stay lower than a box plot's row, so that two labels never share a mark.
void marks_thin(Marks *marks) {
  for (int size = 1; marks->squares && !thin_by_blocks(marks, size, (int)min_int(size, 8));) {
    size += 1 + size / 4;
  }
}

void marks_end(Marks *marks) {
  sqlite3_free(marks->marks);
  sqlite3_free(marks->squares);
}

// What a character adds to the file at most, so that tooltips keep it small.
static double bytes_as_markup(int32_t character) {
  return character >= 0x80 ? 3 : strchr("&<>\"", character) ? 6 : 1;
}

static int edge_of(double position, double low, double high) {
  return (position > high - 0.01) - (position < low + 0.01);
}

void draw_outlier(const Chart *chart, const Mark *mark, const char *place, const char *value) {
  int across = edge_of(mark->x, chart->left, chart->right);
  int down = across ? 0 : edge_of(mark->y, chart->top, chart->bottom);
  if (across || down) {
    sqlite3_str_appendf(chart->out, "<path d=\"M%.1f %.1fl%d %dl%d %dz\">", mark->x, mark->y,
                        -9 * across - 5 * down, -9 * down - 5 * across, 10 * down, 10 * across);
  } else {
    sqlite3_str_appendf(chart->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.8\">", mark->x, mark->y);
  }
  char tooltip[2 * sizeof(Label)];
  sqlite3_snprintf(sizeof tooltip, tooltip, mark->count > 1 ? "%s%s%s (and %d more)" : "%s%s%s",
                   label_shortened(place, 80, bytes_as_markup).text, *place ? ": " : "", value,
                   mark->count - 1);
  svg_title(chart->out, tooltip);
  sqlite3_str_appendall(chart->out, across || down ? "</path>\n" : "</circle>\n");
}
