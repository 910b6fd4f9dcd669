#include "repair/new_table.h"

#include "sql/statement.h"

void new_table_name(Task *task, NewTable *table, sqlite3_value *name, const Source *source) {
  read_table_name(task, name, "new table", &table->schema, &table->name);
  if (!table->schema) table->schema = task_require(task, sqlite3_mprintf("%s", source->schema));
  check_can_roll_back(task, table->schema);
  sqlite3_stmt *namesakes = statement_prepare(
      task,
      "SELECT 1 FROM \"%w\".sqlite_master WHERE type <> 'trigger' AND name = %Q COLLATE NOCASE",
      table->schema, table->name);
  table->was_taken = statement_step(task, namesakes);
  if (table->was_taken)
    task_fail(task, "%s exists already; name a new table for the rows", table->name);
  sqlite3_finalize(namesakes);
}

bool new_table_open(Task *task, NewTable *table) {
  return source_open_named(task, &table->table, table->schema, table->name);
}

void new_table_end(NewTable *table) {
  source_close(&table->table);
  sqlite3_free(table->schema);
  sqlite3_free(table->name);
}
