#include "dataset/source.h"

#include "sql/statement.h"
#include "text/names.h"

static const char *const ROWID_NAMES[] = {"rowid", "_rowid_", "oid"};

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
  static const char *const patterns[] = {"%INT%",  "%CHAR%", "%CLOB%", "%TEXT%",
                                         "%BLOB%", "",       "ANY"};
  for (int i = 0; i < COUNT_OF(patterns); i++) {
    if (sqlite3_strlike(patterns[i], type, 0) != 0) continue;
    return i == 0 ? AFFINITY_NUMBER : i <= 3 ? AFFINITY_TEXT : AFFINITY_NONE;
  }
  return AFFINITY_NUMBER;
}

static char *copy_text(Task *task, const char *text) {
  return task_require(task, sqlite3_mprintf("%s", text));
}

static void read_columns(Task *task, Source *source, const char *schema) {
  enum { NAME = 1, TYPE = 2, PRIMARY = 5, HIDDEN = 6 };
  sqlite3_stmt *info =
      statement_prepare(task, "PRAGMA \"%w\".table_xinfo(%Q)", schema, source->name);
  for (int64_t capacity = 0; statement_step(task, info);) {
    SourceColumn *columns =
        task_reserve(task, source->columns, &capacity, source->count + 2, sizeof *columns);
    if (!columns) break;
    source->columns = columns;
    const char *type = statement_text(task, info, TYPE);
    bool primary = sqlite3_column_int(info, PRIMARY) > 0;
    columns[source->count++] =
        (SourceColumn){copy_text(task, statement_text(task, info, NAME)), affinity_of(type),
                       primary, .is_generated = sqlite3_column_int(info, HIDDEN) > 0,
                       .is_rowid = primary && sqlite3_stricmp(type, "INTEGER") == 0};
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

static int find_declared_column(const Source *source, const char *name) {
  for (int i = 0; i < source->count; i++) {
    if (sqlite3_stricmp(source->columns[i].name, name) == 0) return i;
  }
  return NO_COLUMN;
}

static int sole_primary_key(const Source *source) {
  int key = NO_COLUMN, count = 0;
  for (int i = 0; i < source->count; i++) {
    if (source->columns[i].is_primary) {
      key = i;
      count++;
    }
  }
  return count == 1 ? key : NO_COLUMN;
}

static void find_keys(Task *task, Source *source) {
  for (int i = 0; i < COUNT_OF(ROWID_NAMES) && source->rowid == NO_COLUMN; i++) {
    if (find_declared_column(source, ROWID_NAMES[i]) != NO_COLUMN) continue;
    if (!table_has(task, source, ROWID_NAMES[i])) break;
    source->rowid = source->count;
    source->columns[source->rowid] =
        (SourceColumn){copy_text(task, ROWID_NAMES[i]), AFFINITY_NUMBER, .is_rowid = true};
  }
  int alias = source->rowid == NO_COLUMN ? NO_COLUMN : sole_primary_key(source);
  for (int i = 0; i < source->count; i++) source->columns[i].is_rowid &= i == alias;

  enum { FROM = 3 };
  sqlite3_stmt *keys =
      statement_prepare(task, "PRAGMA \"%w\".foreign_key_list(%Q)", source->schema, source->name);
  while (statement_step(task, keys)) {
    int column = find_declared_column(source, statement_text(task, keys, FROM));
    if (column != NO_COLUMN) source->columns[column].is_foreign = true;
  }
  sqlite3_finalize(keys);
}

static void read_definition(Task *task, Source *source) {
  sqlite3_stmt *definition = statement_prepare(
      task,
      "SELECT rootpage, lower(sql) GLOB '*[^a-z_]conflict[^a-z_]*' FROM \"%w\".sqlite_master "
      "WHERE type = 'table' AND name = %Q COLLATE NOCASE",
      source->schema, source->name);
  if (statement_step(task, definition)) {
    source->is_stored = sqlite3_column_int(definition, 0) != 0;
    source->may_resolve_conflicts = sqlite3_column_int(definition, 1) != 0;
  }
  sqlite3_finalize(definition);
}

bool source_open(Task *task, Source *source, sqlite3_value *value, const char *role) {
  *source = (Source){.rowid = NO_COLUMN};
  read_table_name(task, value, role, &source->schema, &source->name);
  if (source->schema) {
    read_columns(task, source, source->schema);
  } else {
    find_in_schemas(task, source);
  }
  if (task_ok(task) && source->count == 0) {
    task_fail(task, "there is no table or view named %s; give the %s as a name, or as schema.name",
              read_text(task, value), role);
  }
  if (!task_ok(task)) return false;
  source->sql = task_require(task, sqlite3_mprintf("\"%w\".\"%w\"", source->schema, source->name));
  source->is_view = !table_has(task, source, NULL);
  if (source->is_view) return task_ok(task);
  read_definition(task, source);
  find_keys(task, source);
  return task_ok(task);
}

void source_close(Source *source) {
  int count = source->columns ? source->count + (source->rowid != NO_COLUMN) : 0;
  for (int i = 0; i < count; i++) sqlite3_free(source->columns[i].name);
  sqlite3_free(source->columns);
  sqlite3_free(source->schema);
  sqlite3_free(source->name);
  sqlite3_free(source->sql);
}

int source_find_column(const Source *source, const char *name) {
  int found = find_declared_column(source, name), near = 0;
  if (found != NO_COLUMN) return found;
  for (int i = 0; i < COUNT_OF(ROWID_NAMES); i++) {
    if (sqlite3_stricmp(name, ROWID_NAMES[i]) == 0) return source->rowid;
  }
  for (int i = 0; i < source->count; i++) {
    if (names_nearly_equal(source->columns[i].name, name)) {
      found = i;
      near++;
    }
  }
  return near == 1 ? found : NO_COLUMN;
}

void fail_listing_columns(Task *task, const Source *source, const char *problem, const char *name) {
  sqlite3_str *message = sqlite3_str_new(NULL);
  sqlite3_str_appendf(message, "%s %s", source->name, problem);
  if (name) append_name(message, name);
  for (int i = 0; i < source->count; i++) {
    sqlite3_str_appendall(message, i ? ", " : "; its columns are: ");
    append_name(message, source->columns[i].name);
  }
  char *text = task_finish_text(task, message);
  task_fail(task, "%s", text);
  sqlite3_free(text);
}

int source_column(Task *task, const Source *source, const char *name) {
  if (!task_ok(task)) return NO_COLUMN;
  int column = source_find_column(source, name);
  if (column == NO_COLUMN) fail_listing_columns(task, source, "has no column ", name);
  return column;
}

ColumnList source_columns(Task *task, const Source *source, sqlite3_value *list) {
  ColumnList result = {0};
  const char *text = list ? read_text(task, list) : NULL;
  for (int64_t capacity = 0; text; text = *text ? text + 1 : NULL) {
    char *name = read_name(task, &text, ',');
    int column = source_column(task, source, name);
    sqlite3_free(name);
    int *columns = task_reserve(task, result.columns, &capacity, result.count + 1, sizeof(int));
    if (columns) result.columns = columns;
    if (!columns || !task_tick(task, source->count)) break;
    columns[result.count++] = column;
  }
  return result;
}

int source_one_column(Task *task, const Source *source, sqlite3_value *name, const char *role) {
  ColumnList list = source_columns(task, source, name);
  int column = list.count == 1 ? list.columns[0] : NO_COLUMN;
  if (list.count > 1) task_fail(task, "%s takes one column, not %s", role, read_text(task, name));
  sqlite3_free(list.columns);
  return column;
}

int source_default_key(const Source *source) {
  return source->rowid != NO_COLUMN ? source->rowid : sole_primary_key(source);
}
