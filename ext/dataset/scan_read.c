// Reading a source's rows into a scan. They arrive as the arguments of an aggregate, which spares
// a step of the statement and a call for each column on every row.
#include "dataset/scan.h"

#include "sql/result.h"
#include "sql/statement.h"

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

OUT_OF_LINE static bool make_room_for_row(RowReader *reader) {
  check_value_count(reader->task, reader->rows + 1);
  int64_t more = reader->rows < 8192 ? reader->rows + 64 : reader->rows / 4;
  return resize_rows(reader, min_int(reader->rows + more, MAX_VALUES));
}

OUT_OF_LINE static double read_other_value(Task *task, ScanColumn *column, sqlite3_value *value) {
  Cell cell = cell_of(task, value);
  ParsedNumber parsed = cell_number(cell, MARK_ANY);
  column->marks |= parsed.mark;
  column->has_sure_point |= parsed.mark == MARK_POINT && !parsed.may_be_whole;
  column->codes += parsed.is_code;
  if (parsed.status == NUMBER_OK && cell.type == SQLITE_TEXT && cell.length != column->text_width) {
    column->text_width = column->text_width == 0 ? cell.length : -1;
  }
  column->missing += parsed.status == NUMBER_MISSING;
  column->junk += parsed.status == NUMBER_UNREADABLE;
  column->ambiguous += parsed.status == NUMBER_AMBIGUOUS;
  // Of an unreadable cell, which may be a whole document, only what a message shows is kept.
  if (parsed.status > NUMBER_MISSING) cell.length = (int)min_int(cell.length, SHOWN_BYTES);
  cell_log_add(task, &column->stored, cell);
  if (parsed.status == NUMBER_OK) return parsed.number;
  return copysign(NAN, parsed.status == NUMBER_MISSING ? 1 : -1);
}

static inline double read_value(Task *task, ScanColumn *column, sqlite3_value *value) {
  int type = sqlite3_value_type(value);
  if (type > SQLITE_FLOAT) return read_other_value(task, column, value);
  double x = sqlite3_value_double(value);
  if (type == SQLITE_INTEGER && fabs(x) >= 0x1p53) return read_other_value(task, column, value);
  cell_log_add_tag(task, &column->stored, type == SQLITE_FLOAT ? LOG_SOME_REAL : LOG_SOME_INTEGER);
  return x;
}

OUT_OF_LINE static void read_order(RowReader *reader, sqlite3_value *value) {
  Task *task = reader->task;
  Scan *scan = reader->scan;
  Cell cell = cell_of(task, value);
  scan->instants[reader->rows] = read_instant(task, &reader->instants, cell, reader->order_place);
}

// Returns the arguments that remain.
static inline sqlite3_value **read_leading(RowReader *reader, sqlite3_value **arguments) {
  Task *task = reader->task;
  Scan *scan = reader->scan;
  if (reader->key_is_rowid) {
    cell_log_add_integer(task, &scan->keys, sqlite3_value_int64(*arguments++));
  } else if (!scan->counts_keys) {
    cell_log_add_value(task, &scan->keys, *arguments++);
  }
  if (scan->instants) read_order(reader, *arguments++);
  if (scan->group_of) {
    scan->group_of[reader->rows] = cell_set_add_values(task, &scan->group_values, arguments);
  }
  return arguments + scan->group_by.count;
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
  define_function(registry,
                  (Definition){ROW_READER, ANY_ARGUMENTS, ANY_ARGUMENTS, .callbacks = callbacks});
}

// A view can call a table function on itself. The scans under way are among the connection's
// statements, so counting them needs no state of our own.
static void check_nesting(Task *task) {
  static const char start[] = "SELECT " ROW_READER "(";
  int depth = 0;
  for (sqlite3_stmt *other = NULL; (other = sqlite3_next_stmt(task_db(task), other));) {
    const char *sql = sqlite3_stmt_busy(other) ? sqlite3_sql(other) : NULL;
    depth += sql && strncmp(sql, start, sizeof start - 1) == 0;
  }
  if (depth < MAX_NESTED_SCANS) return;
  task_fail(task,
            "table functions are nested more than the limit of %d deep; does a view read itself?",
            MAX_NESTED_SCANS);
}

static int append_argument(sqlite3_str *sql, const Scan *scan, int column) {
  if (column == NO_COLUMN) return 0;
  sqlite3_str_appendf(sql, ", s.\"%w\"", scan->source.columns[column].name);
  return 1;
}

// Shares the columns out among readers, counts those, and writes their calls.
static int write_calls(Task *task, Scan *scan, RowReader *readers, sqlite3_str *sql) {
  int most = sqlite3_limit(task_db(task), SQLITE_LIMIT_FUNCTION_ARG, -1), count = 0, next = 0;
  do {
    RowReader *reader = &readers[count++];
    *reader = (RowReader){task, scan, .leads = count == 1, .columns = scan->columns + next};
    sqlite3_str_appendf(sql, "%s " ROW_READER "(?", reader->leads ? "SELECT" : ",");
    int used = 1;
    if (reader->leads) {
      used += append_argument(sql, scan, scan->counts_keys ? NO_COLUMN : scan->key);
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

static void read_all_rows(Task *task, Scan *scan) {
  RowReader *readers = task_alloc(task, scan->column_count + 1, sizeof *readers);
  if (!readers) return;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  int count = write_calls(task, scan, readers, sql);
  readers->key_is_rowid = !scan->counts_keys && scan->key == scan->source.rowid;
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

// Gives a row, the least and greatest rowid, if the table is long and a few stretches spread over
// it have no gap.
static sqlite3_stmt *prepare_rowid_run(Task *task, const Source *table) {
  const char *rowid = table->columns[table->rowid].name;
  return statement_prepare(
      task,
      "WITH RECURSIVE probes(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM probes WHERE i < 31) "
      "SELECT least, greatest FROM (SELECT (SELECT min(%s) FROM %s) AS least, "
      "(SELECT max(%s) FROM %s) AS greatest LIMIT 1) AS ends "
      "WHERE greatest - least BETWEEN 50000 AND %d AND 32 * 128 = "
      "(SELECT count(*) FROM probes CROSS JOIN %s AS s WHERE s.%s "
      "BETWEEN ends.least + (ends.greatest - ends.least) / 32 * probes.i "
      "AND ends.least + (ends.greatest - ends.least) / 32 * probes.i + 127)",
      rowid, table->sql, rowid, table->sql, MAX_VALUES, table->sql, rowid);
}

// Fetching each rowid adds a quarter to a scan, and an imported table has them without gaps. Then
// they are counted instead; if the count shows a gap after all, they get a pass of their own.
void scan_read_rows(Task *task, Scan *scan) {
  check_nesting(task);
  sqlite3_stmt *run = scan_is_by_rowid(scan) ? prepare_rowid_run(task, &scan->source) : NULL;
  bool guessed = run && statement_step(task, run); // left open, so that all reads see one snapshot
  scan->counts_keys = guessed || scan->key == NO_COLUMN;
  scan->first_key = guessed ? sqlite3_column_int64(run, 0) : 1;
  read_all_rows(task, scan);
  if (guessed && sqlite3_column_int64(run, 1) - scan->first_key != scan->rows - 1) {
    Scan rowids = {scan->source, .key = scan->key, .order_by = NO_COLUMN, .columns = scan->columns};
    read_all_rows(task, &rowids);
    scan->keys = rowids.keys;
    scan->counts_keys = false;
    if (rowids.rows != scan->rows) {
      task_fail(task, "%s changed while it was read", scan->source.name);
    }
  }
  sqlite3_finalize(run);
}
