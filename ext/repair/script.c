// outlier_sql(source, plan [, 'undo']): see script.h.
#include "repair/script.h"

#include "dataset/column_lists.h"
#include "dataset/row_check.h"
#include "repair/plan_rows.h"
#include "repair/repair.h"
#include "sql/parameters.h"
#include "sql/result.h"
#include "sql/statement.h"

static const char SCRIPT_CLEAN_UP[] = "DROP VIEW IF EXISTS temp.outlier_sql_run;\n"
                                      "DROP VIEW IF EXISTS temp.outlier_sql_step;\n"
                                      "DROP VIEW IF EXISTS temp.outlier_sql_schema;\n"
                                      "DROP TABLE IF EXISTS temp.outlier_sql_rows;\n"
                                      "DROP TABLE IF EXISTS temp.outlier_sql_cells;\n"
                                      "DROP TABLE IF EXISTS temp.outlier_sql_found;\n"
                                      "DROP TABLE IF EXISTS temp.outlier_sql_before;\n";

// A trigger cannot name the schema of a table that it writes.
static void refuse_hidden_table(Task *task, const Source *table) {
  Source first;
  if (source_open_named(task, &first, NULL, table->name) &&
      sqlite3_stricmp(first.schema, table->schema) != 0) {
    task_fail(task,
              "%s.%s hides %s.%s from the SQL, which must write it by its name alone; rename one "
              "of them, or use outlier_apply",
              first.schema, first.name, table->schema, table->name);
  }
  source_close(&first);
}

static void list_written_columns(Script *script) {
  const Source *table = &script->table;
  bool *is_written = arena_alloc_zeroed(script->task, table->count + 1, sizeof(bool));
  if (!is_written) return;
  for (int64_t entry = 0; entry < script->plan.count; entry++)
    is_written[script->plan.column_of[entry]] = true;
  for (int column = 0; column < table->count; column++) {
    if (!is_written[column]) continue;
    if (table->columns[column].is_generated) {
      task_fail(script->task, "%s is a generated column; take it out of the plan",
                table->columns[column].name);
    }
    column_list_add(script->task, &script->written, column);
  }
}

// Those of a row_check, whether or not the plan has one.
static void list_recorded_columns(Script *script) {
  RowCheck check;
  ColumnList checked = row_check_begin(script->task, &script->table, &check);
  for (int i = 0; i < checked.count; i++) {
    if (!column_list_has(script->plan.key, checked.columns[i]))
      column_list_add(script->task, &script->recorded, checked.columns[i]);
  }
  sqlite3_free(checked.columns);
}

static void append_preamble(Script *script) {
  // An empty write makes the connection reload a schema that another has changed. A table that is
  // named only inside a trigger would not.
  const char *column = script->table.columns[script->written.columns[0]].name;
  sqlite3_str_appendf(script->sql, "UPDATE %s SET \"%w\" = NULL WHERE 0;\n", script->table.sql,
                      column);
  // SQLite drops no table while a statement is reading. There is always one to drop first, so that
  // such a failure comes before the writes and not after them.
  sqlite3_str_appendall(script->sql, "CREATE TEMP TABLE IF NOT EXISTS outlier_sql_rows(row_no);\n");
  sqlite3_str_appendall(script->sql, SCRIPT_CLEAN_UP);
}

static void append_script(Script *script, sqlite3_value *source) {
  sqlite3_str_appendf(script->sql, "-- %s a plan, all or nothing. Cells: %lld.\n",
                      script->undoes ? "Undoes" : "Applies", (long long)script->plan.count);
  if (script->plan.count == 0) return;
  refuse_hidden_table(script->task, &script->table);
  plan_refuse_key_columns(&script->plan);
  plan_row_updates(&script->plan, &script->updates);
  list_written_columns(script);
  list_recorded_columns(script);
  if (!task_ok(script->task)) return;
  append_preamble(script);
  append_script_data(script, source);
  if (!task_ok(script->task)) return;
  append_script_triggers(script);
  sqlite3_str_appendall(script->sql, "INSERT INTO temp.outlier_sql_run VALUES (1);\n");
  sqlite3_str_appendall(script->sql, SCRIPT_CLEAN_UP);
}

static bool asks_for_undo(Task *task, sqlite3_value *direction) {
  static const Choices directions = {"the third argument", 2, .words = {"apply", "undo"}};
  return direction && read_choice(task, cell_of(task, direction), &directions) == 1;
}

static void script_end(Script *script) {
  literal_writer_end(&script->literals);
  cell_set_end(&script->shapes);
  sqlite3_free(script->recorded.columns);
  sqlite3_free(script->written.columns);
  plan_close(&script->plan);
  source_close(&script->table);
}

static void plan_as_sql(sqlite3_context *context, int count, sqlite3_value **arguments) {
  Task task = function_task(function_of(context));
  Script script = {&task, .shapes = {.width = 1}, .sql = sqlite3_str_new(task_db(&task))};
  script.undoes = asks_for_undo(&task, count > 2 ? arguments[2] : NULL);
  script.literals = literal_writer_begin(&task, script.sql);
  open_table_to_repair(&task, &script.table, arguments[0]);
  sqlite3_stmt *snapshot = hold_snapshot(&task, &script.table);
  if (plan_open(&task, &script.plan, &script.table, arguments[1],
                script.undoes ? PLAN_TO_UNDO : PLAN_OF_REPAIRS))
    append_script(&script, arguments[0]);
  if (sqlite3_str_errcode(script.sql) == SQLITE_TOOBIG)
    task_fail(&task, "the SQL would be longer than SQLite's limit on a text; split the plan");
  sqlite3_finalize(snapshot);
  script_end(&script);
  result_string(context, &task, script.sql);
  result_end_task(context, &task);
}

void define_outlier_sql(Registry *registry) {
  Callbacks callbacks = {.scalar = plan_as_sql, .direct_only = true};
  define_function(registry, (Definition){"outlier_sql", 2, 3, .callbacks = callbacks});
}
