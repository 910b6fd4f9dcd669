#include "dataset/view_table.h"

#include "sql/reachable_sql.h"

typedef struct {
  Task *task;
  const char *home; // the schema in which the view looks for a bare name; NULL for any
  Source *table;    // the first that was found
  bool has_several;
} TableSearch;

static void consider_reference(TableSearch *search, TableReference reference) {
  const char *schema = reference.schema ? reference.schema : search->home;
  int rc = sqlite3_table_column_metadata(task_db(search->task), schema, reference.name, NULL, NULL,
                                         NULL, NULL, NULL, NULL);
  if (rc == SQLITE_NOMEM) task_check(search->task, rc);
  if (rc != SQLITE_OK) return; // a view gives an error
  if (search->table->name) {
    search->has_several |= sqlite3_stricmp(reference.name, search->table->name) != 0;
  } else {
    source_open_named(search->task, search->table, schema, reference.name);
  }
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
  assert(!table->name);
  TableSearch search = {task, sqlite3_stricmp(view->schema, "temp") ? view->schema : NULL,
                        .table = table};
  char *query = task_require(task, sqlite3_mprintf("SELECT * FROM %s", view->sql));
  if (query) visit_reachable_sql(task, query, search_for_tables, &search);
  sqlite3_free(query);
  return task_ok(task) && table->name && !search.has_several;
}
