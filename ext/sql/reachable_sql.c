#include "sql/reachable_sql.h"

#include "base/hash_index.h"
#include "sql/statement.h"

// A table or a view that some text names, with its names owned.
typedef struct {
  char *schema; // NULL if it is to be searched for
  char *name;
  bool is_read, is_written;
} NamedTable;

typedef struct {
  Task *task;
  SqlVisitor *visit;
  void *context;

  NamedTable *tables; // each is followed once, in this order
  int64_t table_capacity;
  HashIndex table_index;

  char **schemas; // in the order in which SQLite searches them; listed when first needed
  int64_t schema_count, schema_capacity;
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

static char *walk_copy_text(SqlWalk *walk, const char *text) {
  return text ? task_require(walk->task, sqlite3_mprintf("%s", text)) : NULL;
}

static char *walk_copy_name(SqlWalk *walk, SqlToken token) {
  char *name = task_alloc(walk->task, token.length + 1, 1);
  if (name) sql_token_copy_name(token, name);
  return name;
}

static bool is_temp_schema(const char *schema) { return sqlite3_stricmp(schema, "temp") == 0; }

static void walk_add_schema(SqlWalk *walk, const char *name) {
  char **schemas = task_reserve(walk->task, walk->schemas, &walk->schema_capacity,
                                walk->schema_count + 1, sizeof *schemas);
  if (!schemas) return;
  walk->schemas = schemas;
  char *schema = walk_copy_text(walk, name);
  if (!schema) return;
  int64_t last = walk->schema_count++;
  schemas[last] = schema;
  if (is_temp_schema(schema)) { // it is listed second, but searched first
    schemas[last] = schemas[0];
    schemas[0] = schema;
  }
}

static void walk_list_schemas(SqlWalk *walk) {
  if (walk->schema_count > 0) return;
  sqlite3_stmt *query = walk_prepare(walk, sqlite3_mprintf("PRAGMA database_list"));
  while (walk_step(walk, query)) walk_add_schema(walk, statement_text(walk->task, query, 1));
  sqlite3_finalize(query);
  if (walk->schema_count > 0) return;
  walk_add_schema(walk, "main"); // an authorizer forbids pragmas
  walk_add_schema(walk, "temp");
}

typedef struct {
  const SqlWalk *walk;
  NamedTable table;
} WantedTable;

static bool is_wanted_table(const void *context, int32_t entry) {
  const WantedTable *wanted = context;
  const NamedTable *a = &wanted->table;
  const NamedTable *b = &wanted->walk->tables[entry];
  bool same_schema =
      a->schema && b->schema ? !strcmp(a->schema, b->schema) : a->schema == b->schema;
  return same_schema && !strcmp(a->name, b->name) && a->is_read == b->is_read &&
         a->is_written == b->is_written;
}

// True if the table is new to the walk, which then owns its names.
static bool walk_keep_table(SqlWalk *walk, NamedTable table) {
  if (!table.name || !task_ok(walk->task)) return false;
  int32_t count = walk->table_index.count;
  NamedTable *tables =
      task_reserve(walk->task, walk->tables, &walk->table_capacity, count + 1, sizeof *tables);
  if (!tables) return false;
  walk->tables = tables;
  WantedTable wanted = {walk, table};
  uint64_t hash = hash_bytes(0, table.name, strlen(table.name));
  if (hash_index_add(walk->task, &walk->table_index, hash, is_wanted_table, &wanted) != count) {
    return false;
  }
  tables[count] = table;
  return true;
}

// Takes over the table's names.
static void walk_add_table(SqlWalk *walk, NamedTable table) {
  if (walk_keep_table(walk, table)) return;
  sqlite3_free(table.schema);
  sqlite3_free(table.name);
}

// `home` is the schema that holds the text, or NULL. A bare name in a stored view or trigger means
// a table of the same schema, unless that schema is temp.
static void walk_text(SqlWalk *walk, const char *sql, const char *home, SqlOrigin origin) {
  if (home && is_temp_schema(home)) home = NULL;
  SqlOutline outline = outline_begin(walk->task, sql);
  walk->visit(walk->context, &outline, origin);
  for (int at = 0; at < outline.count && task_tick(walk->task, 8); at++) {
    TableReference reference;
    if (!outline_table_at(walk->task, &outline, at, &reference)) continue;
    bool has_schema = reference.schema.kind != TOKEN_END;
    NamedTable table = {.is_read = reference.is_read, .is_written = reference.is_written};
    table.schema = has_schema ? walk_copy_name(walk, reference.schema) : walk_copy_text(walk, home);
    table.name = walk_copy_name(walk, reference.name);
    walk_add_table(walk, table);
  }
  outline_end(&outline);
}

// Gives the name and the text of each view with this name, or each trigger on this table.
static sqlite3_stmt *walk_query_schema(SqlWalk *walk, const char *schema, const char *type,
                                       const char *table) {
  return walk_prepare(walk, sqlite3_mprintf("SELECT name, sql FROM \"%w\".sqlite_master "
                                            "WHERE type = %Q AND tbl_name = %Q COLLATE NOCASE",
                                            schema, type, table));
}

static void walk_stored_text(SqlWalk *walk, sqlite3_stmt *query, const char *schema,
                             const char *type) {
  SqlOrigin origin = {type, statement_text(walk->task, query, 0)};
  walk_text(walk, statement_text(walk->task, query, 1), schema, origin);
}

// True if the schema has a view of the table's name.
static bool walk_view(SqlWalk *walk, const char *schema, const NamedTable *table) {
  sqlite3_stmt *query = walk_query_schema(walk, schema, "view", table->name);
  bool exists = walk_step(walk, query);
  if (exists && table->is_read) walk_stored_text(walk, query, schema, "view");
  sqlite3_finalize(query);
  return exists;
}

static void walk_triggers(SqlWalk *walk, const char *schema, const char *table) {
  sqlite3_stmt *query = walk_query_schema(walk, schema, "trigger", table);
  while (walk_step(walk, query)) walk_stored_text(walk, query, schema, "trigger");
  sqlite3_finalize(query);
}

static bool sql_references_table(const char *sql, const char *parent) {
  SqlToken previous = {.kind = TOKEN_END};
  for (SqlToken token; (token = sql_next_token(&sql)).kind != TOKEN_END; previous = token) {
    if (sql_token_is_keyword(previous, "REFERENCES") && sql_token_is_name(token, parent)) {
      return true;
    }
  }
  return false;
}

// A foreign key's action writes to the child table, and so fires the child's triggers.
static void walk_child_tables(SqlWalk *walk, const char *schema, const char *parent) {
  int has_foreign_keys = 0;
  sqlite3_db_config(task_db(walk->task), SQLITE_DBCONFIG_ENABLE_FKEY, -1, &has_foreign_keys);
  if (!has_foreign_keys) return;
  sqlite3_stmt *query =
      walk_prepare(walk, sqlite3_mprintf("SELECT name, sql FROM \"%w\".sqlite_master WHERE type = "
                                         "'table' AND instr(lower(sql), 'references')",
                                         schema));
  while (walk_step(walk, query)) {
    if (!sql_references_table(statement_text(walk->task, query, 1), parent)) continue;
    NamedTable child = {.is_written = true};
    child.schema = walk_copy_text(walk, schema);
    child.name = walk_copy_text(walk, statement_text(walk->task, query, 0));
    walk_add_table(walk, child);
  }
  sqlite3_finalize(query);
}

// True for a table but not for a view. SQLite answers from memory. A NULL schema means any.
static bool walk_is_table(SqlWalk *walk, const char *schema, const char *name) {
  sqlite3 *db = task_db(walk->task);
  return walk_check(
      walk, sqlite3_table_column_metadata(db, schema, name, NULL, NULL, NULL, NULL, NULL, NULL));
}

// True if the schema has the table or view.
static bool walk_table_in(SqlWalk *walk, const char *schema, const NamedTable *table) {
  if (!walk_is_table(walk, schema, table->name) && !walk_view(walk, schema, table)) return false;
  if (!table->is_written) return true;
  walk_triggers(walk, schema, table->name);
  walk_child_tables(walk, schema, table->name);
  bool has_temp_schema = walk->schema_count > 0 && is_temp_schema(walk->schemas[0]);
  if (has_temp_schema && !is_temp_schema(schema)) walk_triggers(walk, "temp", table->name);
  return true;
}

static void walk_table(SqlWalk *walk, NamedTable table) {
  if (!table.is_written && walk_is_table(walk, table.schema, table.name)) return;
  walk_list_schemas(walk);
  if (table.schema) {
    walk_table_in(walk, table.schema, &table);
    return;
  }
  for (int64_t i = 0; i < walk->schema_count; i++) {
    if (walk_table_in(walk, walk->schemas[i], &table)) return;
  }
}

static void walk_end(SqlWalk *walk) {
  for (int32_t i = 0; i < walk->table_index.count; i++) {
    sqlite3_free(walk->tables[i].schema);
    sqlite3_free(walk->tables[i].name);
  }
  for (int64_t i = 0; i < walk->schema_count; i++) sqlite3_free(walk->schemas[i]);
  sqlite3_free(walk->tables);
  sqlite3_free(walk->schemas);
  hash_index_end(&walk->table_index);
}

void visit_reachable_sql(Task *task, const char *sql, SqlVisitor *visit, void *context) {
  SqlWalk walk = {.task = task, .visit = visit, .context = context};
  walk_text(&walk, sql, NULL, (SqlOrigin){0});
  for (int32_t i = 0; i < walk.table_index.count && task_ok(task); i++) {
    walk_table(&walk, walk.tables[i]);
  }
  walk_end(&walk);
}

void visit_stored_sql(Task *task, const char *word, SqlVisitor *visit, void *context) {
  SqlWalk walk = {.task = task};
  walk_list_schemas(&walk);
  for (int64_t i = 0; i < walk.schema_count; i++) {
    sqlite3_stmt *query = walk_prepare(
        &walk, sqlite3_mprintf("SELECT type, name, sql FROM \"%w\".sqlite_master WHERE "
                               "type IN ('view', 'trigger') AND instr(lower(sql), %Q)",
                               walk.schemas[i], word));
    while (walk_step(&walk, query)) {
      SqlOrigin origin = {statement_text(task, query, 0), statement_text(task, query, 1)};
      SqlOutline outline = outline_begin(task, statement_text(task, query, 2));
      visit(context, &outline, origin);
      outline_end(&outline);
    }
    sqlite3_finalize(query);
  }
  walk_end(&walk);
}
