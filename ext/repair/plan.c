#include "repair/plan.h"

#include "sql/result.h"
#include "sql/statement.h"

#include <stdarg.h>

enum { PLAN_ROW_ID, PLAN_KEY_NAME, PLAN_COL, PLAN_VALUE, PLAN_REPLACEMENT, PLAN_FIELDS };

static CellText plan_row_name(const Plan *plan, int32_t row) {
  return cell_text(*cell_set_tuple(&plan->keys, row));
}

void plan_fail_at(Plan *plan, int32_t row, const char *format, ...) {
  if (!task_ok(plan->task)) return;
  va_list arguments;
  va_start(arguments, format);
  char *problem = task_require(plan->task, sqlite3_vmprintf(format, arguments));
  va_end(arguments);
  task_fail(plan->task, "row %s of %s %s; this call changed nothing", plan_row_name(plan, row).text,
            plan->table.name, problem);
  sqlite3_free(problem);
}

// Sets *fields to how many of the plan's columns the statement gives.
static sqlite3_stmt *select_plan(Task *task, sqlite3_value *name, bool whole_rows, int *fields) {
  static const char *const names[] = {"row_id", "key_name", "col", "value", "replacement"};
  Source source;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  if (source_open(task, &source, name, "plan")) {
    if (source.is_view) {
      task_fail(task,
                "the plan %s is a view, and would forget the old values as soon as they change; "
                "save it with CREATE TABLE ... AS SELECT",
                source.name);
    }
    bool has_cells = source_find_column(&source, names[PLAN_COL]) != NO_COLUMN;
    *fields = !whole_rows ? PLAN_FIELDS : has_cells ? PLAN_REPLACEMENT : PLAN_COL;
    for (int i = 0; i < *fields; i++) {
      int column = source_find_column(&source, names[i]);
      if (column == NO_COLUMN) {
        fail_listing_columns(task, &source, "is not a plan from outlier_cells: it lacks ",
                             names[i]);
        break;
      }
      sqlite3_str_appendf(sql, "%s p.\"%w\"", i ? "," : "SELECT", source.columns[column].name);
    }
    sqlite3_str_appendf(sql, " FROM %s AS p NOT INDEXED", source.sql);
  }
  source_close(&source);
  return statement_from_string(task, sql);
}

static void read_entries(Task *task, Plan *plan, sqlite3_value *name, bool whole_rows) {
  int fields = 0;
  sqlite3_stmt *rows = select_plan(task, name, whole_rows, &fields);
  for (int64_t capacity = 0; statement_step(task, rows);) {
    int key = source_column(task, &plan->table, statement_text(task, rows, PLAN_KEY_NAME));
    if (plan->count > 0 && key != plan->key) {
      task_fail(task, "the plan has more than one key_name; split it into one plan for each");
    }
    plan->key = key;
    Cell row_id = statement_cell(task, rows, PLAN_ROW_ID);
    PlanEntry entry = {cell_set_add(task, &plan->keys, &row_id), NO_COLUMN};
    if (fields > PLAN_VALUE) {
      entry.column = source_column(task, &plan->table, statement_text(task, rows, PLAN_COL));
      cell_log_add_value(task, &plan->values, sqlite3_column_value(rows, PLAN_VALUE));
    }
    if (fields > PLAN_REPLACEMENT) {
      cell_log_add_value(task, &plan->replacements, sqlite3_column_value(rows, PLAN_REPLACEMENT));
    }
    PlanEntry *entries =
        task_reserve(task, plan->entries, &capacity, plan->count + 1, sizeof entry);
    if (!entries) break;
    plan->entries = entries;
    entries[plan->count++] = entry;
  }
  sqlite3_finalize(rows);
}

// On a full disk, SQLite gives up the user's whole transaction unless the statement keeps a journal
// of its own. It does if it might write several rows and calls a function: hence BETWEEN and abs.
static void choose_address(Task *task, Plan *plan) {
  const Source *table = &plan->table;
  int *columns = plan->address.columns = task_alloc(task, table->count, sizeof(int));
  if (!columns) return;
  if (table->rowid != NO_COLUMN) columns[plan->address.count++] = table->rowid;
  for (int i = 0; table->rowid == NO_COLUMN && i < table->count; i++) {
    if (table->columns[i].is_primary) columns[plan->address.count++] = i;
  }
  if (plan->address.count == 0) {
    task_fail(task, "%s has no rowid or primary key to find its rows by; give it one", table->name);
  }
  sqlite3_str *where = sqlite3_str_new(NULL);
  for (int i = 0; i < plan->address.count; i++) {
    bool journal = plan->transaction.is_nested && i == plan->address.count - 1;
    sqlite3_str_appendf(where,
                        journal ? "%s \"%w\" BETWEEN ?%d AND ?%d AND abs(1)" : "%s \"%w\" = ?%d",
                        i ? " AND" : "WHERE", table->columns[columns[i]].name, i + 2, i + 2);
  }
  plan->where = task_finish_text(task, where);
}

static void find_addresses(Task *task, Plan *plan) {
  const Source *table = &plan->table;
  plan->address_of = task_alloc_zeroed(task, plan->keys.count, sizeof(int32_t));
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendf(sql, "SELECT s.\"%w\"", table->columns[plan->key].name);
  for (int i = 0; i < plan->address.count; i++) {
    sqlite3_str_appendf(sql, ", s.\"%w\"", table->columns[plan->address.columns[i]].name);
  }
  sqlite3_str_appendf(sql, " FROM %s AS s", table->sql);
  sqlite3_stmt *rows = statement_from_string(task, sql);
  for (int32_t found = 0; plan->address_of && statement_step(task, rows);) {
    Cell key = statement_cell(task, rows, 0);
    int32_t row = cell_set_find(&plan->keys, &key);
    if (row < 0) continue;
    if (plan->address_of[row]) {
      plan_fail_at(plan, row, "is several rows, as %s is not unique; choose another key_column",
                   table->columns[plan->key].name);
    }
    plan->address_of[row] = ++found;
    for (int i = 1; i <= plan->address.count; i++) {
      cell_log_add_value(task, &plan->addresses, sqlite3_column_value(rows, i));
    }
  }
  sqlite3_finalize(rows);
}

bool plan_open(Task *task, Plan *plan, sqlite3_value **arguments, bool whole_rows) {
  plan->task = task;
  plan->keys.width = 1;
  if (!source_open(task, &plan->table, arguments[0], "source")) return false;
  if (plan->table.is_view) {
    task_fail(task, "%s is a view; give the table that holds its rows", plan->table.name);
  }
  transaction_begin(task, &plan->transaction, &plan->table);
  read_entries(task, plan, arguments[1], whole_rows);
  choose_address(task, plan);
  plan->readers = task_alloc_zeroed(task, plan->table.count + 1, sizeof(sqlite3_stmt *));
  if (!task_ok(task)) return false;
  bool key_is_address = plan->address.count == 1 && plan->address.columns[0] == plan->key;
  if (plan->count > 0 && !key_is_address) find_addresses(task, plan);
  return task_ok(task);
}

bool plan_step(Plan *plan, sqlite3_stmt *statement, int32_t row) {
  Task *task = plan->task;
  int width = plan->address.count;
  if (!plan->address_of) {
    statement_bind(task, statement, 2, *cell_set_tuple(&plan->keys, row));
  } else if (!plan->address_of[row]) {
    plan_fail_at(plan, row, "is gone; " STALE_PLAN);
  }
  for (int i = 0; plan->address_of && i < width && task_ok(task); i++) {
    int64_t index = (int64_t)(plan->address_of[row] - 1) * width + i;
    statement_bind(task, statement, i + 2, cell_log_at(&plan->addresses, index, 0));
  }
  if (!task_ok(task)) return false;
  int rc = sqlite3_step(statement);
  if (rc == SQLITE_ROW || rc == SQLITE_DONE) return rc == SQLITE_ROW;
  if (rc != SQLITE_NOMEM && rc != SQLITE_INTERRUPT) {
    plan_fail_at(plan, row, "was refused: %s", sqlite3_errmsg(task_db(task)));
  }
  if (task->rc != SQLITE_NOMEM) task->rc = rc;
  return false;
}

void plan_change_row(Plan *plan, sqlite3_stmt *statement, int32_t row, const char *problem) {
  plan_step(plan, statement, row);
  sqlite3_reset(statement);
  if (sqlite3_changes(task_db(plan->task)) != 1) plan_fail_at(plan, row, "%s", problem);
}

static bool is_same_number(Cell held, Cell written) {
  written = cell_as_whole(written);
  if (held.type == SQLITE_INTEGER && written.type == SQLITE_INTEGER) {
    return held.integer == written.integer;
  }
  return cell_number(held, MARK_ANY).number == cell_number(written, MARK_ANY).number;
}

void plan_expect(Plan *plan, PlanEntry entry, Cell expected, Expectation how, const char *advice) {
  Task *task = plan->task;
  int column = entry.column == NO_COLUMN ? plan->key : entry.column;
  const char *name = plan->table.columns[column].name;
  sqlite3_stmt **reader = &plan->readers[column];
  if (!*reader) {
    *reader =
        statement_prepare(task, "SELECT \"%w\" FROM %s %s", name, plan->table.sql, plan->where);
  }
  if (!plan_step(plan, *reader, entry.row)) {
    plan_fail_at(plan, entry.row, "is gone; " STALE_PLAN);
  } else if (entry.column != NO_COLUMN) {
    Cell held = statement_cell(task, *reader, 0);
    bool same =
        cells_identical(held, expected) || (how == AS_WRITTEN && is_same_number(held, expected));
    if (!same) {
      plan_fail_at(plan, entry.row, "holds %s in %s, not %s; %s", cell_text(held).text, name,
                   cell_text(expected).text, advice);
    }
  }
  sqlite3_reset(*reader);
}

void plan_close(sqlite3_context *context, Plan *plan, int64_t count) {
  for (int i = 0; plan->readers && i <= plan->table.count; i++) sqlite3_finalize(plan->readers[i]);
  transaction_end(plan->task, &plan->transaction);
  sqlite3_result_int64(context, count);
  result_end_task(context, plan->task);
  source_close(&plan->table);
  cell_set_end(&plan->keys);
  cell_log_end(&plan->values);
  cell_log_end(&plan->replacements);
  cell_log_end(&plan->addresses);
  sqlite3_free(plan->entries);
  sqlite3_free(plan->address.columns);
  sqlite3_free(plan->address_of);
  sqlite3_free(plan->where);
  sqlite3_free(plan->readers);
}
