// Dates that are impossible, written unlike the rest, placeholders, or far from the rest.
#include "checks/labels.h"
#include "sql/time_reader.h"
#include "stats/order/ranking.h"
#include "text/characters.h"

enum { LAYOUTS = 40, YEAR = 12 * MEAN_MONTH };

// How the date is written, whatever follows it.
static int layout_of(ParsedTime time) {
  static const char separators[] = "-/. ";
  int separator = (int)(strchr(separators, time.separator) - separators);
  return 8 * separator + 4 * time.starts_with_long_year + 2 * time.has_month_name +
         time.has_short_year;
}

typedef struct {
  int32_t example; // a label in the commonest layout
  ParsedTime usual;
  int32_t showing; // rows that show the order of day and month
} DateCustom;

static DateCustom date_custom(Task *task, const LabelColumn *column) {
  int32_t rows[LAYOUTS] = {0}, examples[LAYOUTS] = {0}, showing = 0;
  int usual = 0;
  for (int32_t label = 1; label < column->now->labels && task_tick(task, 32); label++) {
    ParsedTime time = cell_time(column->cells[label]);
    int32_t count = column->now->counts[label];
    if (count == 0 || !is_a_time(time)) continue;
    int layout = layout_of(time);
    if (rows[layout] == 0) examples[layout] = label;
    rows[layout] += count;

    if (isnan(time.day_first) != isnan(time.month_first)) showing += count;
    if (rows[layout] > rows[usual]) usual = layout;
  }
  return (DateCustom){examples[usual], cell_time(column->cells[examples[usual]]), showing};
}

// "" unless the layout is one of digits alone, with a year of four.
static IsoTime in_usual_layout(const DateCustom *custom, ParsedTime time, DateStyle style) {
  IsoTime iso = iso_time(time, style), text = {""};
  ParsedTime usual = custom->usual;
  char sign = usual.separator;
  if (!*iso.text || !sign || usual.has_month_name || usual.has_short_year) return text;
  const char *year = iso.text, *month = iso.text + 5, *day = iso.text + 8, *clock = iso.text + 10;
  if (usual.starts_with_long_year) {
    sqlite3_snprintf(sizeof text.text, text.text, "%.4s%c%.2s%c%s", year, sign, month, sign, day);
  } else if (style.order) {
    bool is_day_first = style.order == DAY_FIRST;
    sqlite3_snprintf(sizeof text.text, text.text, "%.2s%c%.2s%c%.4s%s", is_day_first ? day : month,
                     sign, is_day_first ? month : day, sign, year, clock);
  }
  return text;
}

static void list_other_layout(Task *task, LabelColumn *column, const DateCustom *custom,
                              int32_t label, ParsedTime time) {
  IsoTime rewritten = in_usual_layout(custom, time, column->column->notation.dates);
  // The order of a column need not be that of a stray, unless the strays alone have shown it.
  bool has_one_reading = !isnan(time_in_style(time, (DateStyle){0}));
  bool is_shown = custom->usual.starts_with_long_year && custom->showing >= 2;
  Finding finding = {.cause = CAUSE_FORMAT,
                     .confidence = 0.9,
                     .is_sure = *rewritten.text && (has_one_reading || is_shown),
                     .suggestion = text_or_null(rewritten.text)};
  list_label(task, column, label, finding, "The column's dates are most often written like %s.",
             cell_text(column->cells[custom->example]).text);
}

// As 0000-00-00 is.
static bool is_all_zeros(TextSpan text) {
  int zeros = 0;
  for (; text.next < text.end && *text.next && strchr("0-/.: T", *text.next); text.next++) {
    zeros += *text.next == '0';
  }
  return text.next == text.end && zeros >= 6;
}

// A cell's digits in the column's layout, as 05/07/2018 for 05/072018, if that is a date.
static IsoTime digits_in_usual_places(const LabelColumn *column, const DateCustom *custom,
                                      int32_t label) {
  TextSpan text = label_text(column, label);
  ParsedTime usual = custom->usual;
  char digits[8];
  int count = 0;
  for (; text.next < text.end; text.next++) {
    if (is_digit(*text.next) && count++ < COUNT_OF(digits)) digits[count - 1] = *text.next;
  }
  IsoTime date = {""};
  if (count != COUNT_OF(digits) || !usual.separator || usual.has_month_name) return date;
  int first = usual.starts_with_long_year ? 4 : 2;
  sqlite3_snprintf(sizeof date.text, date.text, "%.*s%c%.2s%c%.*s", first, digits, usual.separator,
                   digits + first, usual.separator, 6 - first, digits + first + 2);
  double seconds = time_in_style(cell_time(text_cell(date.text)), column->column->notation.dates);
  return isnan(seconds) ? (IsoTime){""} : date;
}

static void list_no_date(Task *task, LabelColumn *column, const DateCustom *custom, int32_t label) {
  IsoTime guess = digits_in_usual_places(column, custom, label);
  bool is_code = is_all_zeros(label_text(column, label));
  Finding finding = {.cause = is_code ? CAUSE_MISSING_CODE : CAUSE_UNREADABLE,
                     .confidence = 0.98,
                     .is_sure = is_code,
                     .suggestion = text_or_null(guess.text)};
  list_label(task, column, label, finding,
             is_code ? "%s stands for a missing date." : "%s is no real date, among dates.",
             cell_text(column->cells[label]).text);
  if (is_code) mend_label(column, label, NO_LABEL);
}

static void check_how_written(Task *task, LabelColumn *column) {
  DateCustom custom = date_custom(task, column);
  bool is_ambiguous = false;
  for (int32_t label = 1; label < column->now->labels && task_tick(task, 32); label++) {
    if (column->now->counts[label] == 0) continue;
    Cell cell = column->cells[label];
    ParsedTime time = cell_time(cell);
    DateOrder order = column->column->notation.dates.order;
    // 31/02/23 among dates that start with the day is no sign of another order.
    bool has_day_or_month_first = !isnan(time.day_first) || !isnan(time.month_first);
    bool is_impossible = time.has_short_year && order && isnan(label_value(column, label)) &&
                         (order == YEAR_FIRST || !has_day_or_month_first);
    if (!is_a_time(time) || is_impossible) {
      list_no_date(task, column, &custom, label);
    } else if (layout_of(time) != layout_of(custom.usual) && !time.is_period) {
      list_other_layout(task, column, &custom, label, time);
    } else if (!is_unreadable(label_value(column, label))) {
      continue;
    } else if (order) {
      list_label(task, column, label, (Finding){.cause = CAUSE_FORMAT, .confidence = 0.99},
                 "It is no date in the order of the column's others, which is '%s'.",
                 date_order_name((int)order - DAY_FIRST));
    } else if (!is_ambiguous) {
      is_ambiguous = true;
      add_finding(task, column->findings,
                  (Finding){EVERY_ROW, column->number, CAUSE_AMBIGUOUS, .confidence = 1},
                  "%s could be more than one date, and the other cells do not settle it; set the "
                  "option date_order = 'dmy', 'mdy' or 'ymd'.",
                  cell_text(cell).text);
    }
  }
}

// The dates that programs write for none: the starts and the ends of their calendars.
static bool is_default_date(double seconds) {
  static const Date dates[] = {{1, 1, 1},      {1753, 1, 1}, {1800, 1, 1},   {1899, 12, 30},
                               {1899, 12, 31}, {1900, 1, 1}, {1901, 1, 1},   {1904, 1, 1},
                               {1969, 12, 31}, {1970, 1, 1}, {2099, 12, 31}, {2999, 12, 31},
                               {9999, 1, 1},   {9999, 9, 9}, {9999, 12, 31}};
  Date date;
  if (!date_at(seconds, &date)) return false;
  for (int i = 0; i < COUNT_OF(dates); i++) {
    if (date.year == dates[i].year && date.month == dates[i].month && date.day == dates[i].day)
      return true;
  }
  return false;
}

// The labels that are dates, in the order of time.
typedef struct {
  Ranked *dates;
  int32_t count;
  int32_t first, last; // of those that lie together
} DateLine;

// From the middle four fifths of the rows outwards, until a gap is several times all that is
// covered.
static void find_dates_together(const Categorical *now, DateLine *line) {
  const double widest_gap = 3;
  const Ranked *dates = line->dates;
  int64_t rows = 0;
  for (int32_t i = 0; i < line->count; i++) rows += now->counts[dates[i].row];
  line->last = line->count - 1;
  for (int64_t passed = 0; (passed += now->counts[dates[line->first].row]) <= rows / 10;)
    line->first++;
  for (int64_t passed = 0; (passed += now->counts[dates[line->last].row]) <= rows / 10;)
    line->last--;
  for (;;) {
    double reach = widest_gap * max_real(YEAR, dates[line->last].key - dates[line->first].key);
    if (line->first > 0 && dates[line->first].key - dates[line->first - 1].key <= reach) {
      line->first--;
    } else if (line->last + 1 < line->count &&
               dates[line->last + 1].key - dates[line->last].key <= reach) {
      line->last++;
    } else {
      return;
    }
  }
}

// The rows that the nearest other dates would lead one to expect at this one.
static double rows_expected_at(const Categorical *now, const DateLine *line, int32_t place) {
  enum { NEIGHBORS = 5 };
  int32_t first = (int32_t)max_int(0, place - NEIGHBORS);
  int32_t last = (int32_t)min_int(line->count - 1, place + NEIGHBORS);
  double rows = 0, neighbors = 0, nearest = INFINITY, widest = YEAR;
  for (int32_t i = first; i <= last; i++) {
    if (i == place || is_default_date(line->dates[i].key)) continue;
    rows += now->counts[line->dates[i].row];
    neighbors++;
    nearest = min_real(nearest, fabs(line->dates[i].key - line->dates[place].key));
    if (i > first && i != place + 1 && !is_default_date(line->dates[i - 1].key))
      widest = max_real(widest, line->dates[i].key - line->dates[i - 1].key);
  }
  if (neighbors == 0) return INFINITY;
  return rows / neighbors * min_real(1, pow(widest / nearest, 2));
}

// Gives whether the date is a placeholder.
static bool check_default_date(Task *task, LabelColumn *column, const DateLine *line,
                               int32_t place) {
  if (!is_default_date(line->dates[place].key)) return false;
  int32_t label = line->dates[place].row, rows = column->now->counts[label];
  double excess = rows / rows_expected_at(column->now, line, place);
  if (excess < 4) return false;
  // Where many rows have it, queries may rely on it, as on 9999-12-31 for "until further notice".
  bool is_custom = rows > 2 + labelled_rows(column->now) / 40 && line->dates[place].key > YEAR;
  Finding finding = {.cause = CAUSE_MISSING_CODE,
                     .confidence = min_real(0.98, 1 - 1 / excess),
                     .is_sure = excess >= 20 && !is_custom};
  list_label(task, column, label, finding,
             "Programs write %s for a missing date, and the other dates do not explain it.",
             cell_text(column->cells[label]).text);
  return true;
}

static void check_far_dates(Task *task, LabelColumn *column, DateLine *line) {
  enum { FEWEST_DATES = 10 };
  if (line->count < FEWEST_DATES) return;
  find_dates_together(column->now, line);
  for (int32_t place = 0; place < line->count && task_tick(task, 1); place++) {
    if (place >= line->first && place <= line->last) continue;
    list_label(
        task, column, line->dates[place].row, (Finding){.cause = CAUSE_EXTREME, .confidence = 0.8},
        "It is far from the other dates, which run from %.10s to %.10s.",
        time_text(line->dates[line->first].key).text, time_text(line->dates[line->last].key).text);
  }
}

static void check_when(Task *task, LabelColumn *column) {
  DateLine line = {.dates = arena_alloc(task, column->now->labels, sizeof(Ranked))};
  DateLine real = {.dates = arena_alloc(task, column->now->labels, sizeof(Ranked))};
  for (int32_t label = 1; label < column->now->labels && task_tick(task, 2); label++) {
    if (column->now->counts[label] > 0 && !isnan(label_value(column, label)))
      line.dates[line.count++] = (Ranked){label_value(column, label), label};
  }
  sort_ranked(task, line.dates, line.count, NULL, NULL);
  for (int32_t place = 0; place < line.count && task_tick(task, 32); place++) {
    if (check_default_date(task, column, &line, place)) {
      mend_label(column, line.dates[place].row, NO_LABEL);
    } else {
      real.dates[real.count++] = line.dates[place];
    }
  }
  check_far_dates(task, column, &real);
}

void check_dates(Task *task, LabelTable *table, LabelColumn *column) {
  (void)table;
  if (!column->column->has_times) return;
  check_how_written(task, column);
  check_when(task, column);
}
