#include "tables/cell_search.h"

#include "tables/column_fit.h"

// The search through one column of one group.
typedef struct {
  Task *task;
  const CellQuery *query;
  FoundCells *found;
  const ScanColumn *column;
  int column_number, distinct;
  GroupRows group;
  Scratch scratch;

  // What the next cell is judged by. The full fit waits until a replacement needs it.
  Sample sample;
  Fit fit;
  bool fit_is_full, spared;
} CellSearch;

static inline double value_at(const CellSearch *search, int64_t position) {
  return search->column->values[group_row(search->group, position)];
}

static inline void fit_fences(CellSearch *search) {
  search->fit.fences = rule_fences(&search->query->setting, &search->sample);
  search->fit_is_full = false;
  search->spared = is_spared(search->column, search->distinct, &search->fit.fences);
}

static double replacement_for(CellSearch *search, Side side) {
  How how = how_for_side(search->query, side);
  if (how.kind->basis == FROM_STATISTICS && !search->fit_is_full) {
    if (search->sample.count == 0) return NAN;
    fit_statistics(&search->fit, &search->sample);
    if (search->spared) search->fit.inlier_mean = search->fit.mean;
    search->fit_is_full = true;
  }
  return fit_replacement(&search->fit, how, side);
}

static void judge_cell(CellSearch *search, int32_t position, double x) {
  const Fences *fences = &search->fit.fences;
  Side side = fences_side(fences, x);
  if (isnan(x) ? !search->query->lists_missing : search->spared || !side_is_outlier(side)) return;
  FoundCells *found = search->found;
  FoundCell *cells =
      task_reserve(search->task, found->cells, &found->capacity, found->count + 1, sizeof *cells);
  if (!cells) return;
  found->cells = cells;
  cells[found->count++] = (FoundCell){group_row(search->group, position),
                                      position,
                                      search->column_number,
                                      side,
                                      fences_score(fences, x),
                                      fences->low,
                                      fences->high,
                                      replacement_for(search, side)};
}

static void search_whole_group(CellSearch *search) {
  sample_of_group(&search->sample, search->task, search->column, search->group, &search->scratch);
  fit_fences(search);
  double low = max_real(-DBL_MAX, search->fit.fences.low);
  double high = min_real(DBL_MAX, search->fit.fences.high);
  const double *values = search->column->values;
  GroupRows group = search->group;
  for (int32_t position = 0; position < group.count; position++) {
    double x = values[group_row(group, position)];
    if (x >= low && x <= high) continue;
    if (!task_tick(search->task, 8)) return;
    judge_cell(search, position, x);
  }
}

// The frame of a row at position p is from p - before up to, but not including, p + after.
static void search_windows(CellSearch *search) {
  const CellQuery *query = search->query;
  bool looks_back = query->lookback >= 0;
  int64_t before = looks_back ? query->lookback : query->radius;
  int64_t after = looks_back ? 0 : query->radius + 1;
  Frame frame;
  frame_begin(&frame, search->task);
  for (int32_t position = 0; position < search->group.count; position++) {
    int64_t end = min_int(position + after, search->group.count);
    while (frame.queue.end < end && task_tick(search->task, 32)) {
      frame_push(&frame, value_at(search, frame.queue.end));
    }
    if (!task_tick(search->task, 32)) break;
    if (position > before) frame_pop(&frame);
    sample_of_frame(&search->sample, &frame);
    if (looks_back && position < before) search->sample.count = 0;
    fit_fences(search);
    double x = value_at(search, position);
    if (!(x > search->fit.fences.low && x < search->fit.fences.high)) {
      judge_cell(search, position, x);
    }
  }
  frame_end(&frame);
}

// `before` and `after` are the positions of the nearest inliers, or below 0.
static double between_inliers(const CellSearch *search, const HowKind *kind, int64_t before,
                              int64_t position, int64_t after) {
  return kind->from_neighbors((Surroundings){
      before < 0 ? NAN : value_at(search, before), after < 0 ? NAN : value_at(search, after),
      (double)(position - before) / (double)(after - before)});
}

// An inlier is a finite value that is not among the group's found cells, which start at `first`.
static void replace_along_order(const CellSearch *search, int64_t first) {
  FoundCell *next = search->found->cells + first,
            *end = search->found->cells + search->found->count;
  FoundCell *waiting = next;
  int64_t before = -1, count = search->group.count;
  for (int64_t position = 0; waiting < end && task_tick(search->task, 2); position++) {
    if (next < end && next->position == position) {
      next++;
    } else if (position == count || isfinite(value_at(search, position))) {
      for (; waiting < next; waiting++) {
        How how = how_for_side(search->query, waiting->side);
        if (!how_needs_order(how)) continue;
        waiting->replacement = between_inliers(search, how.kind, before, waiting->position,
                                               position < count ? position : -1);
      }
      before = position;
    }
  }
}

void find_cells(Task *task, const Scan *scan, const CellQuery *query, FoundCells *found) {
  CellSearch search = {task, query, .found = found};
  bool windowed = query->radius >= 0 || query->lookback >= 0;
  for (int i = 0; i < scan->column_count; i++) {
    search.column = &scan->columns[i];
    search.column_number = i;
    search.distinct = search.column->is_named ? 0 : few_distinct_values(scan, search.column);
    for (int32_t group = 0; group < scan->group_count && task_tick(task, 32); group++) {
      int64_t first = found->count;
      search.group = scan_group(scan, group);
      (windowed ? search_windows : search_whole_group)(&search);
      if (scan->order_by != NO_COLUMN && found->count > first) replace_along_order(&search, first);
    }
  }
  sqlite3_free(search.scratch.values);
}
