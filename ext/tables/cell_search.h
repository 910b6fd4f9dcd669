// Finding the outlying and missing cells of a scan, and what would replace each.
#ifndef OUTLIER_TABLES_CELL_SEARCH_H
#define OUTLIER_TABLES_CELL_SEARCH_H

#include "dataset/scan.h"

typedef struct {
  RuleSetting setting;
  How how_low, how_high, how_missing;
  bool lists_missing;
  int64_t radius, lookback; // below 0 if not asked for
} CellQuery;

typedef struct {
  int32_t row;
  int32_t position; // in its group
  int column;       // of the scan
  Side side;        // SIDE_UNKNOWN for a missing cell
  double score, low, high;
  double replacement; // NaN where undefined, or where the `how` is 'null'
} FoundCell;

typedef struct {
  FoundCell *cells; // for sqlite3_free()
  int64_t count, capacity;
} FoundCells;

static inline How how_for_side(const CellQuery *query, Side side) {
  return side == SIDE_LOW    ? query->how_low
         : side == SIDE_HIGH ? query->how_high
                             : query->how_missing;
}

static inline bool how_needs_order(How how) { return how.kind->basis == FROM_NEIGHBORS; }

// By column, then group, then position.
INTERNAL void find_cells(Task *task, const Scan *scan, const CellQuery *query, FoundCells *found);

#endif
