#include "tables/cell_search.h"

#include "stats/rules/auto.h"
#include "tables/judging.h"

// A listed cell whose replacement waits for the good values around it.
typedef struct {
  int64_t index; // in the listing
  const HowKind *how;
} WaitingCell;

// The search through one column of one group.
typedef struct {
  Task *task;
  const CellQuery *query;
  CellListing *result;
  const Dataset *data;
  const Column *column;
  int column_number, places;
  int distinct; // see few_distinct_values(); only under '*'
  GroupRows group;
  Scratch scratch;

  // What the next cell is judged by. The fit's statistics wait until something needs them.
  Sample sample;
  Fit fit;
  bool has_statistics;

  WaitingCell *waiting;
  int64_t waiting_count, waiting_capacity;
} CellSearch;

static inline double value_at(const CellSearch *search, int64_t position) {
  return search->column->values[group_row(search->group, position)];
}

// The user's bounds hold where the rule has no fences, and push aside a fence that is beyond them.
static inline void impose_bounds(Fences *fences, const RuleSetting *setting) {
  if (!isnan(setting->low)) fences->low = setting->low;
  if (!isnan(setting->high)) fences->high = setting->high;
  if (fences->high < setting->low) fences->high = setting->low;
  if (fences->low > setting->high) fences->low = setting->high;
}

static inline void fit_fences(CellSearch *search) {
  const RuleSetting *setting = &search->query->setting;
  Fences fences = rule_fences(setting, &search->sample);
  if (!search->data->roles[0].is_named && is_spared(setting->rule, search->distinct, &fences)) {
    fences.low = fences.high = NAN;
  }
  impose_bounds(&fences, setting);
  search->fit.fences = fences;
  search->has_statistics = false;
}

// False if there is no value to take them from.
static bool complete_fit(CellSearch *search) {
  if (!search->has_statistics && search->sample.count > 0) {
    fit_statistics_by_rule(&search->fit, search->query->setting.rule, &search->sample);
    search->has_statistics = true;
  }
  return search->has_statistics;
}

static Finding finding_for(CellSearch *search, double x, Side side) {
  if (is_unreadable(x)) return FOUND_UNREADABLE;
  if (isnan(x)) return search->query->how_missing.kind ? FOUND_MISSING : FOUND_NOTHING;
  if (!side_is_outlier(side)) return FOUND_NOTHING;
  bool by_auto = search->query->setting.rule == auto_rule();
  if (by_auto && complete_fit(search) && is_sentinel(&search->fit, x)) return FOUND_SENTINEL;
  return side == SIDE_LOW ? FOUND_LOW : FOUND_HIGH;
}

static How how_for(const CellSearch *search, Finding finding, Side side) {
  const CellQuery *query = search->query;
  bool stands_for_gap = finding == FOUND_MISSING || finding == FOUND_SENTINEL;
  if (stands_for_gap && query->how_missing.kind) return query->how_missing;
  if (stands_for_gap && !search->data->source.columns[search->column->index].is_not_null)
    return how_named("null");
  return side == SIDE_LOW ? query->how_low : query->how_high;
}

static void replace_within_bounds(const CellSearch *search, FoundCell *cell, double x, int places) {
  const RuleSetting *setting = &search->query->setting;
  double value = search->column->values[cell->row];
  if (isnan(x) && (value < setting->low || value > setting->high))
    x = value; // it stops at the bound
  replace_by_number(cell, x, places, setting->low, setting->high);
}

static void wait_for_neighbors(CellSearch *search, const HowKind *how) {
  WaitingCell *waiting = task_reserve(search->task, search->waiting, &search->waiting_capacity,
                                      search->waiting_count + 1, sizeof *waiting);
  if (!waiting) return;
  search->waiting = waiting;
  waiting[search->waiting_count++] = (WaitingCell){search->result->listing.base.count - 1, how};
}

// `cell` is the last in the listing.
static void choose_replacement(CellSearch *search, FoundCell *cell, Side side) {
  How how = how_for(search, cell->finding, side);
  switch (how.kind->basis) {
  case FROM_NOTHING:
    cell->replacement_type = REPLACE_BY_NULL;
    break;
  case FROM_USER:
    replace_within_bounds(search, cell, how.number, ANY_PLACES);
    break;
  case FROM_FENCES: // rounded inwards, or it would be an outlier still
    replace_by_number(cell, fit_replacement(&search->fit, how, side), search->places, cell->low,
                      cell->high);
    break;
  case FROM_STATISTICS:
    replace_within_bounds(search, cell,
                          complete_fit(search) ? fit_replacement(&search->fit, how, side) : NAN,
                          search->places);
    break;
  case FROM_NEIGHBORS:
    wait_for_neighbors(search, how.kind);
  }
}

static void judge_cell(CellSearch *search, int32_t position, double x) {
  const Fences *fences = &search->fit.fences;
  Side side = fences_side(fences, x);
  Finding finding = finding_for(search, x, side);
  if (finding == FOUND_NOTHING) return;
  FoundCell found = {
      group_row(search->group, position), search->column_number, finding,
      .score = fences_score(fences, x),   .low = fences->low,    .high = fences->high};
  FoundCell *cell = list_cell(search->task, search->result, found);
  if (cell && finding != FOUND_UNREADABLE) choose_replacement(search, cell, side);
}

static void search_whole_group(CellSearch *search) {
  if (search->query->has_stored_fit) {
    search->fit = search->query->stored_fit;
    search->has_statistics = true;
    impose_bounds(&search->fit.fences, &search->query->setting);
  } else {
    sample_of_group(&search->sample, search->task, search->column, search->group, &search->scratch);
    fit_fences(search);
  }
  // What is finite and within the fences needs no closer look.
  double low = max_real(search->fit.fences.low, -DBL_MAX);
  double high = min_real(search->fit.fences.high, DBL_MAX);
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
  bool looks_back = query->lookback != NO_WINDOW;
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
    bool is_warming_up = looks_back && position < before;
    if (is_warming_up) search->sample.count = 0;
    fit_fences(search);
    double x = value_at(search, position);
    if (!(x > search->fit.fences.low && x < search->fit.fences.high))
      judge_cell(search, position, x);
  }
  frame_end(&frame);
}

// `before` and `after` are the rows of the nearest good values, or NO_NEIGHBOR.
enum { NO_NEIGHBOR = -1 };
static Surroundings surroundings_of(const CellSearch *search, int32_t before, int32_t row,
                                    int32_t after) {
  const double *values = search->column->values, *times = search->data->times;
  Surroundings around = {before == NO_NEIGHBOR ? NAN : values[before],
                         after == NO_NEIGHBOR ? NAN : values[after], 0.5};
  if (before != NO_NEIGHBOR && after != NO_NEIGHBOR) {
    double share = (times[row] - times[before]) / (times[after] - times[before]);
    if (isfinite(share)) around.share = share; // unless all three have one time
  }
  return around;
}

// A good value is a finite one that is not among the group's listed cells, which start at `first`.
static void replace_from_neighbors(CellSearch *search, int64_t first) {
  FoundCell *cells = search->result->cells;
  int64_t next_listed = first, listed = search->result->listing.base.count;
  const WaitingCell *waiting = search->waiting, *end = waiting + search->waiting_count;
  int32_t before = NO_NEIGHBOR;
  for (int32_t position = 0; waiting < end && task_tick(search->task, 2); position++) {
    int32_t row = position < search->group.count ? group_row(search->group, position) : NO_NEIGHBOR;
    if (next_listed < listed && cells[next_listed].row == row) {
      next_listed++;
      continue;
    }
    if (row != NO_NEIGHBOR && !isfinite(search->column->values[row])) continue;
    for (; waiting < end && waiting->index < next_listed; waiting++) {
      FoundCell *cell = &cells[waiting->index];
      double x = waiting->how->from_neighbors(surroundings_of(search, before, cell->row, row));
      replace_within_bounds(search, cell, x, search->places);
    }
    before = row;
  }
  search->waiting_count = 0;
}

static void search_group(CellSearch *search) {
  int64_t first = search->result->listing.base.count;
  if (search->query->radius != NO_WINDOW || search->query->lookback != NO_WINDOW) {
    search_windows(search);
  } else {
    search_whole_group(search);
  }
  if (search->waiting_count > 0) replace_from_neighbors(search, first);
}

void find_cells(Task *task, const CellQuery *query, CellListing *result) {
  const Dataset *data = &result->listing.data;
  const ColumnSet *columns = &data->roles[0];
  CellSearch search = {task, query, result, .data = data};
  for (int i = 0; i < columns->count; i++) {
    search.column = columns->columns[i];
    search.column_number = i;
    search.places = replacement_places(search.column, query->decimals);
    if (!columns->is_named) search.distinct = few_distinct_values(search.column, data->rows);
    for (int32_t group = 0; group < data->group_count && task_tick(task, 32); group++) {
      search.group = dataset_group(data, group);
      search_group(&search);
    }
  }
  sqlite3_free(search.scratch.values);
  sqlite3_free(search.waiting);
}
