// Works out the replacements of the cells that are listed for one column of one group.
#ifndef OUTLIER_TABLES_CELL_REPLACER_H
#define OUTLIER_TABLES_CELL_REPLACER_H

#include "tables/cell_query.h"

// A listed cell whose replacement waits for the good values around it.
typedef struct {
  int64_t index; // in the listing
  const HowKind *how;
} WaitingCell;

typedef struct {
  Task *task;
  const CellQuery *query;
  CellListing *result;
  const Dataset *data;

  // The column and the group at hand.
  const Column *column;
  int column_number;
  GroupRows group;
  int64_t first_listed; // the index of their first cell in the listing

  // What the next cell is judged by. The fit's statistics, and the mode, wait until they are
  // needed.
  Scratch scratch;
  Sample sample;
  Fit fit;
  bool has_statistics, has_mode;
  double mode;

  WaitingCell *waiting;
  int64_t waiting_count, waiting_capacity;
} CellReplacer;

INTERNAL void cell_replacer_begin(CellReplacer *replacer, Task *task, const CellQuery *query,
                                  CellListing *result);
INTERNAL void cell_replacer_end(CellReplacer *replacer);

// A group's cells are listed in the order of their positions, between these two calls.
INTERNAL void cell_replacer_open_group(CellReplacer *replacer, int column_number, int32_t group);
INTERNAL void cell_replacer_close_group(CellReplacer *replacer);

static inline double value_in_group(const CellReplacer *replacer, int64_t position) {
  return replacer->column->values[group_row(replacer->group, position)];
}

static inline double time_in_group(const CellReplacer *replacer, int64_t position) {
  return replacer->data->times[group_row(replacer->group, position)];
}

// Fits `auto` to the whole group, for statistics where no rule of one column judges the cells.
INTERNAL void fit_group_by_auto(CellReplacer *replacer);

// Adds the statistics to the fit. False if there is no value to take them from.
INTERNAL bool complete_fit(CellReplacer *replacer);

// `cell` is the last in the listing. If its how is 'model', it is left to replace_by_model().
INTERNAL void choose_replacement(CellReplacer *replacer, FoundCell *cell, How how, Side side);

#endif
