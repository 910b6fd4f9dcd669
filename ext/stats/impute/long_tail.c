#include "stats/impute/long_tail.h"

// A tail is long from this ColumnTail.length on, which a lognormal one has at a sigma of about 1.2.
#define LONG_TAIL_LENGTH 5.0

// Two tails may meet in fewer rows than this by chance.
enum { FEWEST_SHARED_TAIL_ROWS = 3 };

TailCells tail_cells_find(Task *task, const Variable *variable, int32_t row_count,
                          const ColumnTail *tails) {
  TailCells cells = {0};
  bool is_long_below = tails[ERROR_BELOW].length >= LONG_TAIL_LENGTH;
  bool is_long_above = tails[ERROR_ABOVE].length >= LONG_TAIL_LENGTH;
  if (!is_long_below && !is_long_above) return cells;
  // These are rounded as the cells are, so that one which equals a start is not past it.
  float low = is_long_below ? (float)tails[ERROR_BELOW].start : -INFINITY;
  float high = is_long_above ? (float)tails[ERROR_ABOVE].start : INFINITY;
  cells.states = task_alloc_zeroed(task, row_count, sizeof *cells.states);
  cells.positions = task_alloc(task, row_count, sizeof *cells.positions);
  for (int32_t i = 0; i < row_count && task_tick(task, 1); i++) {
    float score = variable->standard[SCALE_PLAIN][i];
    if (score < low || score > high) {
      cells.states[i] = TAIL_ALONE;
      cells.positions[cells.count++] = i;
    }
  }
  return cells;
}

void tail_cells_end(TailCells *cells) {
  sqlite3_free(cells->states);
  sqlite3_free(cells->positions);
}

static bool tails_go_together(const TailCells *a, const TailCells *b) {
  int32_t shared = 0;
  for (int32_t i = 0; i < a->count; i++) shared += b->states[a->positions[i]] != TAIL_OUTSIDE;
  return shared >= FEWEST_SHARED_TAIL_ROWS && shared > min_int(a->count, b->count) / 2;
}

void tail_cells_confirm(Task *task, TailCells *a, TailCells *b) {
  if (a->count == 0 || b->count == 0) return;
  if (!task_tick(task, a->count) || !tails_go_together(a, b)) return;
  for (int32_t i = 0; i < a->count; i++) {
    int32_t position = a->positions[i];
    if (b->states[position] == TAIL_OUTSIDE) continue;
    a->states[position] = TAIL_CONFIRMED;
    b->states[position] = TAIL_CONFIRMED;
  }
}
