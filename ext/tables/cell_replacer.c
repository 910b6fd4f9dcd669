#include "tables/cell_replacer.h"

#include "stats/levels.h"
#include "stats/rules/auto.h"
#include "tables/judging.h"

void cell_replacer_begin(CellReplacer *replacer, Task *task, const CellQuery *query,
                         CellListing *result) {
  *replacer = (CellReplacer){task, query, result, .data = &result->listing.data};
}

void cell_replacer_end(CellReplacer *replacer) {
  sqlite3_free(replacer->scratch.values);
  sqlite3_free(replacer->waiting);
}

void cell_replacer_open_group(CellReplacer *replacer, int column_number, int32_t group) {
  replacer->column = replacer->data->roles[ROLE_LISTED].columns[column_number];
  replacer->column_number = column_number;
  replacer->group = dataset_group(replacer->data, group);
  replacer->first_listed = replacer->result->listing.base.count;
  replacer->has_statistics = false;
  replacer->has_mode = false;
}

void fit_group_by_auto(CellReplacer *replacer) {
  sample_of_group(&replacer->sample, replacer->task, replacer->column->values, replacer->group,
                  &replacer->scratch);
  RuleSetting by_auto = rule_default(auto_rule());
  replacer->fit.fences = rule_fences(&by_auto, &replacer->sample);
  replacer->has_statistics = false;
}

bool complete_fit(CellReplacer *replacer) {
  if (!replacer->has_statistics && replacer->sample.count > 0) {
    fit_statistics_by_rule(&replacer->fit, replacer->query->setting.rule, &replacer->sample);
    replacer->has_statistics = true;
  }
  return replacer->has_statistics;
}

static double mode_of_group(CellReplacer *replacer) {
  if (replacer->has_mode) return replacer->mode;
  Levels levels = rank_levels(replacer->task, replacer->column->values, replacer->group);
  replacer->mode = levels.count > 0 ? levels.values[0] : NAN;
  levels_end(&levels);
  replacer->has_mode = true;
  return replacer->mode;
}

static void wait_for_neighbors(CellReplacer *replacer, const HowKind *how) {
  WaitingCell *waiting =
      task_reserve(replacer->task, replacer->waiting, &replacer->waiting_capacity,
                   replacer->waiting_count + 1, sizeof *waiting);
  if (!waiting) return;
  replacer->waiting = waiting;
  int64_t last_listed = replacer->result->listing.base.count - 1;
  waiting[replacer->waiting_count++] = (WaitingCell){last_listed, how};
}

void choose_replacement(CellReplacer *replacer, FoundCell *cell, How how, Side side) {
  const CellQuery *query = replacer->query;
  const Column *column = replacer->column;
  switch (how.kind->basis) {
  case FROM_NOTHING:
    cell->replacement_type = REPLACE_BY_NULL;
    break;
  case FROM_USER:
    replace_within_bounds(query, column, cell, how.number, ANY_PLACES);
    break;
  case FROM_FENCES: // rounded inwards, or it would be an outlier still
    replace_by_number(cell, fit_replacement(&replacer->fit, how, side),
                      replacement_places(column, query->decimals), cell->low, cell->high);
    break;
  case FROM_STATISTICS:
    replace_like_column(query, column, cell,
                        complete_fit(replacer) ? fit_replacement(&replacer->fit, how, side) : NAN);
    break;
  case FROM_FREQUENCIES:
    replace_like_column(query, column, cell, mode_of_group(replacer));
    break;
  case FROM_NEIGHBORS:
    wait_for_neighbors(replacer, how.kind);
    break;
  case FROM_MODEL:
    cell->replacement_type = REPLACE_BY_PREDICTION;
  }
}

// `before` and `after` are the rows of the nearest good values, or NO_NEIGHBOR.
enum { NO_NEIGHBOR = -1 };
static Surroundings surroundings_of(const CellReplacer *replacer, int32_t before, int32_t row,
                                    int32_t after) {
  const double *values = replacer->column->values, *times = replacer->data->times;
  Surroundings around = {before == NO_NEIGHBOR ? NAN : values[before],
                         after == NO_NEIGHBOR ? NAN : values[after], 0.5};
  if (before != NO_NEIGHBOR && after != NO_NEIGHBOR) {
    double share = (times[row] - times[before]) / (times[after] - times[before]);
    if (isfinite(share)) around.share = share; // unless all three have one time
  }
  return around;
}

// Gives the waiting cells their replacements. A good value is a finite one that is not listed.
void cell_replacer_close_group(CellReplacer *replacer) {
  if (replacer->waiting_count == 0) return;
  FoundCell *cells = replacer->result->cells;
  int64_t next_listed = replacer->first_listed, listed = replacer->result->listing.base.count;
  const WaitingCell *waiting = replacer->waiting, *end = waiting + replacer->waiting_count;
  GroupRows group = replacer->group;
  int32_t before = NO_NEIGHBOR;
  for (int32_t position = 0; waiting < end && task_tick(replacer->task, 2); position++) {
    int32_t row = position < group.count ? group_row(group, position) : NO_NEIGHBOR;
    if (next_listed < listed && cells[next_listed].row == row) {
      next_listed++;
      continue;
    }
    if (row != NO_NEIGHBOR && !isfinite(replacer->column->values[row])) continue;
    for (; waiting < end && waiting->index < next_listed; waiting++) {
      FoundCell *cell = &cells[waiting->index];
      double x = waiting->how->from_neighbors(surroundings_of(replacer, before, cell->row, row));
      replace_like_column(replacer->query, replacer->column, cell, x);
    }
    before = row;
  }
  replacer->waiting_count = 0;
}
