#include "repair/row_mover.h"

#include "dataset/column_lists.h"
#include "repair/dependents.h"
#include "sql/statement.h"

// A generated column of the destination computes itself.
static void match_columns(RowMover *mover, ColumnList *from, ColumnList *to) {
  Task *task = mover->task;
  ColumnList visible = visible_columns(task, mover->from);
  for (int i = 0; i < visible.count && task_ok(task); i++) {
    const char *name = mover->from->columns[visible.columns[i]].name;
    int column = source_declared_column(mover->to, name);
    if (column == NO_COLUMN) {
      task_fail(task,
                "%s has no column %s, so what %s holds there would be lost; add the column first",
                mover->to->name, name, mover->from->name);
    } else if (!mover->to->columns[column].is_generated) {
      column_list_add(task, from, visible.columns[i]);
      column_list_add(task, to, column);
    }
  }
  sqlite3_free(visible.columns);
}

void row_mover_begin(RowMover *mover, Task *task, const Transaction *transaction, Source *from,
                     Source *to) {
  *mover = (RowMover){task, from, .to = to};
  ColumnList from_columns = {0}, to_columns = {0};
  match_columns(mover, &from_columns, &to_columns);
  check_columns_are_readable(task, from);
  mover->column_count = from_columns.count;
  mover->carries_rowid = from->rowid != NO_COLUMN && has_bare_rowid(to);
  if (mover->carries_rowid) column_list_add(task, &to_columns, to->rowid);
  mover->reader = prepare_row_reader(task, from, from_columns, source_address(from));
  mover->insert = prepare_insert(task, to, to_columns, transaction);
  mover->dependents = prepare_dependents(task, from, DELETING_ROW, NO_COLUMN);
  mover->removal = prepare_delete(task, from, transaction);
  census_take(task, &mover->of_origin, from);
  census_take(task, &mover->of_destination, to);
  sqlite3_free(from_columns.columns);
  sqlite3_free(to_columns.columns);
}

static void copy_moving_row(RowMover *mover, const Cell *address, Cell row_id, bool keeps_rowid) {
  Task *task = mover->task;
  bind_address(task, mover->reader, mover->from, address);
  if (!step_for_row(task, mover->reader, mover->from, row_id)) {
    fail_at_row(task, mover->from, row_id, "was removed by a trigger before its turn");
  }
  for (int i = 0; i < mover->column_count && task_ok(task); i++) {
    task_check(task,
               sqlite3_bind_value(mover->insert, i + 1, sqlite3_column_value(mover->reader, i)));
  }
  sqlite3_reset(mover->reader);
  if (mover->carries_rowid)
    statement_bind(task, mover->insert, mover->column_count + 1,
                   keeps_rowid ? address[0] : NULL_CELL);
  write_row(task, mover->insert, mover->from, row_id);
}

void move_row(RowMover *mover, const Cell *address, Cell row_id, bool keeps_rowid) {
  Task *task = mover->task;
  if (mover->dependents) {
    bind_address(task, mover->dependents, mover->from, address);
    refuse_dependents(task, mover->dependents, mover->from, row_id);
  }
  copy_moving_row(mover, address, row_id, keeps_rowid);
  bind_address(task, mover->removal, mover->from, address);
  write_row(task, mover->removal, mover->from, row_id);
  mover->moved++;
}

static int64_t rows_in_table(Task *task, const Source *table) {
  sqlite3_stmt *counter = statement_prepare(task, "SELECT count(*) FROM %s", table->sql);
  int64_t count = statement_step(task, counter) ? sqlite3_column_int64(counter, 0) : 0;
  sqlite3_finalize(counter);
  return count;
}

void row_mover_end(RowMover *mover) {
  Task *task = mover->task;
  if (census_saw_side_effects(task, &mover->of_origin, 2 * mover->moved)) {
    census_check(task, &mover->of_origin, mover->from, mover->moved);
    census_check(task, &mover->of_destination, mover->to, 0);
    if (rows_in_table(task, mover->to) < mover->of_destination.rows + mover->moved) {
      task_fail(task, "a trigger deletes rows as they reach %s, which would be lost; drop it first",
                mover->to->name);
    }
  }
  sqlite3_finalize(mover->reader);
  sqlite3_finalize(mover->insert);
  sqlite3_finalize(mover->dependents);
  sqlite3_finalize(mover->removal);
  census_end(&mover->of_origin);
  census_end(&mover->of_destination);
}
