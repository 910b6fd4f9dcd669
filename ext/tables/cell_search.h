// Finding the cells of a dataset that a rule flags, and what would replace each.
#ifndef OUTLIER_TABLES_CELL_SEARCH_H
#define OUTLIER_TABLES_CELL_SEARCH_H

#include "stats/rules/how.h"
#include "tables/cell_listing.h"

enum { NO_WINDOW = -1 };

typedef struct {
  RuleSetting setting;
  bool has_stored_fit; // which then judges every cell
  Fit stored_fit;
  int64_t radius, lookback; // in rows, or NO_WINDOW

  How how_low, how_high;
  How how_missing; // for sentinels too; its kind is NULL if missing cells are not to be listed
  double decimals; // NaN for the column's own
} CellQuery;

// Lists them by column, then group, then position in the group.
INTERNAL void find_cells(Task *task, const CellQuery *query, CellListing *result);

#endif
