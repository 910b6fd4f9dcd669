#include "dataset/view_table.h"

#include "sql/reachable_sql.h"

typedef struct {
  Task *task;
  const char *home; // the schema in which the view looks for a bare name; NULL for any
  char *schema, *name;
  bool has_several;
} TableSearch;

static char *name_of_token(Task *task, SqlToken token) {
  char *name = task_alloc(task, token.length + 1, 1);
  if (name) sql_token_copy_name(token, name);
  return name;
}

static void consider_reference(TableSearch *search, TableReference reference) {
  Task *task = search->task;
  char *name = name_of_token(task, reference.name);
  char *schema = reference.schema.kind == TOKEN_END ? NULL : name_of_token(task, reference.schema);
  int rc = task_ok(task)
               ? sqlite3_table_column_metadata(task_db(task), schema ? schema : search->home, name,
                                               NULL, NULL, NULL, NULL, NULL, NULL)
               : task->rc;
  if (rc == SQLITE_NOMEM) task_check(task, rc);
  bool is_table = rc == SQLITE_OK; // a view gives an error
  if (is_table && !search->name) {
    search->schema = schema;
    search->name = name;
    return;
  }
  search->has_several |= is_table && sqlite3_stricmp(name, search->name) != 0;
  sqlite3_free(schema);
  sqlite3_free(name);
}

static void search_for_tables(void *context, const SqlOutline *outline, SqlOrigin origin) {
  (void)origin;
  TableSearch *search = context;
  TableReference reference;
  for (int at = 0; at < outline->count && task_tick(search->task, 8); at++) {
    if (outline_table_at(search->task, outline, at, &reference))
      consider_reference(search, reference);
  }
}

bool open_table_under_view(Task *task, const Source *view, Source *table) {
  TableSearch search = {task, .home = sqlite3_stricmp(view->schema, "temp") ? view->schema : NULL};
  char *query = task_require(task, sqlite3_mprintf("SELECT * FROM %s", view->sql));
  if (query) visit_reachable_sql(task, query, search_for_tables, &search);
  bool is_open =
      task_ok(task) && search.name && !search.has_several &&
      source_open_named(task, table, search.schema ? search.schema : search.home, search.name);
  sqlite3_free(query);
  sqlite3_free(search.schema);
  sqlite3_free(search.name);
  return is_open;
}
