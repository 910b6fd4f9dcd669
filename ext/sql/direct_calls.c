// SQLite keeps a DIRECTONLY function out of stored views and triggers. But 3.40 runs one in a CHECK
// constraint, even under PRAGMA quick_check; and in a generated column or an index, if it read the
// schema before the function was added. A function is not told who calls it, so where a table or an
// index could, we take only a call that can come from nowhere but the user's statement.
#include "sql/registry.h"
#include "sql/result.h"
#include "sql/statement.h"
#include "text/sql_tokens.h"

static bool is_select_of_no_table(const char *sql) {
  SqlToken token = sql_next_token(&sql);
  if (!sql_token_is_keyword(token, "SELECT")) return false;
  for (; token.kind != TOKEN_END; token = sql_next_token(&sql)) {
    if (sql_token_is_keyword(token, "FROM") || sql_token_is_keyword(token, "IN")) return false;
  }
  return true;
}

static bool may_be_using_a_table(sqlite3 *db) {
  for (sqlite3_stmt *other = NULL; (other = sqlite3_next_stmt(db, other));) {
    if (!sqlite3_stmt_busy(other)) continue;
    if (!sqlite3_sql(other) || !is_select_of_no_table(sqlite3_sql(other))) return true;
  }
  return false;
}

// After these words, a name before a parenthesis is a table's.
static bool introduces_table(SqlToken token) {
  return sql_token_is_keyword(token, "TABLE") || sql_token_is_keyword(token, "ON") ||
         sql_token_is_keyword(token, "REFERENCES");
}

static bool definition_calls(const char *sql, const char *function) {
  SqlToken before = {.kind = TOKEN_END}, name = before;
  for (SqlToken token; (token = sql_next_token(&sql)).kind != TOKEN_END;) {
    bool is_call = sql_token_is_mark(token, '(') && !introduces_table(before);
    if (is_call && sql_token_is_name(name, function)) return true;
    before = name;
    name = token;
  }
  return false;
}

static void refuse_calls_in_schema(Task *task, const char *schema) {
  sqlite3_stmt *objects = statement_prepare(
      task, "SELECT name, sql FROM \"%w\".sqlite_master WHERE type NOT IN ('view', 'trigger')",
      schema);
  while (statement_step(task, objects)) {
    if (!definition_calls(statement_text(task, objects, 1), task->name)) continue;
    task_fail(
        task,
        "the definition of %s.%s calls this function, which only a statement of your own may; "
        "take that call out, or use a SELECT with no FROM",
        schema, statement_text(task, objects, 0));
  }
  sqlite3_finalize(objects);
}

static void refuse_calls_in_any_schema(Task *task) {
  sqlite3_stmt *schemas = statement_prepare(task, "PRAGMA database_list");
  while (statement_step(task, schemas))
    refuse_calls_in_schema(task, statement_text(task, schemas, 1));
  sqlite3_finalize(schemas);
}

void call_if_direct(sqlite3_context *context, int count, sqlite3_value **arguments) {
  const Function *function = function_of(context);
  Task task = function_task(function);
  if (may_be_using_a_table(function->db)) refuse_calls_in_any_schema(&task);
  if (task_ok(&task)) function->scalar(context, count, arguments);
  result_end_task(context, &task);
}
