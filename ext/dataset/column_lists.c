#include "dataset/column_lists.h"

#include "sql/statement.h"
#include "text/characters.h"
#include "text/names.h"

int source_find_column(const Source *source, const char *name) {
  int found = source_declared_column(source, name);
  if (found != NO_COLUMN) return found;
  if (is_among_words(name, strchr(name, 0), rowid_names())) return source->rowid;
  int near = 0;
  for (int i = 0; i < source->count; i++) {
    if (names_nearly_equal(source->columns[i].name, name)) {
      found = i;
      near++;
    }
  }
  return near == 1 ? found : NO_COLUMN;
}

// What the names show of an import that went wrong. The shell names a blank header "?", or "?_2".
static const char *advice_on_import(const Source *source) {
  int blank = 0;
  for (int i = 0; i < source->count; i++) {
    const char *name = source->columns[i].name;
    blank += strcmp(name, "?") == 0 || sqlite3_strglob("[?]_[0-9]*", name) == 0;
  }
  const char *first = source->count > 0 ? source->columns[0].name : "";
  if (source->count == 1 && strpbrk(first, ";\t|") && sqlite3_strglob("sep=*", first) != 0) {
    return "; the file was not split at its separator, so import it again with .separator set";
  }
  if (blank > 1 || (source->count == 1 && strpbrk(first, " =:`"))) {
    return "; if the file has lines above its header, import it again with --skip";
  }
  return "";
}

void fail_listing_columns(Task *task, const Source *source, const char *problem, const char *name) {
  sqlite3_str *message = sqlite3_str_new(NULL);
  sqlite3_str_appendf(message, "%s %s", source->name, problem);
  if (name) append_name(message, name);
  for (int i = 0; i < source->count; i++) {
    sqlite3_str_appendall(message, i ? ", " : "; its columns are: ");
    append_name(message, source->columns[i].name);
  }
  sqlite3_str_appendall(message, advice_on_import(source));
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

void column_list_add(Task *task, ColumnList *list, int column) {
  enum { GROWTH = 32 };
  if (list->count % GROWTH == 0) {
    int *columns = task_resize(task, list->columns, list->count + GROWTH, sizeof(int));
    if (!columns) return;
    list->columns = columns;
  }
  list->columns[list->count++] = column;
}

void column_list_add_all(Task *task, ColumnList *list, ColumnList more) {
  for (int i = 0; i < more.count; i++) column_list_add(task, list, more.columns[i]);
}

bool column_list_has(ColumnList list, int column) {
  for (int i = 0; i < list.count; i++) {
    if (list.columns[i] == column) return true;
  }
  return false;
}

bool is_unique_key(const Source *source, ColumnList key) {
  if (key.count == 1 && source->columns[key.columns[0]].is_rowid) return true;
  ColumnList primary = source->primary_key;
  for (int i = 0; i < primary.count; i++) {
    if (!column_list_has(key, primary.columns[i])) return false;
  }
  return key.count > 0 && key.count == primary.count;
}

ColumnList source_columns(Task *task, const Source *source, const char *list) {
  ColumnList columns = {0};
  for (const char *rest = list; rest && task_tick(task, source->count);
       rest = after_separator(rest)) {
    char *name = read_name(task, &rest, ',');
    int column = source_column(task, source, name);
    sqlite3_free(name);
    if (task_ok(task)) column_list_add(task, &columns, column);
  }
  return columns;
}

ColumnList argument_columns(Task *task, const Source *source, sqlite3_value *list) {
  return source_columns(task, source, list ? read_text(task, list) : NULL);
}

void append_columns(sqlite3_str *sql, const Source *source, ColumnList list) {
  for (int i = 0; i < list.count; i++) {
    const char *text = sqlite3_str_value(sql);
    bool is_first = !text || strchr(" (", text[sqlite3_str_length(sql) - 1]);
    sqlite3_str_appendf(sql, "%ss.\"%w\"", is_first ? "" : ", ",
                        source->columns[list.columns[i]].name);
  }
}

void append_key_term(sqlite3_str *sql, const Source *source, ColumnList key, int position,
                     const char *comparison) {
  const SourceColumn *column = &source->columns[key.columns[position]];
  sqlite3_str_appendf(sql, "s.\"%w\" %s ?%d", column->name, comparison, position + 1);
  if (column->key_collation) sqlite3_str_appendf(sql, " COLLATE \"%w\"", column->key_collation);
}

void append_key_match(sqlite3_str *sql, const Source *source, ColumnList key) {
  for (int i = 0; i < key.count; i++) {
    if (i > 0) sqlite3_str_appendall(sql, " AND ");
    append_key_term(sql, source, key, i, "=");
  }
}

sqlite3_stmt *prepare_row_reader(Task *task, const Source *source, ColumnList columns,
                                 ColumnList key) {
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendall(sql, "SELECT ");
  append_columns(sql, source, columns);
  sqlite3_str_appendf(sql, " FROM %s AS s %s", source->sql,
                      key.count > 0 ? "WHERE " : "NOT INDEXED");
  append_key_match(sql, source, key);
  return statement_from_string(task, sql);
}
