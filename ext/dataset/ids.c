// Numbers that name things and measure nothing.
#include "dataset/steps.h"
#include "stats/distinct.h"
#include "stats/rules/nines.h"
#include "text/characters.h"
#include "text/names.h"

enum {
  FEWEST_SERIAL_NUMBERS = 20,
  NUMBERS_PER_SIGN_OF_ID = 20 // a stray 050 among more measurements does not make them codes
};

static bool holds_whole_numbers(const Column *column, int64_t rows) {
  for (int64_t row = 0; row < rows; row++) {
    double x = column->values[row];
    if (!isnan(x) && x != floor(x)) return false;
  }
  return true;
}

// Codes such as -999 aside, which are not known yet.
static bool has_number_below(const Column *column, int64_t rows, double bound) {
  for (int64_t row = 0; row < rows; row++) {
    if (column->values[row] < bound && !is_nines(column->values[row])) return true;
  }
  return false;
}

// Instruments pad their readings too, and show it by a unit or a sign.
bool holds_padded_codes(const Column *column, int64_t rows) {
  const Tally *tally = &column->tally;
  if (tally->padded == 0 || column->notation.unit.kind) return false;
  if (tally->places > 0 && has_number_below(column, rows, 0)) return false;
  bool have_one_width = tally->places == 0 && tally->text_width > 0;
  return have_one_width || NUMBERS_PER_SIGN_OF_ID * tally->padded >= count_numbers(column, rows);
}

// Steps down count too, since a scan may run backwards.
bool holds_serial_numbers(Task *task, const Column *column, int64_t rows) {
  int64_t numbers = count_numbers(column, rows), steps_up = 0, steps_down = 0;
  if (numbers < FEWEST_SERIAL_NUMBERS || column->notation.unit.kind) return false;
  const double *values = column->values;
  for (int64_t row = 1; row < rows; row++) {
    steps_up += values[row] == values[row - 1] + 1;
    steps_down += values[row] == values[row - 1] - 1;
  }
  int64_t steps = max_int(steps_up, steps_down);
  if (2 * steps <= numbers || !task_tick(task, rows)) return false;
  if (!holds_whole_numbers(column, rows)) return false;
  return steps == numbers - 1 || count_distinct(task, values, rows) == numbers;
}

// Four numbers up to 255, with no leading zeros.
static bool is_ip_address(Cell cell) {
  if (cell.type != SQLITE_TEXT) return false;
  const char *text = cell.bytes, *end = text + cell.length;
  trim_blanks(&text, &end);
  for (int part = 0; part < 4; part++) {
    if (part > 0 && (text == end || *text++ != '.')) return false;
    const char *start = text;
    int value = 0;
    while (text < end && is_digit(*text) && value <= 255) value = 10 * value + *text++ - '0';
    if (text == start || value > 255 || (*start == '0' && text - start > 1)) return false;
  }
  return text == end;
}

// 192.168.157.155 reads as a number whose points group thousands.
static bool holds_ip_addresses(Task *task, const Column *column, int64_t rows) {
  if (column->tally.sure_marks[MARK_COMMA] == 0) return false;
  int64_t filled = rows - column->tally.missing, others = 0;
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows && 2 * others < filled && task_tick(task, 16); row++) {
    others += column_state(column, row) != STATE_MISSING &&
              !is_ip_address(column_cell(column, row, &cursor));
  }
  return 2 * others < filled;
}

// Invoices are numbered as they come, and so are seldom below the row before.
static bool seldom_falls(const Column *column, int64_t rows) {
  int64_t rises = 0, falls = 0;
  for (int64_t row = 1; row < rows; row++) {
    rises += column->values[row] > column->values[row - 1];
    falls += column->values[row] < column->values[row - 1];
  }
  return rises >= FEWEST_SERIAL_NUMBERS / 2 && rises > 9 * falls;
}

static bool has_column_of_yes(const Source *source) {
  for (int i = 0; i < source->count; i++) {
    NameWord last = last_name_word(source->columns[i].name, strchr(source->columns[i].name, 0));
    if (is_word(last.start, last.end, "yes")) return true;
  }
  return false;
}

// "votes" and "voted" go before the answer no, and "invoice" before the short form of number.
static bool is_plural_or_past(NameWord word) {
  if (word.end - word.start < 4) return false;
  static const char *const singular_endings[] = {"ss", "us", NULL};
  if (is_word(word.end - 2, word.end, "ed")) return true;
  return is_word(word.end - 1, word.end, "s") &&
         !is_among_words(word.end - 2, word.end, singular_endings);
}

// Under a name that ends in "no" or "nr". `subject` is the word before that.
static bool holds_counts(const Dataset *data, const Column *column, NameWord subject) {
  if (seldom_falls(column, data->rows)) return false;
  return has_number_below(column, data->rows, 1) || is_plural_or_past(subject) ||
         has_column_of_yes(&data->source);
}

static bool is_named_as_id(const Dataset *data, const Column *column) {
  static const char *const last_words[] = {"id",    "ids",     "zip",      "code", "codes",
                                           "phone", "zipcode", "postcode", NULL};
  static const char *const any_words[] = {"identifier", "identification", NULL};
  static const char *const short_for_number[] = {"no", "nr", NULL};
  NameWord last = last_name_word(column->name, strchr(column->name, 0));
  if (is_among_words(last.start, last.end, last_words)) return true;
  if (name_has_word(column->name, any_words)) return true;
  NameWord subject = last_name_word(column->name, last.start), first = last;
  for (NameWord word = subject; word.start < word.end;
       word = last_name_word(column->name, word.start))
    first = word;
  if (is_word(first.start, first.end, "id")) return true;
  return subject.start < subject.end && is_among_words(last.start, last.end, short_for_number) &&
         !holds_counts(data, column, subject);
}

const char *reason_for_id(Task *task, const Dataset *data, const Column *column) {
  if (column->notation.unit.kind) return NULL;
  int64_t overlong = column->tally.overlong;
  if (overlong > 0 && NUMBERS_PER_SIGN_OF_ID * overlong >= count_numbers(column, data->rows))
    return "whole numbers too long for an INTEGER";
  if (holds_ip_addresses(task, column, data->rows)) return "IP addresses";
  if (is_named_as_id(data, column) && holds_whole_numbers(column, data->rows))
    return "whole numbers under the name of an id";
  return NULL;
}
