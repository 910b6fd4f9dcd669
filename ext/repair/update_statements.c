#include "repair/update_statements.h"

#include "dataset/column_lists.h"
#include "sql/statement.h"

static void forget_statements(UpdateCache *cache) {
  for (int64_t i = 0; i < cache->column_lists.count; i++) {
    sqlite3_finalize(cache->kept[i].reader);
    sqlite3_finalize(cache->kept[i].writer);
    cache->kept[i] = (UpdateStatements){0};
  }
  cell_set_end(&cache->column_lists);
}

UpdateStatements *statements_for(Plan *plan, UpdateCache *cache, const RowUpdate *update) {
  Task *task = plan->task;
  ColumnList *columns = &cache->columns;
  if (!columns->columns) columns->columns = task_alloc(task, plan->table->count + 1, sizeof(int));
  if (!task_ok(task)) return NULL;
  if (cache->column_lists.count == KEPT_STATEMENTS) forget_statements(cache);
  cache->column_lists.width = 1;
  Cell list = list_updated_columns(plan, update, columns);
  int32_t entry = cell_set_add(task, &cache->column_lists, &list);
  if (entry == NO_ENTRY) return NULL;
  UpdateStatements *statements = &cache->kept[entry];
  if (!statements->reader)
    statements->reader =
        prepare_row_reader(task, plan->table, *columns, source_address(plan->table));
  return task_ok(task) ? statements : NULL;
}

sqlite3_stmt *prepare_cell_writer(Plan *plan, const UpdateCache *cache,
                                  const Transaction *transaction) {
  Source *table = plan->table;
  int first_value = source_address(table).count + 1;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendf(sql, "UPDATE %s %s AS s SET", conflict_override(table), table->sql);
  for (int i = 0; i < cache->columns.count; i++) {
    sqlite3_str_appendf(sql, "%s \"%w\" = ?%d", i ? "," : "",
                        table->columns[cache->columns.columns[i]].name, first_value + i);
  }
  append_address_filter(sql, table, transaction);
  return statement_from_string(plan->task, sql);
}

void update_cache_end(UpdateCache *cache) {
  forget_statements(cache);
  sqlite3_free(cache->columns.columns);
}
