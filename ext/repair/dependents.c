#include "repair/dependents.h"

#include "dataset/column_lists.h"
#include "repair/row_writes.h"
#include "sql/statement.h"

// A row for each column of each foreign key in schema ?2.
#define FOREIGN_KEY_COLUMNS                                                                        \
  "WITH RECURSIVE links AS (SELECT m.name AS child, f.*, coalesce(f.\"to\", "                      \
  "(SELECT name FROM pragma_table_info(f.\"table\", ?2) WHERE pk = f.seq + 1)) AS target "         \
  "FROM \"%w\".sqlite_master AS m, pragma_foreign_key_list(m.name, ?2) AS f "                      \
  "WHERE m.type = 'table')"

static void bind_table(Task *task, sqlite3_stmt *statement, const Source *table) {
  statement_bind(task, statement, 1, text_cell(table->name));
  statement_bind(task, statement, 2, text_cell(table->schema));
}

static bool foreign_keys_are_enforced(Task *task) {
  sqlite3_stmt *setting = statement_prepare(task, "PRAGMA foreign_keys");
  bool are_enforced = statement_step(task, setting) && sqlite3_column_int(setting, 0);
  sqlite3_finalize(setting);
  return are_enforced;
}

bool is_parent_table(Task *task, const Source *table) {
  sqlite3_stmt *children = statement_prepare(
      task, FOREIGN_KEY_COLUMNS " SELECT 1 FROM links WHERE \"table\" = ?1 COLLATE NOCASE",
      table->schema);
  bind_table(task, children, table);
  bool has_any = statement_step(task, children);
  sqlite3_finalize(children);
  return has_any;
}

bool has_child_tables(Task *task, const Source *table) {
  return foreign_keys_are_enforced(task) && is_parent_table(task, table);
}

// The harmful foreign keys that point at the table, each with the condition that joins it. An
// update that cascades is harmless, since its undo cascades too: unless it sets NULL, which refers
// to nothing, or cascades in the end to a key that sets its own dependents to NULL or their
// default.
static sqlite3_stmt *prepare_harmful_keys(Task *task, const Source *table, RowChange change,
                                          int column) {
  sqlite3_stmt *keys = statement_prepare(
      task,
      FOREIGN_KEY_COLUMNS
      ", "
      "lossy AS (SELECT * FROM links WHERE on_update LIKE 'SET %%' OR (%d AND on_update = "
      "'CASCADE') "
      "UNION SELECT l.* FROM links AS l JOIN lossy ON l.on_update = 'CASCADE' "
      "AND l.child = lossy.\"table\" COLLATE NOCASE AND l.\"from\" = lossy.target COLLATE NOCASE) "
      "SELECT child, group_concat(printf('s.\"%%w\" = c.\"%%w\"', target, \"from\"), ' AND ') "
      "FROM links WHERE \"table\" = ?1 COLLATE NOCASE AND CASE WHEN ?3 ISNULL "
      "THEN on_delete NOT IN ('NO ACTION', 'RESTRICT') "
      "ELSE (child, id) IN (SELECT child, id FROM lossy WHERE target = ?3 COLLATE NOCASE) END "
      "GROUP BY child, id",
      table->schema, change == SETTING_NULL);
  bind_table(task, keys, table);
  if (change != DELETING_ROW) statement_bind(task, keys, 3, text_cell(table->columns[column].name));
  return keys;
}

bool append_dependent_table(Task *task, sqlite3_str *sql, const Source *table, RowChange change,
                            int column) {
  sqlite3_stmt *keys = prepare_harmful_keys(task, table, change, column);
  bool has_any = false;
  while (statement_step(task, keys)) {
    if (!has_any) sqlite3_str_appendall(sql, "CASE");
    const char *child = statement_text(task, keys, 0);
    sqlite3_str_appendf(sql, " WHEN EXISTS (SELECT 1 FROM \"%w\".\"%w\" AS c WHERE %s) THEN %Q",
                        table->schema, child, statement_text(task, keys, 1), child);
    has_any = true;
  }
  sqlite3_finalize(keys);
  sqlite3_str_appendall(sql, has_any ? " END" : "NULL");
  return has_any;
}

sqlite3_stmt *prepare_dependents(Task *task, Source *table, RowChange change, int column) {
  if (!foreign_keys_are_enforced(task)) return NULL;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendall(sql, "SELECT ");
  bool has_any = append_dependent_table(task, sql, table, change, column);
  sqlite3_str_appendf(sql, " FROM %s AS s WHERE ", table->sql);
  append_key_match(sql, table, source_address(table));
  if (has_any) return statement_from_string(task, sql);
  sqlite3_free(sqlite3_str_finish(sql));
  return NULL;
}

void refuse_dependents(Task *task, sqlite3_stmt *dependents, const Source *table, Cell row_id) {
  const char *child =
      step_for_row(task, dependents, table, row_id) ? statement_text(task, dependents, 0) : "";
  if (*child) {
    fail_at_row(task, table, row_id,
                "has rows in %s that a foreign key would delete or change; see to those first",
                child);
  }
  sqlite3_reset(dependents);
}
