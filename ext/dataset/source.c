#include "dataset/source.h"

#include "sql/statement.h"
#include "text/names.h"
#include "text/sql_tokens.h"

const char *const *rowid_names(void) {
  static const char *const names[] = {"rowid", "_rowid_", "oid", NULL};
  return names;
}

void read_table_name(Task *task, sqlite3_value *value, const char *role, char **schema,
                     char **name) {
  *schema = *name = NULL;
  const char *text = value ? read_text(task, value) : NULL, *rest = text;
  if (!text) task_fail(task, "the %s is missing; give the name of a table, in quotes", role);
  char *first = text ? read_name(task, &rest, '.') : NULL;
  if (!first) return;
  // A dot belongs to the name, as in sales.2024, unless what stands before it is a schema.
  if (*rest &&
      (sqlite3_db_readonly(task_db(task), first) >= 0 || !sqlite3_stricmp(first, "temp"))) {
    *schema = first;
    text = rest + 1;
  } else {
    sqlite3_free(first);
  }
  *name = read_name(task, &text, 0);
}

// By the rules in SQLite's "Determination Of Column Affinity". ANY is taken to be STRICT.
static Affinity affinity_of(const char *type) {
  static const struct {
    const char *pattern;
    Affinity affinity;
  } rules[] = {{"%INT%", AFFINITY_NUMBER}, {"%CHAR%", AFFINITY_TEXT}, {"%CLOB%", AFFINITY_TEXT},
               {"%TEXT%", AFFINITY_TEXT},  {"%BLOB%", AFFINITY_NONE}, {"", AFFINITY_NONE},
               {"ANY", AFFINITY_NONE},     {"%REAL%", AFFINITY_REAL}, {"%FLOA%", AFFINITY_REAL},
               {"%DOUB%", AFFINITY_REAL}};
  for (int i = 0; i < COUNT_OF(rules); i++) {
    if (sqlite3_strlike(rules[i].pattern, type, 0) == 0) return rules[i].affinity;
  }
  return AFFINITY_NUMBER;
}

static char *copy_text(Task *task, const char *text) {
  return task_require(task, sqlite3_mprintf("%s", text));
}

static void read_columns(Task *task, Source *source, const char *schema) {
  enum { NAME = 1, TYPE = 2, NOT_NULL = 3, PRIMARY = 5, HIDDEN = 6 };
  sqlite3_stmt *info =
      statement_prepare(task, "PRAGMA \"%w\".table_xinfo(%Q)", schema, source->name);
  for (int64_t capacity = 0; statement_step(task, info);) {
    SourceColumn *columns =
        task_reserve(task, source->columns, &capacity, source->count + 2, sizeof *columns);
    if (!columns) break;
    source->columns = columns;
    columns[source->count++] =
        (SourceColumn){.name = copy_text(task, statement_text(task, info, NAME)),
                       .affinity = affinity_of(statement_text(task, info, TYPE)),
                       .key_position = sqlite3_column_int(info, PRIMARY),
                       .is_not_null = sqlite3_column_int(info, NOT_NULL) != 0,
                       .is_generated = sqlite3_column_int(info, HIDDEN) != 0};
  }
  sqlite3_finalize(info);
}

// Schemas are searched in SQL's own order.
static void find_in_schemas(Task *task, Source *source) {
  sqlite3_stmt *schemas =
      statement_prepare(task, "SELECT name FROM pragma_database_list ORDER BY name <> 'temp', seq");
  while (source->count == 0 && statement_step(task, schemas)) {
    read_columns(task, source, statement_text(task, schemas, 0));
    if (source->count) source->schema = copy_text(task, statement_text(task, schemas, 0));
  }
  sqlite3_finalize(schemas);
}

// A null `column` asks whether the source is a table.
static bool table_has(Task *task, const Source *source, const char *column) {
  int rc = sqlite3_table_column_metadata(task_db(task), source->schema, source->name, column, NULL,
                                         NULL, NULL, NULL, NULL);
  return rc != SQLITE_ERROR && task_check(task, rc);
}

int source_declared_column(const Source *source, const char *name) {
  for (int i = 0; i < source->count; i++) {
    if (sqlite3_stricmp(source->columns[i].name, name) == 0) return i;
  }
  return NO_COLUMN;
}

// A declared column may hide any of the rowid's names.
static void find_rowid(Task *task, Source *source) {
  const char *const *name = rowid_names();
  while (*name && source_declared_column(source, *name) != NO_COLUMN) name++;
  if (!*name || !table_has(task, source, *name)) return;
  source->rowid = source->count;
  source->columns[source->rowid] =
      (SourceColumn){copy_text(task, *name), AFFINITY_NUMBER, .is_rowid = true};
}

// Every primary key has an index, except the one that stands for the rowid.
static void find_primary_key(Task *task, Source *source) {
  ColumnList *key = &source->primary_key;
  int count = 0;
  for (int i = 0; i < source->count; i++)
    count = (int)max_int(count, source->columns[i].key_position);
  if (count == 0) return;
  key->columns = task_alloc_zeroed(task, count, sizeof(int));
  if (!key->columns) return;
  key->count = count;
  for (int i = 0; i < source->count; i++) {
    int position = source->columns[i].key_position;
    if (position > 0) key->columns[position - 1] = i;
  }
  sqlite3_stmt *parts = statement_prepare(task,
                                          "SELECT x.cid, x.coll FROM pragma_index_list(%Q, %Q) AS "
                                          "i, pragma_index_xinfo(i.name, %Q) AS x "
                                          "WHERE i.origin = 'pk' AND x.key",
                                          source->name, source->schema, source->schema);
  bool has_index = false;
  while (statement_step(task, parts)) {
    SourceColumn *column = &source->columns[sqlite3_column_int(parts, 0)];
    if (!column->key_collation)
      column->key_collation = copy_text(task, statement_text(task, parts, 1));
    has_index = true;
  }
  sqlite3_finalize(parts);
  source->columns[key->columns[0]].is_rowid = source->is_stored && !has_index;
}

static void find_foreign_keys(Task *task, Source *source) {
  enum { FROM = 3 };
  sqlite3_stmt *keys =
      statement_prepare(task, "PRAGMA \"%w\".foreign_key_list(%Q)", source->schema, source->name);
  while (statement_step(task, keys)) {
    int column = source_declared_column(source, statement_text(task, keys, FROM));
    if (column != NO_COLUMN) source->columns[column].is_foreign = true;
  }
  sqlite3_finalize(keys);
}

static bool says_on_conflict(const char *sql) {
  bool after_on = false;
  for (SqlToken token = sql_next_token(&sql); token.kind != TOKEN_END;
       token = sql_next_token(&sql)) {
    if (after_on && sql_token_is_keyword(token, "CONFLICT")) return true;
    after_on = sql_token_is_keyword(token, "ON");
  }
  return false;
}

static void read_definition(Task *task, Source *source) {
  sqlite3_stmt *definition = statement_prepare(task,
                                               "SELECT rootpage, sql FROM \"%w\".sqlite_master "
                                               "WHERE type = 'table' AND name = %Q COLLATE NOCASE",
                                               source->schema, source->name);
  if (statement_step(task, definition)) {
    source->is_stored = sqlite3_column_int(definition, 0) != 0;
    source->has_conflict_clause = says_on_conflict(statement_text(task, definition, 1));
  }
  sqlite3_finalize(definition);
}

// The source has its name, and maybe its schema. Returns false, without failing, if there is none
// such.
static bool describe_source(Task *task, Source *source) {
  if (source->schema) {
    read_columns(task, source, source->schema);
  } else {
    find_in_schemas(task, source);
  }
  if (!task_ok(task) || source->count == 0) return false;
  source->sql = task_require(task, sqlite3_mprintf("\"%w\".\"%w\"", source->schema, source->name));
  source->is_view = !table_has(task, source, NULL);
  if (source->is_view) return true;
  read_definition(task, source);
  find_rowid(task, source);
  find_primary_key(task, source);
  find_foreign_keys(task, source);
  return true;
}

bool source_open(Task *task, Source *source, sqlite3_value *value, const char *role) {
  *source = (Source){.rowid = NO_COLUMN};
  read_table_name(task, value, role, &source->schema, &source->name);
  if (!describe_source(task, source) && task_ok(task)) {
    task_fail(task, "there is no table or view named %s; give the %s as a name, or as schema.name",
              read_text(task, value), role);
  }
  return task_ok(task);
}

bool source_open_named(Task *task, Source *source, const char *schema, const char *name) {
  *source =
      (Source){schema ? copy_text(task, schema) : NULL, copy_text(task, name), .rowid = NO_COLUMN};
  if (!describe_source(task, source)) task_fail(task, "there is no table named %s", name);
  return task_ok(task);
}

void source_close(Source *source) {
  int count = source->columns ? source->count + (source->rowid != NO_COLUMN) : 0;
  for (int i = 0; i < count; i++) {
    sqlite3_free(source->columns[i].name);
    sqlite3_free(source->columns[i].key_collation);
  }
  sqlite3_free(source->primary_key.columns);
  sqlite3_free(source->columns);
  sqlite3_free(source->schema);
  sqlite3_free(source->name);
  sqlite3_free(source->sql);
}

ColumnList source_address(Source *source) {
  return source->rowid == NO_COLUMN ? source->primary_key : (ColumnList){1, &source->rowid};
}

// A view can call a table function on itself. The scans under way are among the connection's
// statements, so counting them needs no state of our own.
void check_nesting(Task *task) {
  static const char start[] = NESTED_SELECT;
  enum { MAX_NESTED_SCANS = 8 };
  int depth = 0;
  for (sqlite3_stmt *other = NULL; (other = sqlite3_next_stmt(task_db(task), other));) {
    const char *sql = sqlite3_stmt_busy(other) ? sqlite3_sql(other) : NULL;
    depth += sql && strncmp(sql, start, sizeof start - 1) == 0;
  }
  if (depth < MAX_NESTED_SCANS) return;
  task_fail(task,
            "table functions are nested more than the limit of %d deep; does a view read itself?",
            MAX_NESTED_SCANS);
}
