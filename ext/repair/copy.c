// outlier_copy(source, into [, plan [, options]]): a new table with the measurements as numbers,
// and the plan applied. A Dataset settles how the columns are read; then the rows are read once
// more, so that all other cells are copied exactly.
#include "dataset/column_lists.h"
#include "dataset/column_reader.h"
#include "dataset/unreadable.h"
#include "repair/new_table.h"
#include "repair/plan_rows.h"
#include "repair/repair.h"
#include "sql/statement.h"

typedef struct {
  Task *task;
  Dataset data;
  const Column **measurements; // by column of the source; NULL for the others
  Plan plan;
  Transaction transaction;
  NewTable into;
  ColumnList columns;        // of the source, as the copy has them
  Cell key[MAX_KEY_COLUMNS]; // the plan's, of the row in hand
  Cell *cells;               // of the row in hand, by column of the source
  bool *is_replaced;         // likewise
  int32_t rows_repaired;
} Copying;

// A double has 53 bits, so a REAL column would round a longer INTEGER.
static const char *type_of_measurement(const Column *column, int64_t rows) {
  if (!column->tally.reals && !column->tally.places) return "INTEGER";
  for (int64_t row = 0; row < rows; row++) {
    if (fabs(column->values[row]) >= 0x1p53) return "NUMERIC";
  }
  return "REAL";
}

// The primary key stays, so that its columns are still known for ids.
static sqlite3_stmt *prepare_creation(const Copying *copy) {
  const Source *source = &copy->data.source;
  const char **types = types_that_keep_cells(copy->task, source);
  for (int i = 0; types && i < source->count; i++) {
    if (copy->measurements[i])
      types[i] = type_of_measurement(copy->measurements[i], copy->data.rows);
  }
  sqlite3_str *sql = new_table_definition(copy->task, &copy->into, source, types);
  for (int i = 0; i < source->primary_key.count; i++) {
    sqlite3_str_appendf(sql, "%s\"%w\"", i ? ", " : ", PRIMARY KEY (",
                        source->columns[source->primary_key.columns[i]].name);
  }
  sqlite3_str_appendall(sql, source->primary_key.count > 0 ? "))" : ")");
  return statement_from_string(copy->task, sql);
}

static bool read_source_row(Copying *copy, sqlite3_stmt *reader) {
  if (!statement_step(copy->task, reader)) return false;
  for (int i = 0; i < copy->columns.count; i++) {
    int column = copy->columns.columns[i];
    copy->cells[column] = statement_cell(copy->task, reader, i);
    copy->is_replaced[column] = false;
  }
  return true;
}

static void apply_plan_to_row(Copying *copy) {
  Plan *plan = &copy->plan;
  for (int i = 0; i < plan->key.count; i++) copy->key[i] = copy->cells[plan->key.columns[i]];
  int32_t row = plan_row_with_key(plan, copy->key);
  if (row == NO_ENTRY) return;
  GroupRows entries = plan_entries_of(plan, row);
  for (int32_t i = 0; i < entries.count; i++) {
    int32_t entry = group_row(entries, i);
    int column = plan->column_of[entry];
    if (!copy->is_replaced[column]) plan_expect_value(plan, entry, copy->cells[column]);
    copy->cells[column] = plan_replacement(plan, entry);
    copy->is_replaced[column] = true;
  }
  copy->rows_repaired++;
}

// `row` counts from 0, in the order in which the dataset read them too.
static Cell measurement_as_number(Copying *copy, const Column *column, int64_t row) {
  Cell cell = copy->cells[column->index];
  if (copy->is_replaced[column->index] && !cell_has_bytes(cell)) return cell;
  ParsedNumber parsed;
  cell_quantity(cell, column->notation.mark, &parsed);
  NumberStatus status = status_in_column(&column->notation, cell, &parsed);
  if (status == NUMBER_MISSING) return NULL_CELL;
  if (status == NUMBER_OK)
    return parsed.is_integer ? integer_cell(parsed.integer) : real_cell(parsed.number);
  if (plan_leaves_cell(&copy->plan, copy->key, column->index, cell)) return NULL_CELL;
  task_fail(copy->task,
            "%s (column %s, row %s) %s; list it in the plan, or in the option "
            "missing_values, to make it NULL, or keep the column as it is with the option "
            "exclude_columns",
            cell_text(cell).text, column->name,
            dataset_row_name(&copy->data, min_int(row, copy->data.rows - 1)).text,
            problem_of_cell(column, cell, row).cause);
  return NULL_CELL;
}

// The rowid is read last, for the plan's sake, and kept if no column of the copy stands for it.
static int64_t copy_rows(Copying *copy) {
  Task *task = copy->task;
  const Source *into = &copy->into.table;
  ColumnList targets = visible_columns(task, into);
  if (copy->data.source.rowid != NO_COLUMN) {
    column_list_add(task, &copy->columns, copy->data.source.rowid);
    if (has_bare_rowid(into)) column_list_add(task, &targets, into->rowid);
  }
  sqlite3_stmt *reader = prepare_row_reader(task, &copy->data.source, copy->columns, ALL_ROWS);
  sqlite3_stmt *insert = prepare_insert(task, into, targets, &copy->transaction);
  int64_t rows = 0;
  for (; read_source_row(copy, reader); rows++) {
    if (copy->plan.key.count > 0) apply_plan_to_row(copy);
    for (int i = 0; i < targets.count; i++) {
      int column = copy->columns.columns[i];
      const Column *measurement = copy->measurements[column];
      statement_bind(task, insert, i + 1,
                     measurement ? measurement_as_number(copy, measurement, rows)
                                 : copy->cells[column]);
    }
    write_row(task, insert, into, integer_cell(rows + 1));
  }
  if (copy->rows_repaired != plan_rows(&copy->plan)) {
    task_fail(task,
              "some row_id of the plan is not its row's key as it is stored; make the plan again");
  }
  sqlite3_finalize(reader);
  sqlite3_finalize(insert);
  sqlite3_free(targets.columns);
  return rows;
}

static void choose_measurements(Copying *copy) {
  const ColumnSet *found = &copy->data.roles[0];
  for (int i = 0; i < found->count; i++) {
    const Column *column = found->columns[i];
    if (column_list_has(copy->plan.ambiguous_columns, column->index)) continue;
    if (column->notation.mark_is_unknown) refuse_unreadable(copy->task, &copy->data, column);
    copy->measurements[column->index] = column;
  }
}

static int64_t make_copy(Copying *copy, sqlite3_value *into, sqlite3_value *plan) {
  Task *task = copy->task;
  Source *source = &copy->data.source;
  new_table_name(task, &copy->into, into, source);
  copy->columns = visible_columns(task, source);
  copy->cells = task_alloc_zeroed(task, source->count + 1, sizeof(Cell));
  copy->is_replaced = task_alloc_zeroed(task, source->count + 1, sizeof(bool));
  copy->measurements = task_alloc_zeroed(task, source->count + 1, sizeof(Column *));
  if (!copy->measurements) return 0;
  if (plan && sqlite3_value_type(plan) != SQLITE_NULL)
    plan_open(task, &copy->plan, source, plan, PLAN_TO_COPY);
  choose_measurements(copy);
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
  DatasetRequest request = {&given,
                            .roles = {{"the columns", .defaults_to_all = true, .is_lenient = true}},
                            .keeps_codes = true, .keeps_totals = true};
  int64_t rows = dataset_read(&task, &request, &copy.data)
                     ? make_copy(&copy, arguments[1], count > 2 ? arguments[2] : NULL)
                     : 0;
  plan_close(&copy.plan);
  dataset_end(&copy.data);
  transaction_end(&task, &copy.transaction, context, rows);
  new_table_end(&copy.into);
  sqlite3_free((void *)copy.measurements);
  sqlite3_free(copy.columns.columns);
  sqlite3_free(copy.cells);
  sqlite3_free(copy.is_replaced);
  arguments_free(&given);
}

void define_outlier_copy(Registry *registry) {
  Callbacks callbacks = {.scalar = copy_table, .direct_only = true};
  define_function(registry, (Definition){"outlier_copy", 2, 4, .callbacks = callbacks});
}
