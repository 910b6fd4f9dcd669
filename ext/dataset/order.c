// A dataset's times, and putting each group's rows in their order.
#include "dataset/steps.h"
#include "dataset/unreadable.h"
#include "sql/time_reader.h"
#include "stats/order/ranking.h"
#include "text/times.h"

typedef struct {
  Task *task;
  const Dataset *data;
  double *remainders; // by row, what a time's double had to leave out; NULL while that is nothing
  Cell *keys;         // by row; unpacked at the first tie
  CellCursor first_key;
} RowOrder;

static void keep_remainder(RowOrder *order, int64_t row, double remainder) {
  if (remainder == 0) return;
  if (!order->remainders)
    order->remainders = task_alloc_zeroed(order->task, order->data->rows, sizeof(double));
  if (order->remainders) order->remainders[row] = remainder;
}

// Nanoseconds since 1970 have more digits than a double.
static void keep_integer_remainders(RowOrder *order, const Column *column) {
  CellCursor cursor = {0};
  for (int64_t row = 0; row < order->data->rows && task_tick(order->task, 1); row++) {
    double rounded = column->values[row];
    if (!(fabs(rounded) >= 0x1p53 && fabs(rounded) < 0x1p63)) continue;
    ParsedNumber exact = cell_number(column_cell(column, row, &cursor), column->notation.mark);
    if (exact.is_integer) keep_remainder(order, row, (double)(exact.integer - (int64_t)rounded));
  }
}

static void refuse_missing_time(Task *task, const Dataset *data, const char *title) {
  const Column *column = data->time_column;
  for (int64_t row = 0; column->tally.missing > 0 && task_ok(task); row++) {
    if (!is_missing(column->values[row])) continue;
    task_fail(task,
              "the %s column %s is missing in row %s; fill it in, or leave the row out in a view",
              title, column->name, dataset_row_name(data, row).text);
  }
}

// Stops at the first cell that shows the column to hold plain numbers.
static void read_dates(RowOrder *order, Dataset *data, TimeReader *reader) {
  Task *task = order->task;
  const Column *column = data->time_column;
  data->owned_times = task_alloc(task, data->rows, sizeof(double));
  CellCursor cursor = {0};
  for (int64_t row = 0; row < data->rows && !reader->has_plain_number && task_tick(task, 16);
       row++) {
    Wide time = {NAN, 0};
    if (column_state(column, row) != STATE_TOTAL)
      read_date_cell(task, reader, column_cell(column, row, &cursor), row, &time);
    data->owned_times[row] = time.high;
    keep_remainder(order, row, time.low);
  }
  time_reader_finish(task, reader, data->owned_times, 1,
                     "set the option date_order = 'dmy', 'mdy' or 'ymd'");
}

static void use_numbers_as_times(RowOrder *order, Dataset *data, const TimeReader *reader) {
  const Column *column = data->time_column;
  sqlite3_free(data->owned_times);
  data->owned_times = NULL;
  data->times = column->values;
  if (column->notation.mark_is_unknown) refuse_unreadable(order->task, data, column);
  CellCursor cursor = {0};
  if (column->tally.unreadable > 0) {
    int64_t row = first_problem_row(column, (GroupRows){.count = (int32_t)data->rows});
    fail_not_a_time(order->task, reader, column_cell(column, row, &cursor));
  }
  keep_integer_remainders(order, column);
}

static void read_times(RowOrder *order, const DatasetRequest *request, Dataset *data) {
  Task *task = order->task;
  refuse_missing_time(task, data, request->time_title);
  char *place = task_require(
      task, sqlite3_mprintf(" (%s column %s)", request->time_title, data->time_column->name));
  TimeReader reader = {.order = data->time_column->notation.dates.order, .place = place};
  read_dates(order, data, &reader);
  data->times_are_dates = reader.has_dates;
  data->times = data->owned_times;
  if (!reader.has_dates) use_numbers_as_times(order, data, &reader);
  time_reader_end(&reader);
  sqlite3_free(place);
}

// False if the column holds no times at all, which is the fault of whoever named it.
static bool read_times_leniently(RowOrder *order, Dataset *data) {
  Column *column = &data->columns[data->time_column - data->columns];
  if (column->holds_dates) {
    turn_into_times(order->task, data, column);
  } else if (column->tally.unreadable == 0 || is_mostly_numbers(order->task, data, column)) {
    keep_integer_remainders(order, column);
  } else {
    return false;
  }
  data->times = column->values;
  data->times_are_dates = column->has_times;
  return true;
}

// A row of totals has no place in time.
static void drop_totals_from_groups(Task *task, Dataset *data) {
  if (!data->arranged) data->arranged = all_rows(task, (int32_t)data->rows);
  if (!data->arranged) return;
  int32_t kept = 0, next = 0;
  for (int32_t group = 0; group < data->group_count; group++) {
    for (; next < data->group_ends[group]; next++) {
      int32_t row = data->arranged[next];
      if (column_state(data->time_column, row) != STATE_TOTAL) data->arranged[kept++] = row;
    }
    data->group_ends[group] = kept;
  }
}

static bool unpack_keys(RowOrder *order) {
  const Dataset *data = order->data;
  order->keys = task_alloc(order->task, data->rows, (size_t)data->key.count * sizeof(Cell));
  KeyCursor cursor = {0};
  for (int64_t row = 0; order->keys && row < data->rows; row++) {
    dataset_key(data, row, &cursor, order->keys + row * data->key.count);
  }
  return order->keys != NULL;
}

static bool tied_row_is_first(void *context, int32_t a, int32_t b) {
  RowOrder *order = context;
  if (order->remainders && order->remainders[a] != order->remainders[b]) {
    return order->remainders[a] < order->remainders[b];
  }
  int64_t width = order->data->key.count;
  if (width == 0 || (!order->keys && !unpack_keys(order))) return false;
  for (int i = 0; i < width; i++) {
    int comparison = cell_compare(order->keys[a * width + i], order->keys[b * width + i]);
    if (comparison != 0) return comparison < 0;
  }
  return false;
}

// The time or, without one, as much of the key as a number can tell. Ties go by the whole key.
static double sort_value(RowOrder *order, int32_t row) {
  const Dataset *data = order->data;
  if (data->times) return isnan(data->times[row]) ? INFINITY : data->times[row];
  Cell key = cell_log_read(data->keys, row, 0, &order->first_key);
  if (key.type == SQLITE_INTEGER) return (double)key.integer;
  if (key.type == SQLITE_FLOAT) return key.real;
  return key.type == SQLITE_NULL ? -INFINITY : INFINITY;
}

static bool group_is_in_order(RowOrder *order, GroupRows group) {
  double previous = group.count > 0 ? sort_value(order, group_row(group, 0)) : 0;
  for (int32_t i = 1; i < group.count && task_tick(order->task, 2); i++) {
    int32_t row = group_row(group, i);
    double value = sort_value(order, row);
    if (value < previous) return false;
    if (value == previous && tied_row_is_first(order, row, group_row(group, i - 1))) return false;
    previous = value;
  }
  return true;
}

static void sort_groups(RowOrder *order, Dataset *data) {
  Task *task = order->task;
  ArenaMark mark = arena_mark(task);
  Ranked *ranked = NULL;
  for (int32_t g = 0; g < data->group_count && task_ok(task); g++) {
    GroupRows group = dataset_group(data, g);
    if (group_is_in_order(order, group)) continue;
    if (!data->arranged) data->arranged = all_rows(task, (int32_t)data->rows);
    if (!ranked) ranked = arena_alloc(task, data->largest_group, sizeof *ranked);
    if (!ranked || !data->arranged) break;
    int32_t *rows = data->arranged + group.begin;
    for (int32_t i = 0; i < group.count; i++)
      ranked[i] = (Ranked){sort_value(order, rows[i]), rows[i]};
    sort_ranked(task, ranked, group.count, tied_row_is_first, order);
    for (int32_t i = 0; i < group.count; i++) rows[i] = ranked[i].row;
  }
  arena_release(task, mark);
}

// NOT INDEXED holds an ordinary table to the order of its rowids, unless a pragma has the scan run
// backwards. It has no hold on a view, or on a table without rowids.
static bool order_may_vary(RowOrder *order) {
  const Dataset *data = order->data;
  if (data->key.count == 0 || data->rows < 2) return false;
  if (!data->source.is_stored || data->source.rowid == NO_COLUMN) return true;
  return data->source.columns[data->key.columns[0]].is_rowid &&
         sort_value(order, 0) > sort_value(order, 1);
}

void order_rows(Task *task, const DatasetRequest *request, Dataset *data) {
  RowOrder order = {task, .data = data};
  if (data->time_column) {
    if (data->time_column->tally.totals > 0) drop_totals_from_groups(task, data);
    bool is_read = request->time_is_lenient && read_times_leniently(&order, data);
    if (!is_read) read_times(&order, request, data);
  }
  if (data->time_column || (request->needs_fixed_order && order_may_vary(&order)))
    sort_groups(&order, data);
  sqlite3_free(order.remainders);
  sqlite3_free(order.keys);
}

double dataset_time_per_second(const Dataset *data) {
  const double latest_second = 1e11; // in the year 5138
  if (data->times_are_dates || data->rows == 0) return 1;
  int64_t row = data->rows / 2;
  while (row > 0 && isnan(data->times[row])) row--;
  double typical = fabs(data->times[row]);
  double per_second = 1;
  while (per_second < 1e9 && typical / per_second > latest_second) per_second *= 1000;
  return per_second;
}

double dataset_time_span(Task *task, const Dataset *data, const Arguments *arguments,
                         const char *option) {
  sqlite3_value *value = argument(arguments, option);
  if (!value || !task_ok(task)) return NAN;
  Cell cell = cell_of(task, value);
  double span = cell_number(cell, MARK_ANY).number;
  if (isnan(span) && cell.type == SQLITE_TEXT) {
    span = parse_duration(cell.bytes, cell.length) * dataset_time_per_second(data);
  }
  if (!(span > 0)) {
    task_fail(
        task,
        "%s must be a duration, such as '90 seconds' or '7 days', or a number above 0, not %s",
        option, cell_text(cell).text);
  }
  return span;
}
