#include "repair/row_mover.h"

#include "dataset/column_lists.h"
#include "repair/dependents.h"
#include "repair/replacement.h"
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

static bool database_is_utf16(Task *task) {
  sqlite3_stmt *width = statement_prepare(task, "SELECT length(CAST('a' AS BLOB))");
  bool is_utf16 = statement_step(task, width) && sqlite3_column_int(width, 0) == 2;
  sqlite3_finalize(width);
  return is_utf16;
}

void row_mover_begin(RowMover *mover, Task *task, const Transaction *transaction, Source *from,
                     Source *to) {
  *mover = (RowMover){task, from, .to = to, .is_utf16 = database_is_utf16(task)};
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
  table_watch_begin(task, &mover->of_origin, from);
  table_watch_begin(task, &mover->of_destination, to);
  sqlite3_free(from_columns.columns);
  mover->columns = to_columns;
}

// SQLite takes a leading U+FEFF of bound UTF-16 text for a byte order mark, and drops it. So the
// text gets a mark of its own.
static void bind_utf16_text(Task *task, sqlite3_stmt *statement, int index, sqlite3_value *text) {
#ifdef SQLITE_OMIT_UTF16 // as in SQLite's WASM build, where every database is UTF-8
  task_check(task, sqlite3_bind_value(statement, index, text));
#else
  const void *units = task_require(task, (void *)sqlite3_value_text16(text));
  size_t bytes = (size_t)sqlite3_value_bytes16(text);
  uint16_t *marked = task_alloc(task, (int64_t)bytes / 2 + 2, sizeof *marked);
  if (!marked) return;
  marked[0] = 0xFEFF;
  memcpy(marked + 1, units, bytes);
  task_check(task, sqlite3_bind_text16(statement, index, marked, (int)bytes + 2, SQLITE_TRANSIENT));
  sqlite3_free(marked);
#endif
}

static void bind_moving_cells(RowMover *mover) {
  for (int i = 0; i < mover->column_count && task_ok(mover->task); i++) {
    sqlite3_value *value = sqlite3_column_value(mover->reader, i);
    if (mover->is_utf16 && sqlite3_value_type(value) == SQLITE_TEXT) {
      bind_utf16_text(mover->task, mover->insert, i + 1, value);
    } else {
      task_check(mover->task, sqlite3_bind_value(mover->insert, i + 1, value));
    }
    if (mover->of_destination.has_triggers) cell_log_add_value(mover->task, &mover->sent, value);
  }
}

static void copy_moving_row(RowMover *mover, const Cell *address, Cell row_id, bool keeps_rowid) {
  Task *task = mover->task;
  bind_address(task, mover->reader, mover->from, address);
  if (!step_for_row(task, mover->reader, mover->from, row_id)) {
    fail_at_row(task, mover->from, row_id, "was removed by a trigger before its turn");
  }
  bind_moving_cells(mover);
  sqlite3_reset(mover->reader);
  if (mover->carries_rowid)
    statement_bind(task, mover->insert, mover->column_count + 1,
                   keeps_rowid ? address[0] : NULL_CELL);
  write_row(task, mover->insert, mover->from, row_id);
  if (mover->of_destination.has_triggers)
    cell_log_add(task, &mover->sent, integer_cell(sqlite3_last_insert_rowid(task_db(task))));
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

// One of the cells in `sent`. The rowid is the last of a row's.
static Cell sent_cell(RowMover *mover, int64_t row, int place) {
  return cell_log_at(&mover->sent, row * (mover->column_count + 1) + place, 0);
}

static void bind_new_address(RowMover *mover, sqlite3_stmt *reader, int64_t row) {
  ColumnList address = source_address(mover->to);
  for (int i = 0; i < address.count; i++) {
    int place = 0;
    while (place < mover->column_count && mover->columns.columns[place] != address.columns[i])
      place++;
    statement_bind(mover->task, reader, i + 1, sent_cell(mover, row, place));
  }
}

static void check_arrived_row(RowMover *mover, sqlite3_stmt *reader, int64_t row) {
  Task *task = mover->task;
  bind_new_address(mover, reader, row);
  if (!statement_step(task, reader)) {
    task_fail(task, "a trigger deletes rows as they reach %s, which would be lost; drop it first",
              mover->to->name);
  }
  for (int i = 0; i < mover->column_count && task_ok(task); i++) {
    const SourceColumn *column = &mover->to->columns[mover->columns.columns[i]];
    Cell held = statement_cell(task, reader, i), sent = sent_cell(mover, row, i);
    if (column->is_rowid || holds_replacement(held, sent)) continue;
    task_fail(task, "a trigger changes %s of %s from %s to %s as a row arrives; drop it first",
              column->name, mover->to->name, cell_text(sent).text, cell_text(held).text);
  }
  sqlite3_reset(reader);
}

static void check_arrived_rows(RowMover *mover) {
  ColumnList columns = {mover->column_count, mover->columns.columns};
  sqlite3_stmt *reader =
      prepare_row_reader(mover->task, mover->to, columns, source_address(mover->to));
  for (int64_t row = 0; row < mover->moved && task_ok(mover->task); row++)
    check_arrived_row(mover, reader, row);
  sqlite3_finalize(reader);
}

void row_mover_end(RowMover *mover) {
  Task *task = mover->task;
  if (saw_side_effects(task, &mover->of_origin, 2 * mover->moved)) {
    refuse_lost_rows(task, &mover->of_origin, mover->from, mover->moved);
    refuse_lost_rows(task, &mover->of_destination, mover->to, 0);
    if (mover->of_destination.has_triggers) check_arrived_rows(mover);
  }
  sqlite3_free(mover->columns.columns);
  cell_log_end(&mover->sent);
  sqlite3_finalize(mover->reader);
  sqlite3_finalize(mover->insert);
  sqlite3_finalize(mover->dependents);
  sqlite3_finalize(mover->removal);
  table_watch_end(&mover->of_origin);
  table_watch_end(&mover->of_destination);
}
