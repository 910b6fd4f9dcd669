// Finding a plan's rows in its table.
#include "dataset/column_lists.h"
#include "repair/row_identity.h"
#include "sql/cell_tuple.h"
#include "sql/statement.h"

enum { NOT_FOUND = -1 };

// Looks for a tuple whose first cell is the row_id of `key`. A key of several columns is written
// out as row_id has it, so that no JSON need be read back.
static int32_t find_by_key(Plan *plan, const CellSet *set, const Cell *key, Cell *tuple) {
  char *json = plan->key.count > 1 ? tuple_as_json(plan->task, key, plan->key.count) : NULL;
  tuple[0] = plan->key.count > 1 ? text_or_null(json) : key[0];
  int32_t entry = task_ok(plan->task) ? cell_set_find(set, tuple) : NO_ENTRY;
  sqlite3_free(json);
  return entry;
}

int32_t plan_row_with_key(Plan *plan, const Cell *key) {
  Cell row_id;
  return find_by_key(plan, &plan->row_ids, key, &row_id);
}

bool plan_leaves_cell(Plan *plan, const Cell *key, int column, Cell value) {
  Cell left[] = {NULL_CELL, integer_cell(column), value};
  return plan->left_cells.count > 0 && find_by_key(plan, &plan->left_cells, key, left) != NO_ENTRY;
}

int32_t plan_find_row(Plan *plan, sqlite3_stmt *statement, int first) {
  Cell key[MAX_KEY_COLUMNS];
  key[0] = statement_cell(plan->task, statement, first);
  for (int i = 1; i < plan->key.count; i++)
    key[i] = statement_cell(plan->task, statement, first + i);
  return plan_row_with_key(plan, key);
}

void plan_address(Plan *plan, int32_t row, Cell *address) {
  int width = source_address(plan->table).count;
  address[0] = plan_row_id(plan, row);
  for (int i = 0; plan->address_of && i < width; i++) {
    address[i] = cell_log_at(&plan->addresses, (int64_t)plan->address_of[row] * width + i, 0);
  }
}

void plan_bind_address(Plan *plan, sqlite3_stmt *statement, int32_t row) {
  Cell address[MAX_KEY_COLUMNS];
  plan_address(plan, row, address);
  bind_address(plan->task, statement, plan->table, address);
}

static void fail_as_gone(const Plan *plan, int32_t row) {
  fail_at_row(plan->task, plan->table, plan_row_id(plan, row), "is gone; %s",
              advice_on_lost_row(plan));
}

bool plan_read_row(Plan *plan, sqlite3_stmt *reader, int32_t row) {
  plan_bind_address(plan, reader, row);
  if (step_for_row(plan->task, reader, plan->table, plan_row_id(plan, row))) return true;
  fail_as_gone(plan, row);
  return false;
}

static void look_up_rows(Plan *plan, RowIdentity *identity, ColumnList columns) {
  sqlite3_stmt *reader =
      prepare_row_reader(plan->task, plan->table, columns, source_address(plan->table));
  for (int32_t row = 0; row < plan_rows(plan) && task_ok(plan->task); row++) {
    if (plan_read_row(plan, reader, row)) compare_row(identity, row, reader);
    sqlite3_reset(reader);
  }
  sqlite3_finalize(reader);
}

static void find_rows_in_one_pass(Plan *plan, RowIdentity *identity, ColumnList columns) {
  Task *task = plan->task;
  int key_start = identity->columns.count, address_start = key_start + plan->key.count;
  plan->address_of = task_alloc(task, plan_rows(plan), sizeof(int32_t));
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
    compare_row(identity, row, rows);
  }
  sqlite3_finalize(rows);
  for (int32_t row = 0; row < plan_rows(plan); row++) {
    if (plan->address_of[row] == NOT_FOUND) fail_as_gone(plan, row);
  }
}

static bool key_is_address(const Plan *plan, ColumnList address) {
  if (plan->key.count != 1 || address.count != 1) return false;
  int key = plan->key.columns[0];
  return key == address.columns[0] || plan->table->columns[key].is_rowid;
}

void locate_plan_rows(Plan *plan) {
  Task *task = plan->task;
  ColumnList address = source_address(plan->table);
  if (address.count > MAX_KEY_COLUMNS)
    task_fail(task, "the primary key has more than the limit of %d columns", MAX_KEY_COLUMNS);
  RowIdentity identity = {0};
  row_identity_begin(&identity, plan);
  ColumnList columns = {0};
  column_list_add_all(task, &columns, identity.columns);
  column_list_add_all(task, &columns, plan->key);
  if (key_is_address(plan, address)) {
    look_up_rows(plan, &identity, columns);
  } else {
    column_list_add_all(task, &columns, address);
    find_rows_in_one_pass(plan, &identity, columns);
  }
  sqlite3_free(columns.columns);
  judge_suspects(&identity);
  row_identity_end(&identity);
}
