#include "dataset/row_checker.h"

#include "dataset/column_lists.h"
#include "sql/statement.h"

// The checked columns come first in the statement.
static void hash_checked_cells(Task *task, sqlite3_stmt *row, int count, uint32_t *out) {
  for (int i = 0; i < count; i++) out[i] = check_of_cell(statement_cell(task, row, i));
}

static void fetch_checks(Task *task, RowChecker *checker, const Dataset *data, WantedRows wanted,
                         sqlite3_stmt *rows) {
  Cell key[MAX_KEY_COLUMNS];
  int width = checker->check.count;
  checker->keys.width = data->key.count;
  for (int64_t i = 0; i < wanted.count && task_tick(task, 16); i++) {
    dataset_key(data, wanted.row_at(wanted.context, i), key);
    cell_set_add(task, &checker->keys, key);
  }
  checker->cells = task_alloc(task, checker->keys.count * width, sizeof(uint32_t));
  checker->is_fetched = task_alloc_zeroed(task, checker->keys.count, sizeof(bool));
  while (statement_step(task, rows)) {
    for (int i = 0; i < data->key.count; i++) key[i] = statement_cell(task, rows, width + i);
    int64_t entry = cell_set_find(&checker->keys, key);
    if (entry == NO_ENTRY) continue;
    hash_checked_cells(task, rows, width, checker->cells + entry * width);
    checker->is_fetched[entry] = true;
  }
}

static void begin_checks(Task *task, RowChecker *checker, const Dataset *data, WantedRows wanted) {
  const Source *source = &data->source;
  ColumnList columns = row_check_begin(task, source, &checker->check);
  if (source->is_stored && is_unique_key(source, data->key)) {
    checker->lookup = prepare_row_reader(task, source, columns, data->key);
  } else {
    column_list_add_all(task, &columns, data->key);
    sqlite3_stmt *rows = prepare_row_reader(task, source, columns, ALL_ROWS);
    fetch_checks(task, checker, data, wanted, rows);
    sqlite3_finalize(rows);
  }
  sqlite3_free(columns.columns);
}

static bool look_up_check(Task *task, RowChecker *checker, const Cell *key, int key_count) {
  for (int i = 0; i < key_count; i++) statement_bind(task, checker->lookup, i + 1, key[i]);
  bool is_found = statement_step(task, checker->lookup);
  if (is_found)
    hash_checked_cells(task, checker->lookup, checker->check.count, checker->check.cells);
  sqlite3_reset(checker->lookup);
  return is_found;
}

static bool recall_check(RowChecker *checker, const Cell *key) {
  int64_t entry = cell_set_find(&checker->keys, key);
  if (entry == NO_ENTRY || !checker->is_fetched[entry]) return false;
  int width = checker->check.count;
  memcpy(checker->check.cells, checker->cells + entry * width, (size_t)width * sizeof(uint32_t));
  return true;
}

Cell row_check_at(Task *task, RowChecker *checker, const Dataset *data, WantedRows wanted,
                  int32_t row) {
  if (!checker->lookup && !checker->is_fetched) begin_checks(task, checker, data, wanted);
  if (!task_ok(task)) return NULL_CELL;
  Cell key[MAX_KEY_COLUMNS];
  dataset_key(data, row, key);
  bool is_found = checker->lookup ? look_up_check(task, checker, key, data->key.count)
                                  : recall_check(checker, key);
  // NULL would turn the check off. A row that has gone meanwhile gets one that no row passes.
  if (!is_found) memset(checker->check.cells, 0, sizeof checker->check.cells);
  row_check_write(&checker->check, &checker->text);
  return text_cell(checker->text.text);
}

void row_checker_end(RowChecker *checker) {
  sqlite3_finalize(checker->lookup);
  cell_set_end(&checker->keys);
  sqlite3_free(checker->cells);
  sqlite3_free(checker->is_fetched);
}
