// outlier_copy(source, into [, plan [, options]]): a new table with the measurements as numbers,
// the dates in ISO 8601, and the plan applied. A Dataset settles how the columns are read. Then one
// INSERT ... SELECT copies the rows, and passes only the columns that change through copy_cell().
#include "dataset/column_lists.h"
#include "dataset/column_reader.h"
#include "dataset/unreadable.h"
#include "repair/new_table.h"
#include "repair/plan_rows.h"
#include "repair/repair.h"
#include "sql/result.h"
#include "sql/statement.h"
#include "sql/time_reader.h"

#define CELL_COPIER "outlier_internal_copy"

typedef struct CopiedColumn CopiedColumn;

typedef struct {
  Task *task;
  Dataset data;
  Plan plan;
  Transaction transaction;
  NewTable into;
  CopiedColumn *columns; // by column of the source
  int64_t entries_applied;
} Copying;

struct CopiedColumn {
  Copying *copy;
  int index;
  const Column *read; // the dataset's, if the column is to be converted; otherwise NULL
  bool is_replaced;   // in some row
  bool keeps_dates;   // as they are written
  int64_t row;        // in hand, from 0
};

// The cell in hand, and the plan's key of its row.
typedef struct {
  Cell cell;
  bool is_replaced;
  sqlite3_value **key;
} CopiedCell;

static void read_plan_key(Copying *copy, const CopiedCell *copied, Cell *key) {
  for (int i = 0; i < copy->plan.key.count; i++) key[i] = cell_of(copy->task, copied->key[i]);
}

static void replace_as_planned(CopiedColumn *column, CopiedCell *copied) {
  Plan *plan = &column->copy->plan;
  Cell key[MAX_KEY_COLUMNS];
  read_plan_key(column->copy, copied, key);
  int32_t row = plan_row_with_key(plan, key);
  if (row == NO_ENTRY) return;
  GroupRows entries = plan_entries_of(plan, row);
  for (int32_t i = 0; i < entries.count; i++) {
    int32_t entry = group_row(entries, i);
    if (plan->column_of[entry] != column->index) continue;
    if (!copied->is_replaced) plan_expect_value(plan, entry, copied->cell);
    copied->cell = plan_replacement(plan, entry);
    copied->is_replaced = true;
    column->copy->entries_applied++;
  }
}

static bool is_listed_and_left(CopiedColumn *column, const CopiedCell *copied) {
  Cell key[MAX_KEY_COLUMNS];
  read_plan_key(column->copy, copied, key);
  return plan_leaves_cell(&column->copy->plan, key, column->index, copied->cell);
}

// A view may give more rows than it did to the dataset.
static int64_t dataset_row_in_hand(const CopiedColumn *column) {
  return min_int(column->row, column->copy->data.rows - 1);
}

static void fail_unlisted_cell(const CopiedColumn *column, Cell cell) {
  task_fail(column->copy->task,
            "%s (column %s, row %s) %s; list it in the plan, or in the option missing_values, to "
            "make it NULL, or keep the column as it is with the option exclude_columns",
            cell_text(cell).text, column->read->name,
            dataset_row_name(&column->copy->data, dataset_row_in_hand(column)).text,
            problem_of_cell(column->read, cell, column->row).cause);
}

// What the dataset read in this row, or NaN. Only a stored table with rowids is sure to give the
// same rows in the same order twice.
static double value_read_before(const CopiedColumn *column, const CopiedCell *copied) {
  const Dataset *data = &column->copy->data;
  bool has_same_rows = data->source.is_stored && data->source.rowid != NO_COLUMN;
  if (copied->is_replaced || !has_same_rows || column->row >= data->rows) return NAN;
  return column->read->values[column->row];
}

static Cell as_number(CopiedColumn *column, const CopiedCell *copied) {
  const Notation *notation = &column->read->notation;
  Cell cell = copied->cell;
  if (copied->is_replaced && !cell_has_bytes(cell)) return cell;
  double known = value_read_before(column, copied);
  if (fabs(known) < 0x1p53) return real_cell(known); // the column's type makes it whole
  ParsedNumber parsed;
  cell_quantity(cell, notation->mark, &parsed);
  NumberStatus status = status_in_column(notation, cell, &parsed);
  if (status == NUMBER_OK)
    return parsed.is_integer ? integer_cell(parsed.integer) : real_cell(parsed.number);
  if (status == NUMBER_MISSING || is_listed_and_left(column, copied)) return NULL_CELL;
  bool is_label_of_total = column_state(column->read, dataset_row_in_hand(column)) == STATE_TOTAL;
  if (!is_label_of_total) fail_unlisted_cell(column, cell);
  return cell;
}

static bool is_written_as_date(ParsedTime time) {
  return is_a_time(time) && !time.is_period && !time.is_number;
}

// Any new text is left in `iso`.
static Cell as_date(CopiedColumn *column, const CopiedCell *copied, IsoTime *iso) {
  const Notation *notation = &column->read->notation;
  Cell cell = copied->cell;
  ParsedTime time = cell_time(cell);
  if (!is_a_time(time) && is_listed_and_left(column, copied)) return NULL_CELL;
  if (column->keeps_dates) return cell;
  if (is_listed_missing(&notation->missing_values, cell, NAN)) return NULL_CELL;
  if (!is_written_as_date(time)) return cell_is_missing(cell) ? NULL_CELL : cell;
  *iso = iso_time(time, notation->dates);
  return *iso->text ? text_cell(iso->text) : cell;
}

// (column, cell, the plan's key...)
static void copy_cell(sqlite3_context *context, int count, sqlite3_value **arguments) {
  CopiedColumn *column = internal_argument(context, count, arguments, CELL_COPIER);
  if (!column) return;
  Task *task = column->copy->task;
  assert(count == 2 + column->copy->plan.key.count);
  CopiedCell copied = {cell_of(task, arguments[1]), .key = arguments + 2};
  if (column->is_replaced) replace_as_planned(column, &copied);
  IsoTime iso;
  Cell cell = copied.cell;
  if (column->read)
    cell = column->read->has_times ? as_date(column, &copied, &iso) : as_number(column, &copied);
  result_cell(context, cell);
  column->row++;
  if (!task_ok(task)) result_failure(context, task);
}

static bool has_dates_to_rewrite(const Column *column, int64_t rows) {
  if (column->notation.order_is_unknown) return false;
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows; row++) {
    if (column_state(column, row) == STATE_GOOD &&
        is_written_as_date(cell_time(column_cell(column, row, &cursor))))
      return true;
  }
  return false;
}

static void choose_conversions(Copying *copy) {
  const Dataset *data = &copy->data;
  for (int i = 0; i <= data->source.count; i++) copy->columns[i] = (CopiedColumn){copy, .index = i};
  for (int64_t entry = 0; entry < copy->plan.count; entry++)
    copy->columns[copy->plan.column_of[entry]].is_replaced = true;
  for (int i = 0; i < data->roles[0].count; i++) {
    const Column *read = data->roles[0].columns[i];
    if (column_list_has(copy->plan.ambiguous_columns, read->index)) continue;
    if (read->notation.mark_is_unknown) refuse_unreadable(copy->task, data, read);
    CopiedColumn *column = &copy->columns[read->index];
    column->read = read;
    column->keeps_dates = read->has_times && !has_dates_to_rewrite(read, data->rows);
  }
}

// A double has 53 bits, so a REAL column would round a longer INTEGER.
static const char *type_of_measurement(const Column *column, int64_t rows) {
  if (!column->tally.reals && !column->tally.places) return "INTEGER";
  for (int64_t row = 0; row < rows; row++) {
    if (fabs(number_as_written(column, row)) >= 0x1p53) return "NUMERIC";
  }
  return "REAL";
}

// The primary key stays, so that its columns are still known for ids.
static sqlite3_stmt *prepare_creation(const Copying *copy) {
  const Source *source = &copy->data.source;
  const char **types = types_that_keep_cells(copy->task, source);
  for (int i = 0; types && i < source->count; i++) {
    const Column *read = copy->columns[i].read;
    if (read && !read->has_times) types[i] = type_of_measurement(read, copy->data.rows);
  }
  sqlite3_str *sql = new_table_definition(copy->task, &copy->into, source, types);
  for (int i = 0; i < source->primary_key.count; i++) {
    sqlite3_str_appendf(sql, "%s\"%w\"", i ? ", " : ", PRIMARY KEY (",
                        source->columns[source->primary_key.columns[i]].name);
  }
  sqlite3_str_appendall(sql, source->primary_key.count > 0 ? "))" : ")");
  return statement_from_string(copy->task, sql);
}

static bool may_change(const CopiedColumn *column) { return column->read || column->is_replaced; }

static void append_copied_column(sqlite3_str *sql, const Copying *copy, int column) {
  const Source *source = &copy->data.source;
  bool is_passed_on = !may_change(&copy->columns[column]);
  if (!is_passed_on) sqlite3_str_appendall(sql, CELL_COPIER "(?, ");
  append_columns(sql, source, (ColumnList){1, &column});
  if (is_passed_on) return;
  append_columns(sql, source, copy->plan.key);
  sqlite3_str_appendall(sql, ")");
}

// The LIMIT keeps SQLite from calling the function on rows that a view's own LIMIT would drop.
static sqlite3_stmt *prepare_copy(Copying *copy, ColumnList from, ColumnList to) {
  assert(from.count == to.count);
  sqlite3_str *sql = sqlite3_str_new(NULL);
  append_insert_into(sql, &copy->into.table, to);
  for (int i = 0; i < from.count; i++) {
    sqlite3_str_appendall(sql, i ? ", " : " SELECT ");
    append_copied_column(sql, copy, from.columns[i]);
  }
  sqlite3_str_appendf(sql, " FROM %s AS s NOT INDEXED LIMIT -1", copy->data.source.sql);
  sqlite3_stmt *insert = statement_from_string(copy->task, sql);
  for (int i = 0, bound = 0; i < from.count && task_ok(copy->task); i++) {
    CopiedColumn *column = &copy->columns[from.columns[i]];
    if (may_change(column))
      task_check(copy->task, sqlite3_bind_pointer(insert, ++bound, column, CELL_COPIER, NULL));
  }
  return insert;
}

// The rowid is kept if no column of the copy stands for it.
static int64_t copy_rows(Copying *copy) {
  Task *task = copy->task;
  const Source *source = &copy->data.source, *into = &copy->into.table;
  ColumnList from = visible_columns(task, source), to = visible_columns(task, into);
  if (source->rowid != NO_COLUMN && has_bare_rowid(into)) {
    column_list_add(task, &from, source->rowid);
    column_list_add(task, &to, into->rowid);
  }
  int total_before = sqlite3_total_changes(task_db(task));
  if (task_ok(task)) statement_run(task, prepare_copy(copy, from, to));
  sqlite3_free(from.columns);
  sqlite3_free(to.columns);
  int64_t rows = (unsigned)sqlite3_total_changes(task_db(task)) - (unsigned)total_before;
  if (rows == 0 && copy->data.rows > 0)
    task_fail(task, "the connection's authorizer kept the rows from being written");
  if (copy->entries_applied != copy->plan.count) {
    task_fail(task,
              "some row_id of the plan is not its row's key as it is stored; make the plan again");
  }
  return rows;
}

static int64_t make_copy(Copying *copy, const Arguments *given) {
  Task *task = copy->task;
  Role converted = {"the columns", .defaults_to_all = true, .takes_dates = true,
                    .is_lenient = true};
  DatasetRequest request = {given, .roles = {converted}, .marks = copy->plan.marks,
                            .keeps_codes = true};
  if (!task_ok(task) || !dataset_read(task, &request, &copy->data)) return 0;
  copy->columns = arena_alloc(task, copy->data.source.count + 1, sizeof *copy->columns);
  if (!copy->columns) return 0;
  choose_conversions(copy);
  transaction_begin(task, &copy->transaction, copy->into.schema, prepare_creation(copy));
  return new_table_open(task, &copy->into) ? copy_rows(copy) : 0;
}

static void copy_table(sqlite3_context *context, int count, sqlite3_value **arguments) {
  static const Option options[] = {SOURCE_ARGUMENT, {.name = "key_column"}, READING_OPTIONS};
  Task task = function_task(function_of(context));
  Arguments given = {options, COUNT_OF(options), {0}};
  arguments_keep(&task, &given, 0, arguments[0]);
  arguments_from_json(&task, &given, count > 3 ? arguments[3] : NULL);
  Copying copy = {.task = &task};
  Source source;
  source_open(&task, &source, arguments[0], "source");
  sqlite3_stmt *snapshot = hold_snapshot(&task, &source);
  new_table_name(&task, &copy.into, arguments[1], &source);
  if (count > 2 && sqlite3_value_type(arguments[2]) != SQLITE_NULL)
    plan_open(&task, &copy.plan, &source, arguments[2], PLAN_TO_COPY);
  int64_t rows = make_copy(&copy, &given);
  dataset_end(&copy.data);
  plan_close(&copy.plan);
  sqlite3_finalize(snapshot);
  source_close(&source);
  transaction_end(&task, &copy.transaction, context, rows);
  new_table_end(&copy.into);
  arguments_free(&given);
}

void define_outlier_copy(Registry *registry) {
  Callbacks callbacks = {.scalar = copy_table, .direct_only = true};
  define_function(registry, (Definition){"outlier_copy", 2, 4, .callbacks = callbacks});
  callbacks.scalar = copy_cell;
  define_function(registry,
                  (Definition){CELL_COPIER, ANY_ARGUMENTS, ANY_ARGUMENTS, .callbacks = callbacks});
}
