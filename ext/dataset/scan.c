// The one pass over a source's rows. They arrive as the arguments of an aggregate, which spares a
// step of the statement and a call for each column on every row.
#include "dataset/column_lists.h"
#include "dataset/column_reader.h"
#include "dataset/internal_functions.h"
#include "dataset/steps.h"
#include "sql/result.h"
#include "sql/statement.h"

#define ROW_READER "outlier_internal_scan"

// One call of the aggregate. A function takes only so many arguments, so a wide scan has several.
// The arguments are the reader itself; for the first reader, the key and the groups; and its
// columns.
typedef struct {
  Task *task;
  Dataset *data;
  int key_count, group_count;
  bool key_is_rowid;
  Column *columns;
  int column_count;
  int64_t rows, capacity;
} RowReader;

static void *resize_or_keep(Task *task, void *items, int64_t count, size_t size) {
  void *resized = task_resize(task, items, count, size);
  return resized ? resized : items;
}

static bool resize_rows(RowReader *reader, int64_t capacity) {
  Task *task = reader->task;
  for (int i = 0; i < reader->column_count; i++) {
    Column *column = &reader->columns[i];
    column->values = resize_or_keep(task, column->values, capacity, sizeof(double));
  }
  if (reader->group_count > 0) {
    reader->data->group_of =
        resize_or_keep(task, reader->data->group_of, capacity, sizeof(int32_t));
  }
  reader->capacity = capacity;
  return task_ok(task);
}

OUT_OF_LINE static bool make_room_for_row(RowReader *reader) {
  check_value_count(reader->task, reader->rows + 1);
  int64_t more = reader->rows < 8192 ? reader->rows + 64 : reader->rows / 4;
  return resize_rows(reader, min_int(reader->rows + more, MAX_VALUES));
}

static inline void read_arguments(RowReader *reader, sqlite3_value **arguments) {
  Task *task = reader->task;
  Dataset *data = reader->data;
  if (reader->key_is_rowid) {
    cell_log_add_integer(task, data->keys, sqlite3_value_int64(arguments[0]));
  } else {
    for (int i = 0; i < reader->key_count; i++)
      cell_log_add_value(task, &data->keys[i], arguments[i]);
  }
  arguments += reader->key_count;
  if (reader->group_count > 0) {
    data->group_of[reader->rows] = cell_set_add_values(task, &data->group_values, arguments);
    arguments += reader->group_count;
  }
  for (int i = 0; i < reader->column_count; i++) {
    Column *column = &reader->columns[i];
    column->values[reader->rows] = column_read_value(task, column, arguments[i]);
  }
  reader->rows++;
}

static void read_row(sqlite3_context *context, int count, sqlite3_value **arguments) {
  RowReader **known = sqlite3_aggregate_context(context, sizeof(RowReader *));
  if (!known) {
    sqlite3_result_error_nomem(context);
    return;
  }
  if (!*known) *known = internal_argument(context, count, arguments, ROW_READER);
  RowReader *reader = *known;
  if (!reader) return;
  if (reader->rows < reader->capacity || make_room_for_row(reader))
    read_arguments(reader, arguments + 1);
  if (!task_ok(reader->task)) result_failure(context, reader->task);
}

static void finish_rows(sqlite3_context *context) { (void)context; }

void define_row_reader(Registry *registry) {
  Callbacks callbacks = {.step = read_row, .final = finish_rows, .direct_only = true};
  define_function(registry,
                  (Definition){ROW_READER, ANY_ARGUMENTS, ANY_ARGUMENTS, .callbacks = callbacks});
}

// Writes the call of a reader that knows its first column, and gives it as many as there is room
// for.
static void write_call(RowReader *reader, sqlite3_str *sql) {
  const Dataset *data = reader->data;
  sqlite3_str_appendall(sql, ROW_READER "(?");
  if (reader->key_count > 0) append_columns(sql, &data->source, data->key);
  if (reader->group_count > 0) append_columns(sql, &data->source, data->group_by);
  int room = sqlite3_limit(task_db(reader->task), SQLITE_LIMIT_FUNCTION_ARG, -1) - 1 -
             reader->key_count - reader->group_count;
  reader->column_count =
      (int)min_int(max_int(room, 1), data->columns + data->column_count - reader->columns);
  for (int i = 0; i < reader->column_count; i++) {
    append_columns(sql, &data->source, (ColumnList){1, &reader->columns[i].index});
  }
  sqlite3_str_appendall(sql, ")");
}

// Shares the columns out among readers, and counts those.
static int write_calls(Task *task, Dataset *data, RowReader *readers, sqlite3_str *sql) {
  bool key_is_rowid = data->key.count == 1 && data->source.columns[data->key.columns[0]].is_rowid;
  readers[0] = (RowReader){
      task, data, data->key.count, data->group_by.count, key_is_rowid, .columns = data->columns};
  sqlite3_str_appendall(sql, NESTED_SELECT);
  for (int count = 1;; count++) {
    RowReader *reader = &readers[count - 1];
    write_call(reader, sql);
    Column *rest = reader->columns + reader->column_count;
    if (rest == data->columns + data->column_count) return count;
    readers[count] = (RowReader){task, data, .columns = rest};
    sqlite3_str_appendall(sql, ", ");
  }
}

// A CASE, since a chain of ORs may be only so long. A key that SQLite filled in does not count.
static void write_blank_row_filter(const Source *source, sqlite3_str *sql) {
  sqlite3_str_appendall(sql, " WHERE CASE WHEN 0 THEN 0");
  for (int i = 0; i < source->count; i++) {
    if (source->columns[i].is_rowid || source->columns[i].is_generated) continue;
    sqlite3_str_appendf(sql, " WHEN trim(s.\"%w\", char(32, 9, 10, 13, 160)) <> '' THEN 1",
                        source->columns[i].name);
  }
  sqlite3_str_appendall(sql, " END");
}

void scan_rows(Task *task, Dataset *data, bool skips_blank_rows) {
  check_nesting(task);
  RowReader *readers = arena_alloc(task, data->column_count + 1, sizeof *readers);
  if (!readers) return;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  int count = write_calls(task, data, readers, sql);
  // A covering index would change the order of the rows.
  sqlite3_str_appendf(sql, " FROM %s AS s NOT INDEXED", data->source.sql);
  if (skips_blank_rows) write_blank_row_filter(&data->source, sql);
  sqlite3_stmt *statement = statement_from_string(task, sql);
  for (int i = 0; i < count && task_ok(task); i++) {
    task_check(task, sqlite3_bind_pointer(statement, i + 1, &readers[i], ROW_READER, NULL));
  }
  statement_run(task, statement);
  data->rows = readers->rows;
  for (int i = 0; i < count; i++) resize_rows(&readers[i], data->rows);
}
