// A row that matches its row_check is the plan's row. One that differs was edited, or is another
// row under the same key. A real key is trusted, unless most cells differ or the table has another
// name. A bare rowid is not, since VACUUM changes it and a new row may take it over. A row in doubt
// is accepted only if its unchanged cells are as good as a key.
#include "repair/plan_rows.h"

#include "dataset/row_check.h"
#include "sql/statement.h"

enum { NOT_FOUND = -1, MAX_COMPARED_COLUMNS = 64, MOST_TRIES_FOR_SINGLE_ROWS = 100 };

// Columns are as good as a key if their distinct values number this share of the rows.
static const double DISTINCT_SHARE_OF_A_KEY = 0.99;

// A bit for each of the compared columns.
typedef uint64_t ColumnBits;

typedef struct {
  Plan *plan;
  ColumnList columns;    // those that the checks cover, less the key
  HashIndex names;       // of the table's columns, by check_of_name()
  int *column_named;     // by entry of `names`
  int *place_of;         // by column of the table: its place in `columns`, or NO_COLUMN
  ColumnBits *unchanged; // by row: the cells that may vouch for it; 0 unless it is in doubt
} RowComparison;

// False for a row that has no check.
static bool read_check_of(Plan *plan, int32_t row, RowCheck *check) {
  Cell cell = cell_log_at(&plan->row_checks, row, 0);
  if (cell.type == SQLITE_NULL || (cell.type == SQLITE_TEXT && cell.length == 0)) return false;
  if (row_check_read(cell, check)) return true;
  fail_at_row(plan->task, plan->table, plan_row_id(plan, row),
              "has a damaged row_check, %s; make the plan again", cell_text(cell).text);
  return false;
}

static int column_of_check(const RowComparison *comparison, uint32_t name) {
  int32_t entry = hash_index_find(&comparison->names, name, same_hash_matches, NULL);
  return entry == NO_ENTRY ? NO_COLUMN : comparison->column_named[entry];
}

static void index_column_names(RowComparison *comparison, int count) {
  Task *task = comparison->plan->task;
  for (int i = 0; i < count && task_ok(task); i++) {
    uint32_t name = check_of_name(comparison->plan->table->columns[i].name);
    int32_t entry = hash_index_add(task, &comparison->names, name, same_hash_matches, NULL);
    if (entry != NO_ENTRY) comparison->column_named[entry] = i;
    comparison->place_of[i] = NO_COLUMN;
  }
}

static void choose_compared_columns(RowComparison *comparison, Plan *plan) {
  Task *task = plan->task;
  int count = plan->table->count + (plan->table->rowid != NO_COLUMN);
  comparison->plan = plan;
  comparison->unchanged = arena_alloc_zeroed(task, plan_rows(plan), sizeof(ColumnBits));
  comparison->column_named = arena_alloc(task, count, sizeof(int));
  comparison->place_of = arena_alloc(task, count, sizeof(int));
  index_column_names(comparison, count);
  RowCheck check;
  for (int32_t row = 0; row < plan_rows(plan) && task_tick(task, 64); row++) {
    if (!read_check_of(plan, row, &check)) continue;
    plan->is_from_view |= check.is_of_view;
    for (int i = 0; i < check.count; i++) {
      int column = column_of_check(comparison, check.names[i]);
      if (column == NO_COLUMN || comparison->place_of[column] != NO_COLUMN ||
          column_list_has(plan->key, column))
        continue;
      comparison->place_of[column] = comparison->columns.count;
      column_list_add(task, &comparison->columns, column);
    }
  }
  if (comparison->columns.count > MAX_COMPARED_COLUMNS) {
    task_fail(task,
              "the plan's rows were listed from too many different sets of columns; split it");
  }
}

static void fail_as_another_row(const Plan *plan, int32_t row) {
  fail_at_row(
      plan->task, plan->table, plan_row_id(plan, row),
      "may not be the row that the plan was made from, as its other cells differ; %s; %s, or "
      "set that row's row_check to NULL if you have seen that it is the right one",
      plan->is_from_view ? VIEW_ADVICE
                         : "VACUUM may have renumbered the rows, its key may have been "
                           "reused, or the plan may be another table's",
      advice_on_lost_row(plan));
}

// The plan's own cells are checked against their values, and hold the replacements once it is
// applied.
static ColumnBits own_cells(const RowComparison *comparison, int32_t row) {
  const Plan *plan = comparison->plan;
  GroupRows entries = plan_entries_of(plan, row);
  ColumnBits own = 0;
  for (int32_t i = 0; i < entries.count; i++) {
    int place = comparison->place_of[plan->column_of[group_row(entries, i)]];
    if (place != NO_COLUMN) own |= UINT64_C(1) << place;
  }
  return own;
}

static bool key_is_bare_rowid(const Plan *plan) {
  return has_bare_rowid(plan->table) && column_list_has(plan->key, plan->table->rowid);
}

// The statement gives the compared columns first.
static void compare_row(RowComparison *comparison, int32_t row, sqlite3_stmt *statement) {
  Plan *plan = comparison->plan;
  RowCheck check;
  if (!read_check_of(plan, row, &check)) return;
  ColumnBits own = own_cells(comparison, row), unchanged = 0;
  int others = 0, differing = 0, absent = 0;
  for (int i = 0; i < check.count; i++) {
    int column = column_of_check(comparison, check.names[i]);
    absent += column == NO_COLUMN;
    int place = column == NO_COLUMN ? NO_COLUMN : comparison->place_of[column];
    if (place == NO_COLUMN || own >> place & 1) continue;
    others++;
    uint32_t held = check_of_cell(statement_cell(plan->task, statement, place));
    if (held != check.cells[i]) {
      differing++;
    } else if (held != check_of_cell(NULL_CELL)) { // gaps come in runs, so one vouches for nothing
      unchanged |= UINT64_C(1) << place;
    }
  }

  // A view has columns of its own making, and a table's may have been dropped or renamed.
  bool is_other_table = !check.is_of_view && check.source != check_of_name(plan->table->name);
  bool shares_no_column = absent == check.count || (is_other_table && absent > 0 && others == 0);
  bool most_differ = differing >= 2 && 2 * differing > others;
  bool is_in_doubt = differing > 0 && (key_is_bare_rowid(plan) || is_other_table || most_differ);
  if (shares_no_column || (is_in_doubt && !unchanged)) fail_as_another_row(plan, row);
  if (is_in_doubt) comparison->unchanged[row] = unchanged;
}

// How many of a table's rows hold each combination of cells, counted by hash. A collision can only
// make a row seem less rare than it is.
typedef struct {
  HashIndex hashes;
  bool *is_shared; // by entry of `hashes`
  int64_t capacity, rows;
  int32_t *entry_of; // by row of the plan, or NO_ENTRY
} CellCounts;

static void count_cells(RowComparison *comparison, ColumnBits chosen, CellCounts *counts) {
  Plan *plan = comparison->plan;
  Task *task = plan->task;
  ColumnList columns = {0};
  column_list_add_all(task, &columns, plan->key);
  for (int place = 0; place < comparison->columns.count; place++) {
    if (chosen >> place & 1) column_list_add(task, &columns, comparison->columns.columns[place]);
  }
  sqlite3_stmt *rows = prepare_row_reader(task, plan->table, columns, ALL_ROWS);
  for (; statement_step(task, rows); counts->rows++) {
    uint64_t hash = 0;
    for (int i = plan->key.count; i < columns.count; i++)
      hash = cell_hash(hash, statement_cell(task, rows, i));
    int32_t known = counts->hashes.count;
    bool *is_shared = task_reserve(task, counts->is_shared, &counts->capacity, known + 1, 1);
    if (is_shared) counts->is_shared = is_shared;
    int32_t entry = hash_index_add(task, &counts->hashes, hash, same_hash_matches, NULL);
    if (!is_shared || entry == NO_ENTRY) break;
    is_shared[entry] = entry < known;
    int32_t row = plan_find_row(plan, rows, 0);
    if (row != NO_ENTRY) counts->entry_of[row] = entry;
  }
  sqlite3_finalize(rows);
  sqlite3_free(columns.columns);
}

static bool has_all_of(ColumnBits bits, ColumnBits wanted) { return (bits & wanted) == wanted; }

// Ends the doubt about each row that these columns tell from all the others.
static void try_columns_as_key(RowComparison *comparison, ColumnBits chosen) {
  Task *task = comparison->plan->task;
  int32_t rows = plan_rows(comparison->plan), first = 0;
  while (first < rows && !has_all_of(comparison->unchanged[first], chosen)) first++;
  if (chosen == 0 || first == rows) return;
  ArenaMark mark = arena_mark(task);
  CellCounts counts = {.entry_of = arena_alloc(task, rows, sizeof(int32_t))};
  if (!counts.entry_of) return;
  for (int32_t row = 0; row < rows; row++) counts.entry_of[row] = NO_ENTRY;
  count_cells(comparison, chosen, &counts);
  bool is_key = counts.hashes.count >= DISTINCT_SHARE_OF_A_KEY * (double)counts.rows;
  for (int32_t row = first; is_key && row < rows && task_ok(task); row++) {
    int32_t entry = counts.entry_of[row];
    bool is_alone = entry != NO_ENTRY && !counts.is_shared[entry];
    if (is_alone && has_all_of(comparison->unchanged[row], chosen)) comparison->unchanged[row] = 0;
  }
  hash_index_end(&counts.hashes);
  sqlite3_free(counts.is_shared);
  arena_release(task, mark);
}

// Each try is a pass over the table, so those that may serve many rows come first: the columns that
// are unchanged in all the rows in doubt, and then each column alone.
static void settle_doubts(RowComparison *comparison) {
  Plan *plan = comparison->plan;
  ColumnBits common = UINT64_MAX;
  for (int32_t row = 0; row < plan_rows(plan); row++) {
    if (comparison->unchanged[row]) common &= comparison->unchanged[row];
  }
  try_columns_as_key(comparison, common);
  for (int place = 0; place < comparison->columns.count; place++)
    try_columns_as_key(comparison, UINT64_C(1) << place);
  int tries_left = MOST_TRIES_FOR_SINGLE_ROWS;
  for (int32_t row = 0; row < plan_rows(plan) && task_ok(plan->task); row++) {
    if (comparison->unchanged[row] && tries_left-- > 0)
      try_columns_as_key(comparison, comparison->unchanged[row]);
    if (comparison->unchanged[row]) fail_as_another_row(plan, row);
  }
}

static void look_up_rows(Plan *plan, RowComparison *comparison, ColumnList columns) {
  sqlite3_stmt *reader =
      prepare_row_reader(plan->task, plan->table, columns, source_address(plan->table));
  for (int32_t row = 0; row < plan_rows(plan) && task_ok(plan->task); row++) {
    if (plan_read_row(plan, reader, row)) compare_row(comparison, row, reader);
    sqlite3_reset(reader);
  }
  sqlite3_finalize(reader);
}

static void find_rows_in_one_pass(Plan *plan, RowComparison *comparison, ColumnList columns) {
  Task *task = plan->task;
  int key_start = comparison->columns.count, address_start = key_start + plan->key.count;
  plan->address_of = arena_alloc(task, plan_rows(plan), sizeof(int32_t));
  if (!plan->address_of) return;
  for (int32_t row = 0; row < plan_rows(plan); row++) plan->address_of[row] = NOT_FOUND;
  sqlite3_stmt *rows = prepare_row_reader(task, plan->table, columns, ALL_ROWS);
  for (int32_t found = 0; statement_step(task, rows);) {
    int32_t row = plan_find_row(plan, rows, key_start);
    if (row == NO_ENTRY) continue;
    if (plan->address_of[row] != NOT_FOUND) {
      fail_at_row(task, plan->table, plan_row_id(plan, row),
                  "is several rows, as its key is not unique; choose another key_column");
    }
    plan->address_of[row] = found++;
    for (int i = address_start; i < columns.count; i++)
      cell_log_add(task, &plan->addresses, statement_cell(task, rows, i));
    compare_row(comparison, row, rows);
  }
  sqlite3_finalize(rows);
  for (int32_t row = 0; row < plan_rows(plan); row++) {
    if (plan->address_of[row] == NOT_FOUND) plan_fail_as_gone(plan, row);
  }
}

static bool key_is_address(const Plan *plan, ColumnList address) {
  if (plan->key.count != 1 || address.count != 1) return false;
  int key = plan->key.columns[0];
  return key == address.columns[0] || plan->table->columns[key].is_rowid;
}

static void locate_plan_rows(Plan *plan) {
  Task *task = plan->task;
  ColumnList address = source_address(plan->table);
  if (address.count > MAX_KEY_COLUMNS)
    task_fail(task, "the primary key has more than the limit of %d columns", MAX_KEY_COLUMNS);
  RowComparison comparison = {0};
  choose_compared_columns(&comparison, plan);
  ColumnList columns = {0};
  column_list_add_all(task, &columns, comparison.columns);
  column_list_add_all(task, &columns, plan->key);
  if (key_is_address(plan, address)) {
    look_up_rows(plan, &comparison, columns);
  } else {
    column_list_add_all(task, &columns, address);
    find_rows_in_one_pass(plan, &comparison, columns);
  }
  sqlite3_free(columns.columns);
  if (task_ok(task)) settle_doubts(&comparison);
  sqlite3_free(comparison.columns.columns);
  hash_index_end(&comparison.names);
}

bool plan_open(Task *task, Plan *plan, Source *table, sqlite3_value *name, PlanUse use) {
  if (plan_read(task, plan, table, name, use) && plan_rows(plan) > 0) locate_plan_rows(plan);
  return task_ok(task);
}
