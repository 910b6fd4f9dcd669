// A column is first read as numbers. Here it is turned into levels, or into times.
#include "dataset/column_reader.h"
#include "dataset/steps.h"
#include "sql/time_reader.h"
#include "text/characters.h"
#include "text/missing.h"

// The dataset's times may be the numbers that a view replaces.
static void replace_values(Dataset *data, Column *column, double *values) {
  if (data->times == column->values) {
    assert(!data->owned_times);
    data->owned_times = column->values;
  } else {
    sqlite3_free(column->values);
  }
  column->values = values;
}

static bool is_missing_level(const Column *column, int64_t row, Cell cell) {
  if (column_state(column, row) != STATE_MISSING) return false;
  if (cell.type != SQLITE_TEXT) return true;
  double number = cell_number(cell, MARK_ANY).number;
  if (is_listed_missing(&column->notation.missing_values, cell, number)) return true;
  const char *text = cell.bytes, *end = text + cell.length;
  trim_blanks(&text, &end);
  if (column->notation.na_is_label && end - text == 2 && !memcmp(text, "NA", 2)) return false;
  return spells_null(text, end);
}

int64_t find_levels(Task *task, const Column *column, int64_t rows, int64_t most, CellSet *levels,
                    double *by_row) {
  int64_t filled = 0;
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows && levels->count <= most && task_tick(task, 16); row++) {
    Cell cell = column_cell(column, row, &cursor);
    double level = NAN;
    if (column_state(column, row) == STATE_TOTAL) {
      level = column->values[row];
    } else if (!is_missing_level(column, row, cell)) {
      level = cell_set_add(task, levels, &cell);
      filled++;
    }
    if (by_row) by_row[row] = level;
  }
  return filled;
}

void turn_into_levels(Task *task, Dataset *data, Column *column) {
  if (column->has_levels) return;
  if (column->tally.long_bytes > MOST_LONG_BYTES) {
    task_fail(task, "column %s holds texts too long for the levels of a category; leave it out",
              column->name);
  }
  double *by_row = task_alloc(task, data->rows, sizeof(double));
  if (!by_row) return;
  int64_t filled = find_levels(task, column, data->rows, data->rows, &column->levels, by_row);
  replace_values(data, column, by_row);
  column->has_levels = true;
  column->tally.missing = data->rows - filled - column->tally.totals;
  column->tally.unreadable = 0;
}

// The log leaves the digits of a number such as 20240131 to `values`, which is about to change.
static void store_cells_whole(Task *task, Column *column, int64_t rows) {
  const Tally *tally = &column->tally;
  if (tally->missing + tally->unreadable + tally->totals == rows) return;
  CellLog whole = {0};
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows && task_tick(task, 16); row++) {
    cell_log_add(task, &whole, column_cell(column, row, &cursor));
  }
  cell_log_end(&column->stored);
  column->stored = whole;
}

static bool is_blank_or_total(const Column *column, int64_t row) {
  CellState state = column_state(column, row);
  return state == STATE_MISSING || state == STATE_TOTAL;
}

// Most columns hold dates with one reading, which are parsed only here. The others stay NaN.
static DateStyle read_plain_dates(Task *task, const Column *column, int64_t rows, double *times) {
  DateTally tally = {0};
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows && task_tick(task, 32); row++) {
    times[row] = column->values[row];
    if (is_blank_or_total(column, row)) continue;
    ParsedTime time = cell_time(column_cell(column, row, &cursor));
    tally_date(&tally, time);
    bool has_one_reading = time.day_first == time.month_first && !time.has_short_year;
    times[row] = has_one_reading ? time.day_first + time.fraction : NAN;
  }
  return settle_date_style(&tally, column->notation.dates.order);
}

void turn_into_times(Task *task, Dataset *data, Column *column) {
  if (column->has_times) return;
  assert(!column->has_levels);
  store_cells_whole(task, column, data->rows);
  double *times = task_alloc(task, data->rows, sizeof(double));
  if (!times) return;
  Notation *notation = &column->notation;
  notation->dates = read_plain_dates(task, column, data->rows, times);
  column->tally.unreadable = 0;
  CellCursor cursor = {0};
  for (int64_t row = 0; row < data->rows && task_tick(task, 2); row++) {
    if (!isnan(times[row]) || is_blank_or_total(column, row) || !task_tick(task, 32)) continue;
    ParsedTime time = cell_time(column_cell(column, row, &cursor));
    times[row] = time_in_style(time, notation->dates) + time.fraction;
    if (!isnan(times[row])) continue;
    times[row] = value_in_state(STATE_UNREADABLE, 0);
    column->tally.unreadable++;
    notation->order_is_unknown |= is_a_time(time) && !notation->dates.order;
  }
  replace_values(data, column, times);
  column->has_times = true;
}

// 02139 and 2139 are different ids, and so are two long ones that round to one double.
static bool numbers_tell_ids_apart(const Column *column, int64_t rows) {
  if (column->tally.unreadable > 0 || column->tally.padded > 0 || column->notation.mark_is_unknown)
    return false;
  for (int64_t row = 0; row < rows; row++) {
    if (fabs(column->values[row]) >= 0x1p53) return false;
  }
  return true;
}

void give_view_of_kind(Task *task, Dataset *data, Column *column) {
  if (column->has_levels || column->has_times) return;
  if (column->tally.long_bytes > MOST_LONG_BYTES) return;
  bool is_text = column->kind == KIND_CATEGORY || column->kind == KIND_TEXT;
  bool is_plain_id = column->kind == KIND_ID && !is_constrained(column->stated);
  if (column->holds_dates) {
    turn_into_times(task, data, column);
  } else if (is_text || (is_plain_id && !numbers_tell_ids_apart(column, data->rows))) {
    turn_into_levels(task, data, column);
  }
}
