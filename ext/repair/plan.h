// A plan in memory, tied to the rows of its table. It has rows, and entries, each of which names a
// cell in one of those rows.
#ifndef OUTLIER_REPAIR_PLAN_H
#define OUTLIER_REPAIR_PLAN_H

#include "dataset/column_lists.h"
#include "repair/row_writes.h"
#include "sql/cell_log.h"
#include "sql/cell_set.h"
#include "stats/grouping.h"

typedef enum {
  PLAN_OF_REPAIRS, // needs col, value and replacement, and skips entries that would change nothing
  PLAN_TO_UNDO,    // the same, but it is applied, and has the only copy of the original values
  PLAN_TO_COPY,    // as the first, but it notes the cells and columns that are listed and left
  PLAN_OF_ROWS     // needs none of them, and takes findings on whole rows too
} PlanUse;

// Starts zeroed.
typedef struct {
  Task *task;
  Source *table;
  PlanUse use;

  // The distinct rows are numbered as they first come.
  ColumnList key;     // the columns that row_id stands for
  CellSet row_ids;    // by row
  CellLog row_checks; // by row: that of its first entry

  int64_t count;                // of entries
  int32_t *row_of, *column_of;  // by entry
  CellLog values, replacements; // by entry
  bool is_from_view, has_groups;
  int *marks; // by column of the table: the decimal mark that a row_check records, or MARK_ANY
  int32_t *arranged, *row_ends; // see plan_entries_of()

  // Only for PLAN_TO_COPY.
  CellSet left_cells;           // a row_id, a column's number and a value each
  ColumnList ambiguous_columns; // whose reading the plan could not settle

  // Unless row_id is the row's address, one pass over the table finds those, so that a key without
  // an index costs no more.
  CellLog addresses;
  int32_t *address_of; // by row: its place in `addresses`
} Plan;

// The first step of plan_open(), which has not found the rows yet.
INTERNAL bool plan_read(Task *task, Plan *plan, Source *table, sqlite3_value *name, PlanUse use);
INTERNAL void plan_close(Plan *plan);

static inline int32_t plan_rows(const Plan *plan) { return (int32_t)plan->row_ids.count; }
static inline Cell plan_row_id(const Plan *plan, int32_t row) {
  return *cell_set_tuple(&plan->row_ids, row);
}

static inline Cell plan_value(Plan *plan, int32_t entry) {
  assert(entry < plan->count);
  return cell_log_at(&plan->values, entry, 0);
}
static inline Cell plan_replacement(Plan *plan, int32_t entry) {
  assert(entry < plan->count);
  return cell_log_at(&plan->replacements, entry, 0);
}

// A row's entries, in the plan's order.
static inline GroupRows plan_entries_of(const Plan *plan, int32_t row) {
  int32_t begin = row > 0 ? plan->row_ends[row - 1] : 0;
  return (GroupRows){plan->arranged, begin, plan->row_ends[row] - begin};
}

// The plan's row that has a key, or the one that a statement gives from column `first` on; or
// NO_ENTRY.
INTERNAL int32_t plan_row_with_key(Plan *plan, const Cell *key);
INTERNAL int32_t plan_find_row(Plan *plan, sqlite3_stmt *statement, int first);

// Whether the plan lists a cell with this value, and leaves it as it is.
INTERNAL bool plan_leaves_cell(Plan *plan, const Cell *key, int column, Cell value);

// Fills in a row's address, or binds it from ?1 on.
INTERNAL void plan_address(Plan *plan, int32_t row, Cell *address);
INTERNAL void plan_bind_address(Plan *plan, sqlite3_stmt *statement, int32_t row);

// Steps a reader from prepare_row_reader() to a row. If that is gone, fails and returns false. The
// caller resets the statement.
INTERNAL bool plan_read_row(Plan *plan, sqlite3_stmt *reader, int32_t row);

INTERNAL void plan_fail_as_gone(const Plan *plan, int32_t row);

// Fails if the plan would change a column by which its rows are found.
INTERNAL void plan_refuse_key_columns(const Plan *plan);

// Fails with what an entry's cell holds, what it should, and the cause.
INTERNAL void plan_fail_holding(const Plan *plan, int32_t entry, Cell held, Cell expected,
                                const char *cause);

// Fails unless an entry's cell holds exactly the plan's `value`.
INTERNAL void plan_expect_value(Plan *plan, int32_t entry, Cell held);

static inline const char *advice_on_lost_row(const Plan *plan) {
  if (plan->use != PLAN_TO_UNDO) return "make the plan again";
  return "keep the plan, which has the original values; in a copy of it, correct that row_id or "
         "delete its rows";
}

#define STALE_PLAN                                                                                 \
  "the table has changed since the plan was made, or is another table; if the plan is applied, "   \
  "undo it first, and otherwise make it again"
#define KEPT_FROM_WRITING "a trigger, an authorizer or the table itself kept it from being written"
#define CELL_TWICE "the plan has this cell twice"
#define VIEW_ADVICE                                                                                \
  "a plan made from a view applies to its table only if the view passes on the key and the cells " \
  "unchanged and under their own names, as in SELECT rowid, x FROM t"

#endif
