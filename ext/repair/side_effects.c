#include "repair/side_effects.h"

#include "dataset/column_lists.h"
#include "sql/statement.h"

// One on another table counts too, since a foreign key may set it off.
static bool schema_has_triggers(Task *task, const char *schema) {
  sqlite3_stmt *triggers =
      statement_prepare(task,
                        "SELECT 1 FROM \"%w\".sqlite_master WHERE type = 'trigger' UNION ALL "
                        "SELECT 1 FROM temp.sqlite_master WHERE type = 'trigger'",
                        schema);
  bool has_any = statement_step(task, triggers);
  sqlite3_finalize(triggers);
  return has_any;
}

void table_watch_begin(Task *task, TableWatch *watch, Source *table) {
  watch->total_changes = (unsigned)sqlite3_total_changes(task_db(task));
  ColumnList address = source_address(table);
  watch->has_triggers = address.count > 0 && schema_has_triggers(task, table->schema);
  if (!watch->has_triggers) return;
  sqlite3_stmt *rows = prepare_row_reader(task, table, address, ALL_ROWS);
  for (; statement_step(task, rows); watch->rows++) {
    for (int i = 0; i < address.count; i++)
      cell_log_add(task, &watch->addresses, statement_cell(task, rows, i));
  }
  sqlite3_finalize(rows);
}

bool saw_side_effects(Task *task, const TableWatch *watch, int64_t writes) {
  return (unsigned)sqlite3_total_changes(task_db(task)) - watch->total_changes != (unsigned)writes;
}

void refuse_lost_rows(Task *task, TableWatch *watch, Source *table, int64_t removed) {
  if (watch->rows == 0) return;
  ColumnList address = source_address(table);
  sqlite3_stmt *lookup = prepare_row_reader(task, table, address, address);
  int64_t gone = 0;
  for (int64_t row = 0; row < watch->rows && task_ok(task); row++) {
    for (int i = 0; i < address.count; i++) {
      statement_bind(task, lookup, i + 1,
                     cell_log_at(&watch->addresses, row * address.count + i, 0));
    }
    gone += !statement_step(task, lookup);
    sqlite3_reset(lookup);
  }
  sqlite3_finalize(lookup);
  if (gone > removed) {
    task_fail(task, "a trigger deletes other rows of %s, which would be lost; drop it first",
              table->name);
  }
}

void table_watch_end(TableWatch *watch) { cell_log_end(&watch->addresses); }
