#include "repair/dependents.h"

#include "sql/statement.h"

// The foreign keys that point at table ?1 of schema ?2, each with the condition that joins it.
// An update that cascades is not among them, since its undo cascades too.
static sqlite3_stmt *prepare_foreign_keys(Task *task, const Source *table, int column) {
  sqlite3_stmt *keys = statement_prepare(
      task,
      "SELECT child, group_concat(printf('s.\"%%w\" = c.\"%%w\"', target, \"from\"), ' AND ') "
      "FROM (SELECT m.name AS child, f.*, coalesce(f.\"to\", "
      "(SELECT name FROM pragma_table_info(?1, ?2) WHERE pk = f.seq + 1)) AS target "
      "FROM \"%w\".sqlite_master AS m, pragma_foreign_key_list(m.name, ?2) AS f "
      "WHERE (SELECT * FROM pragma_foreign_keys) AND m.type = 'table' "
      "AND f.\"table\" = ?1 COLLATE NOCASE) GROUP BY child, id HAVING max(CASE "
      "WHEN ?3 ISNULL THEN on_delete NOT IN ('NO ACTION', 'RESTRICT') "
      "ELSE on_update LIKE 'SET %%' AND target = ?3 COLLATE NOCASE END)",
      table->schema);
  statement_bind(task, keys, 1, text_cell(table->name));
  statement_bind(task, keys, 2, text_cell(table->schema));
  if (column != NO_COLUMN) statement_bind(task, keys, 3, text_cell(table->columns[column].name));
  return keys;
}

// The statement gives the name of a table that has such rows.
sqlite3_stmt *prepare_dependents(Plan *plan, int column) {
  Task *task = plan->task;
  const Source *table = &plan->table;
  sqlite3_stmt *keys = prepare_foreign_keys(task, table, column), *dependents = NULL;
  sqlite3_str *cases = sqlite3_str_new(NULL);
  while (statement_step(task, keys)) {
    const char *child = statement_text(task, keys, 0);
    sqlite3_str_appendf(cases, " WHEN EXISTS (SELECT 1 FROM \"%w\".\"%w\" AS c WHERE %s) THEN %Q",
                        table->schema, child, statement_text(task, keys, 1), child);
  }
  sqlite3_finalize(keys);
  char *text = task_finish_text(task, cases);
  if (text && *text) {
    dependents =
        statement_prepare(task, "SELECT CASE%s END FROM %s AS s %s", text, table->sql, plan->where);
  }
  sqlite3_free(text);
  return dependents;
}

void refuse_dependents(Plan *plan, sqlite3_stmt *dependents, int32_t row) {
  if (!dependents) return;
  const char *child =
      plan_step(plan, dependents, row) ? statement_text(plan->task, dependents, 0) : "";
  if (*child) {
    plan_fail_at(plan, row,
                 "has rows in %s that a foreign key would delete or change; see to those first",
                 child);
  }
  sqlite3_reset(dependents);
}
