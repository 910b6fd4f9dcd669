#include "repair/row_updates.h"

#include "sql/statement.h"

enum { NO_POSITION = -1 };

// Splits a row's entries where a column comes again. `latest` has each column's last position so
// far among the arranged entries. An update is put at the place of its first entry.
static void split_row(const Plan *plan, int32_t row, int32_t *latest, RowUpdates *out) {
  GroupRows entries = plan_entries_of(plan, row);
  RowUpdate *update = NULL;
  for (int32_t i = 0; i < entries.count; i++) {
    int32_t entry = group_row(entries, i), position = entries.begin + i;
    int32_t earlier = latest[plan->column_of[entry]];
    latest[plan->column_of[entry]] = position;
    out->earlier[entry] = NO_ENTRY;
    if (earlier >= entries.begin) {
      out->earlier[entry] = group_row(entries, earlier - entries.begin);
      out->has_later[out->earlier[entry]] = true;
    }
    if (!update || earlier >= update->entries.begin) {
      update = &out->updates[entry];
      *update = (RowUpdate){row, {entries.rows, position, 0}};
    }
    update->entries.count++;
  }
}

void plan_row_updates(const Plan *plan, RowUpdates *out) {
  Task *task = plan->task;
  int columns = plan->table->count + 1;
  out->updates = arena_alloc_zeroed(task, plan->count, sizeof(RowUpdate));
  out->earlier = arena_alloc(task, plan->count, sizeof(int32_t));
  out->has_later = arena_alloc_zeroed(task, plan->count, sizeof(bool));
  int32_t *latest = arena_alloc(task, columns, sizeof(int32_t));
  if (!latest) return;
  for (int i = 0; i < columns; i++) latest[i] = NO_POSITION;
  for (int32_t row = 0; row < plan_rows(plan); row++) split_row(plan, row, latest, out);
  for (int64_t entry = 0; entry < plan->count; entry++) {
    if (out->updates[entry].entries.count > 0) out->updates[out->count++] = out->updates[entry];
  }
}

Cell list_updated_columns(const Plan *plan, const RowUpdate *update, ColumnList *columns) {
  columns->count = update->entries.count;
  for (int i = 0; i < columns->count; i++)
    columns->columns[i] = plan->column_of[group_row(update->entries, i)];
  return (Cell){SQLITE_BLOB, columns->count * (int)sizeof(int),
                .bytes = (const char *)columns->columns};
}

void update_cache_end(UpdateCache *cache) {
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
  if (!columns->columns) columns->columns = arena_alloc(task, plan->table->count + 1, sizeof(int));
  if (!task_ok(task)) return NULL;
  if (cache->column_lists.count == KEPT_STATEMENTS) update_cache_end(cache);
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
