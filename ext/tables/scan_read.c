// Reading a source's rows into a scan. They arrive as the arguments of an aggregate, which costs
// less than half of stepping a statement and asking for its columns.
#include "tables/scan.h"

#include "values/result.h"
#include "values/statement.h"

#define ROW_READER "outlier_internal_scan"

enum { MAX_NESTED_SCANS = 8, SHOWN_BYTES = 80 };

// One call of the aggregate. A function takes only so many arguments, so a wide scan has several;
// the first also gets the key, the order and the groups.
typedef struct {
  Task *task;
  Scan *scan;
  bool leads, key_is_rowid;
  ScanColumn *columns;
  int column_count;
  int64_t rows, capacity;
  InstantReader instants;
  char *order_place; // for messages
} RowReader;

static void *resize_or_keep(Task *task, void *items, int64_t count, size_t size) {
  void *resized = task_resize(task, items, count, size);
  return resized ? resized : items;
}

static bool resize_rows(RowReader *reader, int64_t capacity) {
  Task *task = reader->task;
  Scan *scan = reader->scan;
  for (int i = 0; i < reader->column_count; i++) {
    ScanColumn *column = &reader->columns[i];
    column->values = resize_or_keep(task, column->values, capacity, sizeof(double));
  }
  if (reader->leads && scan->group_by.count > 0) {
    scan->group_of = resize_or_keep(task, scan->group_of, capacity, sizeof(int32_t));
  }
  if (reader->leads && scan->order_by != NO_COLUMN) {
    scan->instants = resize_or_keep(task, scan->instants, capacity, sizeof(Wide));
  }
  reader->capacity = capacity;
  return task_ok(task);
}

static bool make_room_for_row(RowReader *reader) {
  check_value_count(reader->task, reader->rows + 1);
  int64_t more = reader->rows < 8192 ? reader->rows + 64 : reader->rows / 4;
  return resize_rows(reader, min_int(reader->rows + more, MAX_VALUES));
}

static double read_other_value(Task *task, ScanColumn *column, Cell cell) {
  Spelling spelling = cell_spelling(cell, MARK_ANY);
  column->marks |= spelling.mark;
  column->has_code |= spelling.is_code;
  column->missing += spelling.what == SPELLS_MISSING;
  column->junk += spelling.what == SPELLS_NOTHING;
  column->ambiguous += spelling.what == SPELLS_TWO_NUMBERS;
  // Of an unreadable cell, which may be a whole document, only what a message shows is kept.
  if (spelling.what > SPELLS_MISSING) cell.length = (int)min_int(cell.length, SHOWN_BYTES);
  cell_log_add(task, &column->stored, cell);
  if (spelling.what == SPELLS_NUMBER) return spelling.number;
  return copysign(NAN, spelling.what == SPELLS_MISSING ? 1 : -1);
}

static inline double read_value(Task *task, ScanColumn *column, sqlite3_value *value) {
  Cell cell = cell_of(task, value);
  if (cell.type == SQLITE_FLOAT) {
    cell_log_add_tag(task, &column->stored, LOG_SOME_REAL);
    return cell.real;
  }
  if (cell.type == SQLITE_INTEGER && fabs((double)cell.integer) < 0x1p53) {
    cell_log_add_tag(task, &column->stored, LOG_SOME_INTEGER);
    return (double)cell.integer;
  }
  return read_other_value(task, column, cell);
}

static void read_order(RowReader *reader, sqlite3_value *value) {
  Task *task = reader->task;
  Scan *scan = reader->scan;
  Cell cell = cell_of(task, value);
  Wide instant = read_instant(task, &reader->instants, cell, reader->order_place);
  if (isnan(instant.high) && task_ok(task)) {
    task_fail(task, "%s%s leaves row %s without a place in the order; fill it in or leave it out",
              cell_text(cell).text, reader->order_place, cell_text(scan_key(scan, reader->rows)).text);
  }
  scan->instants[reader->rows] = instant;
}

// Returns the arguments that remain.
static inline sqlite3_value **read_leading(RowReader *reader, sqlite3_value **arguments) {
  Task *task = reader->task;
  Scan *scan = reader->scan;
  if (reader->key_is_rowid) {
    cell_log_add_integer(task, &scan->keys, sqlite3_value_int64(*arguments++));
  } else if (scan->key != NO_COLUMN) {
    cell_log_add(task, &scan->keys, cell_of(task, *arguments++));
  }
  if (scan->order_by != NO_COLUMN) read_order(reader, *arguments++);
  if (scan->group_by.count > 0) {
    Cell tuple[MAX_GROUP_COLUMNS];
    for (int i = 0; i < scan->group_by.count; i++) tuple[i] = cell_of(task, *arguments++);
    scan->group_of[reader->rows] = cell_set_add(task, &scan->group_values, tuple);
  }
  return arguments;
}

static void read_row(sqlite3_context *context, int count, sqlite3_value **arguments) {
  RowReader **known = sqlite3_aggregate_context(context, sizeof(RowReader *));
  if (!known) {
    sqlite3_result_error_nomem(context);
    return;
  }
  if (!*known && !(*known = internal_argument(context, count, arguments, ROW_READER))) return;
  RowReader *reader = *known;
  Task *task = reader->task;
  if (reader->rows < reader->capacity || make_room_for_row(reader)) {
    arguments = reader->leads ? read_leading(reader, arguments + 1) : arguments + 1;
    for (int i = 0; i < reader->column_count; i++) {
      ScanColumn *column = &reader->columns[i];
      column->values[reader->rows] = read_value(task, column, arguments[i]);
    }
    reader->rows++;
  }
  if (!task_ok(task)) result_failure(context, task);
}

static void finish_rows(sqlite3_context *context) { (void)context; }

void define_row_reader(Registry *registry) {
  Callbacks callbacks = {.step = read_row, .final = finish_rows, .direct_only = true};
  define_function(registry, (Definition){ROW_READER, ANY_ARGUMENTS, ANY_ARGUMENTS, .callbacks = callbacks});
}

// A view can call a table function on itself. The scans under way are among the connection's
// statements, so counting them needs no state of our own.
static void check_nesting(Task *task) {
  static const char start[] = "SELECT " ROW_READER "(";
  int depth = 0;
  for (sqlite3_stmt *other = NULL; (other = sqlite3_next_stmt(task->db, other));) {
    const char *sql = sqlite3_stmt_busy(other) ? sqlite3_sql(other) : NULL;
    depth += sql && strncmp(sql, start, sizeof start - 1) == 0;
  }
  if (depth < MAX_NESTED_SCANS) return;
  task_fail(task, "table functions are nested more than the limit of %d deep; does a view read itself?",
            MAX_NESTED_SCANS);
}

static int append_argument(sqlite3_str *sql, const Scan *scan, int column) {
  if (column == NO_COLUMN) return 0;
  sqlite3_str_appendf(sql, ", s.\"%w\"", scan->source.columns[column].name);
  return 1;
}

// Shares the columns out among readers, counts those, and writes their calls.
static int write_calls(Task *task, Scan *scan, RowReader *readers, sqlite3_str *sql) {
  int most = sqlite3_limit(task->db, SQLITE_LIMIT_FUNCTION_ARG, -1), count = 0, next = 0;
  do {
    RowReader *reader = &readers[count++];
    *reader = (RowReader){task, scan, .leads = count == 1, .columns = scan->columns + next};
    sqlite3_str_appendf(sql, "%s " ROW_READER "(?", reader->leads ? "SELECT" : ",");
    int used = 1;
    if (reader->leads) {
      used += append_argument(sql, scan, scan->key);
      used += append_argument(sql, scan, scan->order_by);
      for (int i = 0; i < scan->group_by.count; i++) {
        used += append_argument(sql, scan, scan->group_by.columns[i]);
      }
    }
    for (; next < scan->column_count && (used < most || used == 1); reader->column_count++) {
      used += append_argument(sql, scan, scan->columns[next++].index);
    }
    sqlite3_str_appendall(sql, ")");
  } while (next < scan->column_count);
  // A covering index would change the order of the rows, and with it the random methods' results.
  sqlite3_str_appendf(sql, " FROM %s AS s NOT INDEXED", scan->source.sql);
  return count;
}

void scan_read_rows(Task *task, Scan *scan) {
  check_nesting(task);
  RowReader *readers = task_alloc(task, scan->column_count + 1, sizeof *readers);
  if (!readers) return;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  int count = write_calls(task, scan, readers, sql);
  readers->key_is_rowid = scan->key != NO_COLUMN && scan->key == scan->source.rowid;
  if (scan->order_by != NO_COLUMN) {
    const char *name = scan->source.columns[scan->order_by].name;
    readers->order_place = task_require(task, sqlite3_mprintf(" (order_by column %s)", name));
  }
  sqlite3_stmt *statement = statement_from_string(task, sql);
  for (int i = 0; i < count && task_ok(task); i++) {
    task_check(task, sqlite3_bind_pointer(statement, i + 1, &readers[i], ROW_READER, NULL));
  }
  statement_run(task, statement);
  scan->rows = readers->rows;
  for (int i = 0; i < count; i++) resize_rows(&readers[i], scan->rows);
  instant_reader_end(&readers->instants);
  sqlite3_free(readers->order_place);
  sqlite3_free(readers);
}
