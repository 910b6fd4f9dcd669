// What the table functions share: a result that is drawn from a Dataset, and the columns that tie
// its rows to the source's, so that `SELECT *` from it is a plan.
#ifndef OUTLIER_TABLES_LISTING_H
#define OUTLIER_TABLES_LISTING_H

#include "dataset/row_checker.h"
#include "sql/table_function.h"

// The first member of such a function's result.
typedef struct {
  TableResult base;
  Dataset data;
  int32_t (*row_at)(const void *listing,
                    int64_t index); // the dataset's row for one of the result's
  RowChecker checker;
  KeyCursor key_cursor;
  CellCursor cursor; // for the cells that getters give
} Listing;

// Reads the dataset, and lists each of its rows once; a function that lists others then sets
// `base.count` and `row_at`.
INTERNAL bool listing_read(Task *task, const DatasetRequest *request, Listing *listing);
INTERNAL void listing_end(Listing *listing);

// The columns that arg_columns names, whatever they hold; none for '*'.
INTERNAL ColumnList columns_to_list(Task *task, const Arguments *arguments, const Source *source);

INTERNAL ColumnGetter get_row_id, get_row_group, get_key_name, get_row_check;

// clang-format off
#define ROW_ID_COLUMNS                             \
  {"row_id", get_row_id, .is_join_key = true},     \
  {"grp", get_row_group, .is_join_key = true}
#define PLAN_COLUMNS {"key_name", .get = get_key_name}, {"row_check", .get = get_row_check}
// clang-format on

// A column's place in a set, or NO_COLUMN.
static inline int place_in_set(const ColumnSet *set, const Column *column) {
  for (int i = 0; i < set->count; i++) {
    if (set->columns[i] == column) return i;
  }
  return NO_COLUMN;
}

// The grp column: NULL, the group's value, or a JSON array of its values.
INTERNAL Cell group_cell(Task *task, Listing *listing, int32_t group);

#endif
