#include "dataset/row_checker.h"

#include "dataset/column_lists.h"
#include "sql/reachable_sql.h"
#include "sql/statement.h"

// The checked columns come first in the statement.
static void hash_checked_cells(Task *task, sqlite3_stmt *row, int count, uint32_t *out) {
  for (int i = 0; i < count; i++) out[i] = check_of_cell(statement_cell(task, row, i));
}

static void fetch_checks(Task *task, RowChecker *checker, const Dataset *data, WantedRows wanted,
                         sqlite3_stmt *rows) {
  Cell key[MAX_KEY_COLUMNS];
  int width = checker->own_count;
  checker->keys.width = data->key.count;
  for (int64_t i = 0; i < wanted.count && task_tick(task, 16); i++) {
    dataset_key(data, wanted.row_at(wanted.context, i), &checker->key_cursor, key);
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

// Opens the one table that a view reads, through any other views. False if there are several.
static bool open_table_under_view(Task *task, const Source *view, Source *table) {
  assert(!table->name);
  TableSearch search = {task, sqlite3_stricmp(view->schema, "temp") ? view->schema : NULL,
                        .table = table};
  char *query = task_require(task, sqlite3_mprintf("SELECT * FROM %s", view->sql));
  if (query) visit_reachable_sql(task, query, search_for_tables, &search);
  sqlite3_free(query);
  return task_ok(task) && table->name && !search.has_several;
}

static void begin_table_lookup(Task *task, RowChecker *checker, const Dataset *data) {
  const Source *view = &data->source;
  if (data->key.count != 1 || data->key.columns[0] != source_declared_column(view, "rowid")) return;
  Source table = {0};
  if (open_table_under_view(task, view, &table) && has_bare_rowid(&table)) {
    ColumnList rest = row_check_extend(task, view, &table, &checker->check);
    if (rest.count > 0) {
      checker->table_lookup = prepare_row_reader(task, &table, rest, source_address(&table));
    }
    sqlite3_free(rest.columns);
  }
  source_close(&table);
}

// Only a cell like 1.460 can be misread, and only if the column's other cells do not outvote it.
static bool needs_its_mark_recorded(const Column *column) {
  const Notation *notation = &column->notation;
  if (column->has_levels || notation->mark_is_unknown || notation->mark == MARK_BOTH) return false;
  const Tally *tally = &column->tally;
  int64_t showing_it = tally->sure_marks[MARK_POINT] + tally->sure_marks[MARK_COMMA];
  return tally->two_readings > 0 && showing_it <= tally->unreadable;
}

static void record_marks(RowCheck *check, const Dataset *data) {
  for (int i = 0; i < data->column_count && check->mark_count < MAX_CHECKED_COLUMNS; i++) {
    const Column *column = &data->columns[i];
    if (!needs_its_mark_recorded(column)) continue;
    check->marked_names[check->mark_count] = check_of_name(column->name);
    check->marks[check->mark_count++] =
        column->notation.mark == MARK_COMMA ? MARK_COMMA : MARK_POINT;
  }
}

static void begin_checks(Task *task, RowChecker *checker, const Dataset *data, WantedRows wanted) {
  const Source *source = &data->source;
  ColumnList columns = row_check_begin(task, source, &checker->check);
  checker->own_count = columns.count;
  record_marks(&checker->check, data);
  if (source->is_view) begin_table_lookup(task, checker, data);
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

static void look_up_check(Task *task, sqlite3_stmt *lookup, const Cell *key, int key_count,
                          uint32_t *out) {
  for (int i = 0; i < key_count; i++) statement_bind(task, lookup, i + 1, key[i]);
  if (statement_step(task, lookup))
    hash_checked_cells(task, lookup, sqlite3_column_count(lookup), out);
  sqlite3_reset(lookup);
}

static void recall_check(RowChecker *checker, const Cell *key) {
  int64_t entry = cell_set_find(&checker->keys, key);
  if (entry == NO_ENTRY || !checker->is_fetched[entry]) return;
  int width = checker->own_count;
  memcpy(checker->check.cells, checker->cells + entry * width, (size_t)width * sizeof(uint32_t));
}

Cell row_check_at(Task *task, RowChecker *checker, const Dataset *data, WantedRows wanted,
                  int32_t row) {
  if (!checker->lookup && !checker->is_fetched) begin_checks(task, checker, data, wanted);
  if (!task_ok(task)) return NULL_CELL;
  Cell key[MAX_KEY_COLUMNS];
  dataset_key(data, row, &checker->key_cursor, key);
  // NULL would turn the check off. A row that has gone meanwhile keeps zeros, which no row matches.
  uint32_t *cells = memset(checker->check.cells, 0, sizeof checker->check.cells);
  if (checker->lookup) {
    look_up_check(task, checker->lookup, key, data->key.count, cells);
  } else {
    recall_check(checker, key);
  }
  if (checker->table_lookup) {
    look_up_check(task, checker->table_lookup, key, data->key.count, cells + checker->own_count);
  }
  row_check_write(&checker->check, &checker->text);
  return text_cell(checker->text.text);
}

void row_checker_end(RowChecker *checker) {
  sqlite3_finalize(checker->lookup);
  sqlite3_finalize(checker->table_lookup);
  cell_set_end(&checker->keys);
  sqlite3_free(checker->cells);
  sqlite3_free(checker->is_fetched);
}
