// What kind of thing a column holds: ids, times, measurements, a category or free text.
#include "dataset/column_reader.h"
#include "dataset/steps.h"
#include "text/characters.h"
#include "text/names.h"
#include "text/times.h"

enum {
  FEW_OTHER_TEXTS = 3,      // spellings that any column of measurements may hold beside its numbers
  ROWS_PER_OTHER_TEXT = 10, // and past those
  FEW_LEVELS = 10,          // so few are a category as soon as one of them is repeated
  MOST_LEVELS = 1000,
  FEWEST_CLOCK_TIMES = 30, // so many that, by chance, one would have a minute above 59
  FEWEST_CLOCK_HOURS = 12, // different ones
  FEWEST_CLOCK_MINUTES = 12
};

static bool is_bound(Cell cell) {
  return cell.type == SQLITE_TEXT && spells_bound(cell.bytes, cell.length);
}

bool is_mostly_numbers(Task *task, const Dataset *data, const Column *column) {
  int64_t filled = data->rows - column->tally.missing - column->tally.totals;
  int64_t numbers = count_numbers(column, data->rows);
  int64_t words = 0;
  CellCursor cursor = {0};
  for (int64_t row = 0;
       row < data->rows && 2 * numbers <= filled && 2 * words < filled && task_tick(task, 8);
       row++) {
    if (!is_unreadable(column->values[row])) continue;
    if (is_bound(column_cell(column, row, &cursor))) {
      numbers++;
    } else {
      words++;
    }
  }
  return 2 * numbers > filled;
}

// Whether the cells that are neither numbers nor bounds have only a few spellings.
static bool has_few_other_texts(Task *task, const Column *column, int64_t rows) {
  int64_t most = max_int(FEW_OTHER_TEXTS, rows / ROWS_PER_OTHER_TEXT);
  if (column->tally.unreadable - column->tally.ambiguous <= most) return true;
  CellSet texts = {.width = 1};
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows && texts.count <= most && task_tick(task, 8); row++) {
    if (!is_unreadable(column->values[row])) continue;
    Cell cell = column_cell(column, row, &cursor);
    ParsedNumber parsed;
    cell_quantity(cell, MARK_ANY, &parsed);
    if (parsed.status != NUMBER_AMBIGUOUS && !is_bound(cell)) cell_set_add(task, &texts, &cell);
  }
  bool are_few = texts.count <= most;
  cell_set_end(&texts);
  return are_few;
}

static bool is_time_cell(Cell cell, double number) {
  if (cell.type == SQLITE_TEXT) return is_a_time(parse_time(cell.bytes, cell.length));
  return !isnan(time_of_eight_digits(number));
}

// Whether the cells that are not missing are times, but for at most `exceptions` of them.
static bool holds_times(Task *task, const Column *column, int64_t rows, int64_t exceptions) {
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows && exceptions >= 0 && task_tick(task, 16); row++) {
    double value = column->values[row];
    if (!is_missing(value) && !is_time_cell(column_cell(column, row, &cursor), value)) exceptions--;
  }
  return exceptions >= 0;
}

static bool reaches(const Column *column, int64_t rows, double size) {
  for (int64_t row = 0; row < rows; row++) {
    if (column->values[row] >= size) return true;
  }
  return false;
}

// Times of day that are written as 517 for 5:17. Amounts in steps of 50 have too few minutes to
// pass, and small counts too few hours.
static bool holds_clock_times(Task *task, const Column *column, int64_t rows) {
  if (column->notation.unit.kind || count_numbers(column, rows) < FEWEST_CLOCK_TIMES) return false;
  if (!reaches(column, rows, 100)) return false;
  bool has_hour[25] = {false}, has_minute[60] = {false};
  int hours = 0, minutes = 0;
  for (int64_t row = 0; row < rows && task_tick(task, 1); row++) {
    double x = column->values[row];
    if (isnan(x)) continue;
    if (x < 0 || x > 2400 || x != floor(x)) return false;
    int hour = (int)x / 100, minute = (int)x % 100;
    if (minute >= 60) return false;
    hours += !has_hour[hour];
    minutes += !has_minute[minute];
    has_hour[hour] = has_minute[minute] = true;
  }
  return hours >= FEWEST_CLOCK_HOURS && minutes >= FEWEST_CLOCK_MINUTES;
}

// Unix times from 1979 to 2103, in seconds or in any thousandth of them. 0 often means never.
static bool holds_unix_times(const Column *column, int64_t rows) {
  static const char *const words[] = {"at",      "timestamp", "ts",       "time",
                                      "date",    "datetime",  "unix",     "epoch",
                                      "created", "updated",   "modified", NULL};
  if (column->notation.unit.kind || !name_has_word(column->name, words)) return false;
  int64_t times = 0, others = 0;
  for (int64_t row = 0; row < rows; row++) {
    double x = column->values[row];
    if (!isfinite(x) || x == 0) continue;
    for (int i = 0; i < 3 && x > 1e11; i++) x /= 1000;
    bool is_time = x > 3e8 && x < 4.2e9;
    times += is_time;
    others += !is_time;
  }
  return times > 9 * others;
}

// As 2B or 4+ is.
static bool is_lettered_number(Cell cell) {
  if (cell.type != SQLITE_TEXT || cell.length < 2 || cell.length > 3) return false;
  char last = cell.bytes[cell.length - 1];
  return is_digit(cell.bytes[0]) && (is_letter(last) || last == '+');
}

// A few whole numbers, beside labels that are as common: 1br, 2br and studio, or 1, 2 and 2B.
static bool holds_labels_with_digits(Task *task, const Column *column, int64_t rows) {
  enum { MOST_LABELS = 16 };
  if (column->tally.unreadable < 2 || column->tally.has_fraction) return false;
  bool has_unit = column->notation.unit.kind == UNIT_WORD;
  int64_t words = 0;
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows && task_tick(task, 2); row++) {
    if (column_state(column, row) != STATE_UNREADABLE) continue;
    Cell cell = column_cell(column, row, &cursor);
    ParsedNumber parsed;
    cell_quantity(cell, MARK_ANY, &parsed);
    words += has_unit ? parsed.status == NUMBER_UNREADABLE : is_lettered_number(cell);
  }
  if (words < 2 || 20 * words < count_numbers(column, rows)) return false;
  CellSet levels = {.width = 1};
  int64_t filled = find_levels(task, column, rows, MOST_LABELS, &levels, NULL);
  bool are_few = levels.count <= MOST_LABELS && 2 * levels.count <= filled;
  cell_set_end(&levels);
  return are_few;
}

static bool holds_two_letter_codes(Task *task, const Column *column, int64_t rows) {
  int64_t texts = column->tally.unreadable, others = count_numbers(column, rows);
  if (column->tally.missing == 0 || texts == 0) return false;
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows && 10 * others < texts && task_tick(task, 8); row++) {
    if (column_state(column, row) != STATE_UNREADABLE) continue;
    Cell cell = column_cell(column, row, &cursor);
    others += cell.length != 2 || !is_capital(cell.bytes[0]) || !is_capital(cell.bytes[1]);
  }
  return 10 * others < texts;
}

// A kind, and why '*' leaves a column of it out.
typedef struct {
  ColumnKind kind;
  const char *reason;
  bool holds_dates;
} Classification;

static Classification classify_text(Task *task, const Column *column, int64_t rows) {
  int64_t not_missing = rows - column->tally.missing;
  if (not_missing > 0 && holds_times(task, column, rows, (not_missing - 1) / 2)) {
    return (Classification){KIND_TIME, "dates or times", .holds_dates = true};
  }
  CellSet levels = {.width = 1};
  int64_t filled = find_levels(task, column, rows, MOST_LEVELS, &levels, NULL);
  int64_t count = levels.count;
  cell_set_end(&levels);
  if (filled == 0) return (Classification){KIND_EMPTY, .reason = "no values"};
  bool are_few =
      count <= MOST_LEVELS && (2 * count <= filled || (count <= FEW_LEVELS && count < filled));
  if (are_few) return (Classification){KIND_CATEGORY, .reason = "text with few distinct values"};
  return (Classification){KIND_TEXT, .reason = "text with many distinct values"};
}

static Classification classify_numbers(Task *task, const Dataset *data, const Column *column) {
  int64_t rows = data->rows;
  const char *id_reason = reason_for_id(task, data, column);
  if (id_reason) return (Classification){KIND_ID, .reason = id_reason};
  if (holds_labels_with_digits(task, column, rows))
    return (Classification){KIND_CATEGORY, .reason = "text with few distinct values"};
  if (!has_few_other_texts(task, column, rows))
    return (Classification){KIND_TEXT, .reason = "numbers among too many other texts"};
  if (holds_times(task, column, rows, 0))
    return (Classification){KIND_TIME, "numbers that are all dates", .holds_dates = true};
  if (holds_unix_times(column, rows)) return (Classification){KIND_TIME, .reason = "Unix times"};
  if (holds_padded_codes(column, rows))
    return (Classification){KIND_ID, .reason = "codes with leading zeros"};
  if (holds_serial_numbers(task, column, rows))
    return (Classification){KIND_ID, .reason = "serial numbers"};
  if (holds_clock_times(task, column, rows))
    return (Classification){KIND_TIME, .reason = "times of day, as hours and minutes"};
  return (Classification){KIND_MEASUREMENT, .reason = NULL};
}

static Classification classify(Task *task, const Dataset *data, const Column *column,
                               bool examines_text) {
  if (is_key_column(data, column->index)) return (Classification){KIND_ID, .reason = NULL};
  if (column->tally.long_bytes > MOST_LONG_BYTES)
    return (Classification){KIND_TEXT, .reason = "long texts"};
  if (is_mostly_numbers(task, data, column)) return classify_numbers(task, data, column);
  return examines_text ? classify_text(task, column, data->rows)
                       : (Classification){KIND_TEXT, .reason = "not numbers"};
}

// Times that are stated to be so may be dates with many wrong ones, or plain numbers.
static Classification stated_kind(Task *task, const Dataset *data, const Column *column) {
  ColumnKind kind = column->stated->kind;
  bool holds_dates = kind == KIND_TIME && (!is_mostly_numbers(task, data, column) ||
                                           holds_times(task, column, data->rows, data->rows / 10));
  return (Classification){kind, kind == KIND_MEASUREMENT ? NULL : "the profile says so",
                          holds_dates};
}

// Bounds, rules and notations are for numbers and times, so other cells there are unreadable.
static Classification as_constrained(const Column *column, Classification found) {
  if (found.kind != KIND_CATEGORY && found.kind != KIND_TEXT) return found;
  if (column->stated->bounds_are_dates || column->stated->date_order)
    return (Classification){KIND_TIME, "dates or times", .holds_dates = true};
  return (Classification){KIND_MEASUREMENT, .reason = NULL};
}

void classify_column(Task *task, const Dataset *data, Column *column, bool examines_text) {
  column->notation.na_is_label =
      find_stated_value(&column->stated->allowed, text_cell("NA"), NAN) != NO_ENTRY ||
      holds_two_letter_codes(task, column, data->rows);
  const ColumnProfile *stated = column->stated;
  Classification found;
  if (stated->has_kind) {
    found = stated_kind(task, data, column);
  } else if (is_constrained(stated) || stated->unit.kind || stated->mark || stated->date_order) {
    found = as_constrained(column, classify(task, data, column, true));
  } else {
    found = classify(task, data, column, examines_text);
  }
  column->kind = found.kind;
  column->holds_dates = found.holds_dates;
  if (!data->left_out[column->index]) data->left_out[column->index] = found.reason;
}
