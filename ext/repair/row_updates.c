#include "repair/row_updates.h"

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
  out->updates = task_alloc_zeroed(task, plan->count, sizeof(RowUpdate));
  out->earlier = task_alloc(task, plan->count, sizeof(int32_t));
  out->has_later = task_alloc_zeroed(task, plan->count, sizeof(bool));
  int32_t *latest = task_alloc(task, columns, sizeof(int32_t));
  if (!latest) return;
  for (int i = 0; i < columns; i++) latest[i] = NO_POSITION;
  for (int32_t row = 0; row < plan_rows(plan); row++) split_row(plan, row, latest, out);
  for (int64_t entry = 0; entry < plan->count; entry++) {
    if (out->updates[entry].entries.count > 0) out->updates[out->count++] = out->updates[entry];
  }
  sqlite3_free(latest);
}

Cell list_updated_columns(const Plan *plan, const RowUpdate *update, ColumnList *columns) {
  columns->count = update->entries.count;
  for (int i = 0; i < columns->count; i++)
    columns->columns[i] = plan->column_of[group_row(update->entries, i)];
  return (Cell){SQLITE_BLOB, columns->count * (int)sizeof(int),
                .bytes = (const char *)columns->columns};
}

void row_updates_end(RowUpdates *updates) {
  sqlite3_free(updates->updates);
  sqlite3_free(updates->earlier);
  sqlite3_free(updates->has_later);
}
