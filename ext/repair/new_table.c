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

// A declared type, and the one type of cell besides NULL and BLOB that it surely leaves alone.
static const struct {
  const char *declared, *kept;
} TYPE_OF_AFFINITY[] = {[AFFINITY_NONE] = {"", ""},
                        [AFFINITY_TEXT] = {"TEXT", "text"},
                        [AFFINITY_NUMBER] = {"NUMERIC", "integer"},
                        [AFFINITY_REAL] = {"REAL", "real"}};

// The cells of a view or a virtual table need not be of their column's declared type.
static void drop_types_that_convert(Task *task, const Source *source, const char **types) {
  ColumnList columns = visible_columns(task, source);
  sqlite3_str *sql = sqlite3_str_new(NULL);
  for (int i = 0; i < columns.count; i++) {
    const SourceColumn *column = &source->columns[columns.columns[i]];
    sqlite3_str_appendf(sql, "%s max(typeof(s.\"%w\") NOT IN ('null', 'blob', %Q))",
                        i ? "," : "SELECT", column->name, TYPE_OF_AFFINITY[column->affinity].kept);
  }
  sqlite3_str_appendf(sql, " FROM %s AS s", source->sql);
  sqlite3_stmt *has_others = statement_from_string(task, sql);
  bool is_read = statement_step(task, has_others);
  for (int i = 0; is_read && i < columns.count; i++) {
    if (sqlite3_column_int(has_others, i)) types[columns.columns[i]] = "";
  }
  sqlite3_finalize(has_others);
  sqlite3_free(columns.columns);
}

const char **types_that_keep_cells(Task *task, const Source *source) {
  const char **types = arena_alloc(task, source->count, sizeof *types);
  if (!types) return NULL;
  for (int i = 0; i < source->count; i++) {
    const SourceColumn *column = &source->columns[i];
    types[i] = column->is_rowid ? "INTEGER" : TYPE_OF_AFFINITY[column->affinity].declared;
  }
  if (!source->is_stored) drop_types_that_convert(task, source, types);
  return types;
}

// CREATE TABLE AS would rename a column that is called true or false.
sqlite3_str *new_table_definition(Task *task, const NewTable *table, const Source *source,
                                  const char *const *types) {
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendf(sql, "CREATE TABLE \"%w\".\"%w\"(", table->schema, table->name);
  ColumnList columns = visible_columns(task, source);
  for (int i = 0; i < columns.count && task_ok(task); i++) {
    int column = columns.columns[i];
    sqlite3_str_appendf(sql, "%s\"%w\" %s", i ? ", " : "", source->columns[column].name,
                        types[column]);
  }
  sqlite3_free(columns.columns);
  return sql;
}

bool new_table_open(Task *task, NewTable *table) {
  return source_open_named(task, &table->table, table->schema, table->name);
}

void new_table_end(NewTable *table) {
  source_close(&table->table);
  sqlite3_free(table->schema);
  sqlite3_free(table->name);
}
