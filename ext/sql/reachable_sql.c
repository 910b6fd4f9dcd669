#include "sql/reachable_sql.h"

#include "sql/cell_set.h"
#include "sql/statement.h"

typedef struct {
  Task *task;
  SqlVisitor *visit;
  void *context;
  CellSet names;   // to follow, each once and in order: a table's, and whether it is written
  CellSet schemas; // listed when first needed
} SqlWalk;

// Only an interrupt or a lack of memory stops the walk. Returns whether the call succeeded.
static bool walk_check(SqlWalk *walk, int rc) {
  if (rc == SQLITE_NOMEM || rc == SQLITE_INTERRUPT) task_check(walk->task, rc);
  return rc == SQLITE_OK || rc == SQLITE_ROW;
}

// Frees `sql`. NULL if the query cannot be prepared.
static sqlite3_stmt *walk_prepare(SqlWalk *walk, char *sql) {
  sqlite3_stmt *query = NULL;
  if (task_require(walk->task, sql) && task_ok(walk->task)) {
    walk_check(walk, sqlite3_prepare_v2(task_db(walk->task), sql, -1, &query, NULL));
  }
  sqlite3_free(sql);
  return query;
}

static bool walk_step(SqlWalk *walk, sqlite3_stmt *query) {
  return query && task_ok(walk->task) && walk_check(walk, sqlite3_step(query));
}

static void walk_add_schema(SqlWalk *walk, const char *name) {
  Cell schema = text_cell(name);
  cell_set_add(walk->task, &walk->schemas, &schema);
}

static void walk_list_schemas(SqlWalk *walk) {
  if (walk->schemas.count > 0) return;
  sqlite3_stmt *query = walk_prepare(walk, sqlite3_mprintf("PRAGMA database_list"));
  while (walk_step(walk, query)) walk_add_schema(walk, statement_text(walk->task, query, 1));
  sqlite3_finalize(query);
  if (walk->schemas.count > 0) return;
  walk_add_schema(walk, "main"); // an authorizer forbids pragmas
  walk_add_schema(walk, "temp");
}

static void walk_add_name(SqlWalk *walk, const char *name, bool is_written) {
  Cell tuple[] = {text_cell(name), integer_cell(is_written)};
  cell_set_add(walk->task, &walk->names, tuple);
}

// True for a table but not for a view. SQLite answers from memory. A NULL schema means any.
static bool walk_is_table(SqlWalk *walk, const char *schema, const char *name) {
  sqlite3 *db = task_db(walk->task);
  return walk_check(
      walk, sqlite3_table_column_metadata(db, schema, name, NULL, NULL, NULL, NULL, NULL, NULL));
}

// `home` is the schema that holds the text, or NULL. A bare name in a stored view or trigger means
// a table of the same schema, unless that schema is temp.
static void walk_text(SqlWalk *walk, const char *sql, const char *home, SqlOrigin origin) {
  if (home && sqlite3_stricmp(home, "temp") == 0) home = NULL;
  ArenaMark mark = arena_mark(walk->task);
  SqlOutline outline = outline_of(walk->task, sql);
  walk->visit(walk->context, &outline, origin);
  for (int at = 0; at < outline.count && task_tick(walk->task, 8); at++) {
    TableReference table;
    if (!outline_table_at(walk->task, &outline, at, &table)) continue;
    if (table.is_written || !walk_is_table(walk, table.schema ? table.schema : home, table.name))
      walk_add_name(walk, table.name, table.is_written);
  }
  arena_release(walk->task, mark);
}

static bool sql_references_table(const char *sql, const char *parent) {
  SqlToken previous = {.kind = TOKEN_END};
  for (SqlToken token; (token = sql_next_token(&sql)).kind != TOKEN_END; previous = token) {
    if (sql_token_is_keyword(previous, "REFERENCES") && sql_token_is_name(token, parent))
      return true;
  }
  return false;
}

// Follows what meets an SQL condition in each schema, and frees that. A table is followed if it
// refers to `parent`, since a foreign key's action fires the child's triggers.
static void walk_schemas(SqlWalk *walk, char *condition, const char *parent) {
  Task *task = walk->task;
  task_require(task, condition);
  walk_list_schemas(walk);
  for (int64_t i = 0; i < walk->schemas.count && task_ok(task); i++) {
    const char *schema = cell_set_tuple(&walk->schemas, i)->bytes;
    sqlite3_stmt *query = walk_prepare(
        walk, sqlite3_mprintf("SELECT type, name, sql FROM \"%w\".sqlite_master WHERE %s", schema,
                              condition));
    while (walk_step(walk, query)) {
      SqlOrigin origin = {statement_text(task, query, 0), statement_text(task, query, 1)};
      const char *sql = statement_text(task, query, 2);
      if (strcmp(origin.type, "table") != 0) {
        walk_text(walk, sql, schema, origin);
      } else if (sql_references_table(sql, parent)) {
        walk_add_name(walk, origin.name, true);
      }
    }
    sqlite3_finalize(query);
  }
  sqlite3_free(condition);
}

static void walk_name(SqlWalk *walk, const char *name, bool is_written) {
  int has_foreign_keys = 0;
  sqlite3_db_config(task_db(walk->task), SQLITE_DBCONFIG_ENABLE_FKEY, -1, &has_foreign_keys);
  char *condition = sqlite3_mprintf(
      "(tbl_name = %Q COLLATE NOCASE AND (type = 'view' OR (%d AND type = 'trigger'))) OR "
      "(%d AND type = 'table' AND instr(lower(sql), 'references'))",
      name, is_written, is_written && has_foreign_keys);
  walk_schemas(walk, condition, name);
}

static void walk_end(SqlWalk *walk) {
  cell_set_end(&walk->names);
  cell_set_end(&walk->schemas);
}

void visit_reachable_sql(Task *task, const char *sql, SqlVisitor *visit, void *context) {
  SqlWalk walk = {task, visit, context, .names = {.width = 2}, .schemas = {.width = 1}};
  walk_text(&walk, sql, NULL, (SqlOrigin){0});
  for (int64_t i = 0; i < walk.names.count && task_ok(task); i++) {
    const Cell *name = cell_set_tuple(&walk.names, i);
    walk_name(&walk, name[0].bytes, name[1].integer);
  }
  walk_end(&walk);
}

void visit_stored_sql(Task *task, const char *word, SqlVisitor *visit, void *context) {
  SqlWalk walk = {task, visit, context, .names = {.width = 2}, .schemas = {.width = 1}};
  walk_schemas(&walk,
               sqlite3_mprintf("type IN ('view', 'trigger') AND instr(lower(sql), %Q)", word), "");
  walk_end(&walk);
}
