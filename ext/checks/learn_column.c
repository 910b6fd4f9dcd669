// What a profile learns of one column.
#include "checks/constraints.h"
#include "checks/learner.h"
#include "stats/distinct.h"
#include "stats/rules/auto.h"
#include "text/decimal.h"
#include "text/names.h"

// The chance that a good value lies past a bound.
#define BOUND_CHANCE 1e-4

enum {
  MOST_ALLOWED_LABELS = 20,
  MOST_LEARNT_CODES = 8,
  MOST_LEARNT_DECIMALS = 4,
  FEWEST_WITHOUT_EXCEPTION = 100 // cells, to show that there will hardly be one
};

typedef struct {
  Learner *learner;
  const Column *column;
  int number;
  int64_t rows;
  bool *is_wrong; // by row
} ColumnLearner;

static Statement statement_on(const ColumnLearner *learning, const char *property, Cell value) {
  return (Statement){learning->column, property, .value = value};
}

static const char *reason_for_kind(const Dataset *data, const Column *column) {
  if (data->left_out[column->index]) return data->left_out[column->index];
  return "numbers that measure something";
}

static void learn_notation(ColumnLearner *learning) {
  Learner *learner = learning->learner;
  const Column *column = learning->column;
  const Notation *notation = &column->notation;
  add_statement(learner, statement_on(learning, "kind", text_cell(kind_name(column->kind))), "%s",
                reason_for_kind(learner->inspection.data, column));
  if (column->has_times && notation->dates.order) {
    Cell order = text_cell(date_order_name((int)notation->dates.order - DAY_FIRST));
    add_statement(learner, statement_on(learning, "date_order", order), "as its dates are written");
  }
  if (column->kind != KIND_MEASUREMENT) return;
  if (notation->unit.kind) {
    add_statement(learner, statement_on(learning, "unit", text_cell(notation->unit.text)),
                  "%lld cells have it", (long long)column->tally.with_unit);
  }
  bool has_mark = notation->mark == MARK_POINT || notation->mark == MARK_COMMA;
  if (has_mark && column->tally.text_width != 0) {
    Cell mark = text_cell(decimal_mark_name(notation->mark - MARK_POINT));
    add_statement(learner, statement_on(learning, "decimal_mark", mark),
                  "as its numbers are written");
  }
}

// Marks the wrong cells, and states the codes among them. A 0 may be a code in one row only.
static void learn_codes(ColumnLearner *learning) {
  Learner *learner = learning->learner;
  const Column *column = learning->column;
  const Findings *findings = &learner->inspection.findings;
  CellSet codes = {.width = 1};
  CellCursor cursor = {0};
  for (int64_t i = 0; i < findings->count && task_tick(learner->task, 2); i++) {
    const Finding *finding = &findings->items[i];
    if (finding->column != learning->number || finding->row == EVERY_ROW) continue;
    learning->is_wrong[finding->row] = is_taken_for_error(finding);
    if (finding->cause != CAUSE_MISSING_CODE || !finding->is_sure) continue;
    CellState state = column_state(column, finding->row);
    if (state == STATE_GOOD && !column->has_levels && !column->has_times) continue;
    Cell code = state == STATE_CODE
                    ? cell_as_whole(real_cell(number_as_written(column, finding->row)))
                    : column_cell(column, finding->row, &cursor);
    int64_t known = codes.count;
    if (known < MOST_LEARNT_CODES && cell_set_add(learner->task, &codes, &code) == known)
      add_statement(learner, statement_on(learning, "missing", code),
                    "it stands for a missing value");
  }
  cell_set_end(&codes);
}

// A label that was seen once says that more will come (Good and Turing). So do labels that follow
// one another and never come back, as the names of months do.
static void learn_labels(ColumnLearner *learning) {
  Learner *learner = learning->learner;
  const Column *column = learning->column;
  int32_t *counts = arena_alloc_zeroed(learner->task, column->levels.count, sizeof *counts);
  if (!counts) return;
  int64_t filled = 0, labels = 0, rare = 0, changes = 0;
  double previous = NAN;
  for (int64_t row = 0; row < learning->rows; row++) {
    if (column_state(column, row) != STATE_GOOD || learning->is_wrong[row]) continue;
    labels += counts[(int64_t)column->values[row]]++ == 0;
    filled++;
    changes += column->values[row] != previous;
    previous = column->values[row];
  }
  for (int64_t level = 0; level < column->levels.count; level++) rare += counts[level] == 1;
  if (filled < FEWEST_TO_LEARN || labels > MOST_ALLOWED_LABELS || 1000 * rare > filled) return;
  if (changes == labels) return;
  for (int64_t level = 0; level < column->levels.count; level++) {
    if (counts[level] == 0) continue;
    add_statement(learner, statement_on(learning, "allow", column_level(column, (double)level)),
                  "in %d of %lld rows", counts[level], (long long)filled);
  }
}

// Outside the sample only the fences have judged the numbers. From the arena.
static double *gather_good_values(ColumnLearner *learning, int64_t *count) {
  Learner *learner = learning->learner;
  double *values = arena_alloc(learner->task, learning->rows, sizeof *values);
  *count = 0;
  if (!values) return NULL;
  Fences fences = {.low = -DBL_MAX, .high = DBL_MAX};
  int64_t judged = copy_finite(values, learner->trusted[learning->number], learner->sample.count);
  if (learner->sample.count < learning->rows && judged > 0 && !learning->column->has_times) {
    Sample sample;
    sample_of_array(&sample, learner->task, values, judged);
    fences = auto_fences(&sample, auto_rule()->default_k);
    fences.low = min_real(fences.low, sample_at(&sample, 0));
    fences.high = max_real(fences.high, sample_at(&sample, judged - 1));
  }
  for (int64_t row = 0; row < learning->rows; row++) {
    double x = learning->column->values[row];
    if (x >= fences.low && x <= fences.high && !learning->is_wrong[row]) values[(*count)++] = x;
  }
  task_tick(learner->task, learning->rows);
  return values;
}

// NaN if there are too many to be a format.
static double places_of_values(const double *values, int64_t count) {
  int places = 0;
  double step = 1;
  for (int64_t i = 0; i < count; i++) {
    while (!is_on_step(values[i], step)) {
      if (++places > MOST_LEARNT_DECIMALS) return NAN;
      step = decimal_value(1, -places);
    }
  }
  return places;
}

// A year or a counter will go on past all that it has been, and a constant may be the month.
static bool runs_one_way(const double *values, int64_t count) {
  int64_t rises = 0, falls = 0;
  for (int64_t i = 1; i < count; i++) {
    rises += values[i] > values[i - 1];
    falls += values[i] < values[i - 1];
  }
  return rises >= 9 * falls || falls >= 9 * rises;
}

// Outwards, to two digits of its size or of the range, and no finer than the column is written.
static Cell rounded_bound(double bound, double sign, double range, double places) {
  if (bound == 0) return integer_cell(0);
  int place = (int)floor(log10(range > 0 ? min_real(fabs(bound), range) : fabs(bound))) - 1;
  if (!isnan(places)) place = (int)max_int(place, -(int)places);
  double rounded = decimal_round(bound, place);
  if (sign * rounded < sign * bound)
    rounded = decimal_round(rounded + sign * decimal_value(1, place), place);
  return cell_as_whole(real_cell(rounded + 0.0));
}

// Zeros say nothing of how far the other values reach.
static Reach reach_of_column(Task *task, double *values, int64_t count) {
  int64_t nonzero = 0;
  bool has_negative = false;
  for (int64_t i = 0; i < count; i++) has_negative |= values[i] < 0;
  for (int64_t i = 0; i < count; i++) {
    if (values[i] != 0 || has_negative) values[nonzero++] = values[i];
  }
  Reach reach = {NAN, NAN, NAN, NAN};
  if (nonzero >= FEWEST_TO_LEARN) reach = reach_of_values(task, values, nonzero, BOUND_CHANCE);
  if (nonzero < count) reach.least = reach.low = 0;
  return reach;
}

static void learn_numbers_of_column(ColumnLearner *learning) {
  Learner *learner = learning->learner;
  int64_t count;
  double *values = gather_good_values(learning, &count);
  if (count < FEWEST_TO_LEARN) return;
  double places = places_of_values(values, count);
  if (!isnan(places) && count >= FEWEST_WITHOUT_EXCEPTION) {
    add_statement(learner, statement_on(learning, "decimals", integer_cell((int64_t)places)),
                  "none of %lld values has more", (long long)count);
  }
  if (runs_one_way(values, count)) return;
  Reach reach = reach_of_column(learner->task, values, count);
  double range = reach.high - reach.low;
  if (isfinite(reach.low)) {
    add_statement(learner,
                  statement_on(learning, "low", rounded_bound(reach.low, -1, range, places)),
                  "the least good value is %s", decimal_text_rounded(reach.least, 6).text);
  }
  if (isfinite(reach.high)) {
    add_statement(learner,
                  statement_on(learning, "high", rounded_bound(reach.high, 1, range, places)),
                  "the greatest good value is %s", decimal_text_rounded(reach.greatest, 6).text);
  }
}

// Later tables hold later dates, so these bounds catch only a wrong century or decade.
static void learn_dates(ColumnLearner *learning) {
  const double decade = 120.0 * MEAN_MONTH;
  int64_t count;
  double *values = gather_good_values(learning, &count);
  if (count < FEWEST_TO_LEARN) return;
  Reach reach = reach_of_values(learning->learner->task, values, count, BOUND_CHANCE);
  double margin = max_real(reach.greatest - reach.least, decade);
  for (int is_high = 0; is_high <= 1; is_high++) {
    TimeText seen = time_text(floor(is_high ? reach.greatest : reach.least));
    TimeText bound = time_text(floor(is_high ? reach.greatest + margin : reach.least - margin));
    if (!*bound.text) continue;
    sqlite3_snprintf(sizeof "-12-31", bound.text + strlen("2024"), is_high ? "-12-31" : "-01-01");
    add_statement(learning->learner,
                  statement_on(learning, is_high ? "high" : "low", text_cell(bound.text)),
                  "the %s good date is %.10s", is_high ? "last" : "first", seen.text);
  }
}

static void learn_uniqueness(ColumnLearner *learning) {
  const Column *column = learning->column;
  int64_t filled = learning->rows - column->tally.missing - column->tally.totals;
  if (filled < FEWEST_WITHOUT_EXCEPTION) return;
  Task *task = learning->learner->task;
  int64_t distinct = column->has_levels ? column->levels.count
                                        : count_distinct(task, column->values, learning->rows);
  if (distinct < filled) return;
  sqlite3_str *list = sqlite3_str_new(NULL);
  append_name(list, column->name);
  char *name = task_finish_text(task, list);
  add_statement(learning->learner, (Statement){NULL, "unique", .value = text_or_null(name)},
                "none of %lld values is repeated", (long long)filled);
  sqlite3_free(name);
}

void learn_column(Learner *learner, int number) {
  const Column *column = learner->inspection.columns.columns[number];
  if (column->kind == KIND_EMPTY || learner->inspection.data->rows == 0) return;
  ArenaMark mark = arena_mark(learner->task);
  int64_t rows = learner->inspection.data->rows;
  ColumnLearner learning = {learner, column, number, rows,
                            arena_alloc_zeroed(learner->task, rows, sizeof(bool))};
  if (learning.is_wrong) {
    learn_notation(&learning);
    learn_codes(&learning);
    if (column->kind == KIND_CATEGORY) learn_labels(&learning);
    if (column->kind == KIND_MEASUREMENT) learn_numbers_of_column(&learning);
    if (column->has_times) learn_dates(&learning);
    if (column->tally.missing + column->tally.codes == 0 && rows >= FEWEST_WITHOUT_EXCEPTION) {
      add_statement(learner, statement_on(&learning, "required", integer_cell(1)),
                    "none of %lld rows lacks it", (long long)rows);
    }
    if (column->kind == KIND_ID) learn_uniqueness(&learning);
  }
  arena_release(learner->task, mark);
}
