// A spreadsheet's row of totals: the first or the last row that has a number, of the table or of a
// group, in which most numbers are the sum of their column.
#include "dataset/column_reader.h"
#include "dataset/steps.h"
#include "stats/extent.h"
#include "stats/rules/auto.h"
#include "text/characters.h"

// The share of the terms' sizes by which two sums of them may differ.
#define SUM_TOLERANCE 1e-9

// A total may have been taken before up to this share of its terms were lost or mistyped. Each of
// those may have been up to this multiple of the largest good term.
#define UNKNOWN_SHARE 0.2
#define UNKNOWN_MULTIPLE 1.5

// Sums that agree in this many digits, over the whole row, are no coincidence.
#define TELLING_DIGITS 4.0
enum { FEWEST_TERMS = 3 };

// A row that may hold the totals of `rows`, which include it.
typedef struct {
  Task *task;
  Dataset *data;
  GroupRows rows;
  int32_t row;
  Scratch *scratch;
} TotalRow;

// The numbers of a column in the other rows.
typedef struct {
  double sum, sum_of_sizes;
  int32_t nonzero;
} Addends;

// A spreadsheet sums more decimal places than it saves. The roundings add up as a random walk does.
static double rounding_of_sum(const Column *column, int32_t terms) {
  int places = column_places(column);
  if (places == 0 || places == ANY_PLACES) return 0;
  return sqrt(terms) * pow(10, -places);
}

// Gives up, with a sum of NaN, at a term of `too_large` or more in size. For an ordinary last row,
// the first few rows thus settle it.
static Addends addends_of(const TotalRow *total, const Column *column, double too_large) {
  Addends terms = {0};
  for (int32_t i = 0; i < total->rows.count; i++) {
    int32_t row = group_row(total->rows, i);
    double x = column->values[row];
    if (row == total->row || !isfinite(x)) continue;
    if (fabs(x) >= too_large) return (Addends){.sum = NAN};
    terms.sum += x;
    terms.sum_of_sizes += fabs(x);
    terms.nonzero += x != 0;
  }
  task_tick(total->task, total->rows.count);
  return terms;
}

static bool is_sum_of(const Addends *terms, const Column *column, double x) {
  double tolerance = SUM_TOLERANCE * terms->sum_of_sizes + rounding_of_sum(column, terms->nonzero);
  return isfinite(tolerance) && fabs(x - terms->sum) <= tolerance;
}

static Fences fences_of_column(const TotalRow *total, const Column *column) {
  Sample sample;
  sample_of_group(&sample, total->task, column->values, total->rows, total->scratch);
  RuleSetting by_auto = rule_default(auto_rule());
  return rule_fences(&by_auto, &sample);
}

// A slip can land there too, so this only counts in a row that is known to hold a total.
static bool may_have_been_sum(const TotalRow *total, const Column *column) {
  double x = column->values[total->row];
  Addends terms = addends_of(total, column, INFINITY);
  if (is_sum_of(&terms, column, x)) return true;
  Fences fences = fences_of_column(total, column);
  double good_sum = 0;
  Extent good_range = {0};
  int32_t unknown = 0;
  for (int32_t i = 0; i < total->rows.count && task_tick(total->task, 2); i++) {
    int32_t row = group_row(total->rows, i);
    double term = column->values[row];
    if (row == total->row || value_state(term) == STATE_TOTAL) continue;
    if (fences_side(&fences, term) == SIDE_INSIDE) {
      good_sum += term;
      good_range = extent_with(good_range, term);
    } else {
      unknown++;
    }
  }
  if (unknown == 0 || unknown > UNKNOWN_SHARE * total->rows.count) return false;
  if (fabs(good_sum) < fabs(x) / 2) return false; // terms that cancel would fit any number
  double each_unknown = (x - good_sum) / unknown;
  return each_unknown >= UNKNOWN_MULTIPLE * good_range.low &&
         each_unknown <= UNKNOWN_MULTIPLE * good_range.high;
}

static bool has_quantity(const Dataset *data, const Column *column, int32_t row) {
  return holds_quantities(data, column) && isfinite(column->values[row]);
}

// How surely a cell is a total, as the digits that would otherwise agree by chance. Among many
// small groups some do, so there it must be an outlier as well.
static double digits_of_total(const TotalRow *total, const Column *column) {
  if (!has_quantity(total->data, column, total->row)) return 0;
  double x = column->values[total->row];
  Addends terms = addends_of(total, column, fabs(x));
  if (terms.nonzero < 2 || !is_sum_of(&terms, column, x)) return 0;
  Fences fences = fences_of_column(total, column);
  if (side_is_outlier(fences_side(&fences, x))) return TELLING_DIGITS;
  if (terms.nonzero < FEWEST_TERMS || total->rows.count < total->data->rows) return 0;
  double units = fabs(x == floor(x) ? x : 10 * x);
  while (units > 0 && fmod(units, 10) == 0) units /= 10;
  return log10(max_real(units, 1));
}

static bool says_total(const Column *column, int32_t row) {
  if (column_state(column, row) != STATE_UNREADABLE) return false;
  CellCursor cursor = {0};
  Cell cell = column_cell(column, row, &cursor);
  if (cell.type != SQLITE_TEXT) return false;
  const char *text = cell.bytes, *end = text + cell.length;
  static const char *const words[] = {"total", "totals", "total:", "grand total", "sum", NULL};
  trim_blanks(&text, &end);
  return is_among_words(text, end, words);
}

static bool shows_a_total(const TotalRow *total) {
  double digits = 0;
  for (int i = 0; i < total->data->column_count && digits < TELLING_DIGITS; i++) {
    const Column *column = &total->data->columns[i];
    if (says_total(column, total->row)) return true;
    digits += digits_of_total(total, column);
  }
  return digits >= TELLING_DIGITS;
}

static bool is_mostly_sums(const TotalRow *total) {
  int numbers = 0, sums = 0;
  for (int i = 0; i < total->data->column_count; i++) {
    const Column *column = &total->data->columns[i];
    if (!has_quantity(total->data, column, total->row)) continue;
    numbers++;
    sums += may_have_been_sum(total, column);
  }
  return 2 * sums > numbers;
}

// In a row that is not mostly sums, one that is beyond doubt is still no error.
static void examine_row(const TotalRow *total) {
  if (!shows_a_total(total)) return;
  bool is_whole_row = is_mostly_sums(total);
  for (int i = 0; i < total->data->column_count; i++) {
    Column *column = &total->data->columns[i];
    if (is_whole_row || digits_of_total(total, column) >= TELLING_DIGITS)
      column_set_aside(total->task, column, total->row, STATE_TOTAL);
  }
}

enum { NO_TOTAL = -1 };

// The first row from one end that has a number, unless it has a total already. `step` is 1 or -1.
static int32_t outermost_row(Task *task, const Dataset *data, GroupRows rows, int step) {
  for (int32_t i = 0; i < rows.count && task_tick(task, data->column_count); i++) {
    int32_t row = group_row(rows, step > 0 ? i : rows.count - 1 - i);
    bool has_number = false;
    for (int j = 0; j < data->column_count; j++) {
      if (column_state(&data->columns[j], row) == STATE_TOTAL) return NO_TOTAL;
      has_number |= has_quantity(data, &data->columns[j], row);
    }
    if (has_number) return row;
  }
  return NO_TOTAL;
}

static void examine_ends(TotalRow total) {
  for (int step = -1; step <= 1 && total.rows.count > 2; step += 2) {
    total.row = outermost_row(total.task, total.data, total.rows, step);
    if (total.row != NO_TOTAL) examine_row(&total);
  }
}

void set_totals_aside(Task *task, Dataset *data) {
  Scratch scratch = {0};
  for (int32_t group = 0; data->group_count > 1 && group < data->group_count; group++) {
    examine_ends((TotalRow){task, data, dataset_group(data, group), .scratch = &scratch});
  }
  examine_ends((TotalRow){task, data, {.count = (int32_t)data->rows}, .scratch = &scratch});
  sqlite3_free(scratch.values);
}
