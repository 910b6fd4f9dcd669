// Numbers that stand for missing values. Nines are codes if `auto` takes them for sentinels in
// their group. Any numbers spelt as codes are, such as -77 or 98, are codes if they repeat and
// stand apart from the rest of the column.
#include "dataset/column_reader.h"
#include "dataset/steps.h"
#include "stats/rules/auto.h"
#include "stats/rules/nines.h"

enum {
  FEWEST_ORDINARY = 10, // values, to show what the codes stand apart from
  FEWEST_CODED = 3,     // rows
  CODED_PER_STRAY = 10, // rows with a code, for each other value that lies out there too
  FEWEST_ON_SCHEDULE = 4
};

// Runs keep a schedule if this share of the times between them are within this share of the usual.
#define SCHEDULED_SHARE 0.75
#define SCHEDULE_SLACK 0.1

typedef struct {
  Task *task;
  const Dataset *data;
  Column *column;
  Scratch scratch;
  CodeFilter filter;
} CodeSearch;

static inline bool looks_like_code(const CodeSearch *search, double x) {
  return code_filter_passes(&search->filter, x) && is_spelt_as_code(x);
}

// What one pass over a column shows. Most columns need no other.
typedef struct {
  bool has_nines;
  // Below and above zero, the largest sizes among the other numbers that are spelt as codes.
  double largest[2][FEWEST_CODED];
} SpeltNumbers;

static void note_spelling(SpeltNumbers *found, double x) {
  if (is_nines(x)) {
    found->has_nines = true;
    return;
  }
  double size = fabs(x), *largest = found->largest[x > 0];
  for (int i = 0; i < FEWEST_CODED; i++) {
    double smaller = min_real(size, largest[i]);
    largest[i] = max_real(size, largest[i]);
    size = smaller;
  }
}

static SpeltNumbers survey_spelling(const CodeSearch *search, GroupRows rows) {
  const double *values = search->column->values;
  SpeltNumbers found = {0};
  for (int32_t i = 0; i < rows.count; i++) {
    double x = values[group_row(rows, i)];
    if (looks_like_code(search, x)) note_spelling(&found, x);
  }
  task_tick(search->task, rows.count);
  return found;
}

// A nightly job may well take 999 of something.
static bool keeps_a_schedule(const CodeSearch *search, GroupRows rows, double nines) {
  const double *times = search->data->times;
  if (!times || nines < 0) return false;
  ArenaMark mark = arena_mark(search->task);
  double *gaps = arena_alloc(search->task, rows.count, sizeof *gaps);
  int64_t count = 0;
  double last_start = NAN, previous = NAN;
  for (int32_t i = 0; gaps && i < rows.count; i++) {
    int32_t row = group_row(rows, i);
    double x = number_as_written(search->column, row);
    if (x == nines && previous != nines) {
      if (isfinite(times[row] - last_start)) gaps[count++] = times[row] - last_start;
      last_start = times[row];
    }
    previous = x;
  }
  int64_t irregular = count;
  if (count + 1 >= FEWEST_ON_SCHEDULE) {
    Sample sample;
    sample_of_array(&sample, search->task, gaps, count);
    double usual = sample_quantile(&sample, 0.5);
    irregular = sample_outside(&sample, (1 - SCHEDULE_SLACK) * usual, (1 + SCHEDULE_SLACK) * usual);
  }
  arena_release(search->task, mark);
  return (double)(count - irregular) > SCHEDULED_SHARE * (double)count;
}

static bool profile_accepts(const ColumnProfile *stated, double x) {
  if (find_stated_value(&stated->allowed, real_cell(x), x) != NO_ENTRY) return true;
  return x < 0 ? x >= stated->low : x <= stated->high;
}

static void set_value_aside(CodeSearch *search, GroupRows rows, double code) {
  if (profile_accepts(search->column->stated, code)) return;
  for (int32_t i = 0; i < rows.count; i++) {
    int32_t row = group_row(rows, i);
    if (search->column->values[row] == code)
      column_set_aside(search->task, search->column, row, STATE_CODE);
  }
  task_tick(search->task, rows.count);
}

static void set_sentinels_aside(CodeSearch *search, GroupRows rows) {
  Sample sample;
  sample_of_group(&sample, search->task, search->column->values, rows, &search->scratch);
  if (sample.count == 0) return;
  Fit fit = {.fences = auto_fences(&sample, auto_rule()->default_k)};
  fit.outliers = (double)sample_outside(&sample, fit.fences.low, fit.fences.high);
  for (int sign = -1; sign <= 1 && fit.outliers > 0; sign += 2) {
    double x = sign > 0 ? fit.fences.high : fit.fences.low;
    while (!isnan(x = next_sentinel(&fit, &sample, sign, x))) {
      if (!keeps_a_schedule(search, rows, x)) set_value_aside(search, rows, x);
    }
  }
}

// Whether nearly all the numbers beyond `limit`, on its side of zero, are spelt as codes.
static bool has_only_codes_beyond(const CodeSearch *search, double limit) {
  const double *values = search->column->values;
  int64_t rows = search->data->rows, coded = 0, strays = 0;
  double sign = limit > 0 ? 1 : -1;
  for (int64_t row = 0; row < rows && CODED_PER_STRAY * strays <= coded + rows - row; row++) {
    if (!(sign * values[row] > sign * limit) || isinf(values[row])) continue;
    bool is_spelt = looks_like_code(search, values[row]);
    coded += is_spelt;
    strays += !is_spelt;
  }
  return task_tick(search->task, rows) && coded >= CODED_PER_STRAY * strays;
}

// The fences of the numbers that are not spelt as codes; none if they are too few, or all alike.
static Fences fences_of_ordinary(CodeSearch *search) {
  int64_t rows = search->data->rows, count = 0;
  double *ordinary = scratch_room(search->task, &search->scratch, rows);
  for (int64_t row = 0; ordinary && row < rows && task_tick(search->task, 2); row++) {
    double x = search->column->values[row];
    if (isfinite(x) && !looks_like_code(search, x)) ordinary[count++] = x;
  }
  if (count < FEWEST_ORDINARY) return NO_FENCES;
  Sample sample;
  sample_of_array(&sample, search->task, ordinary, count);
  if (sample_at(&sample, 0) == sample_at(&sample, count - 1)) return NO_FENCES;
  return auto_fences(&sample, auto_rule()->default_k);
}

// Nines are left to the rule for sentinels, which knows of tiers and schedules.
static void set_repeats_aside(CodeSearch *search, double limit) {
  GroupRows all = {.count = (int32_t)search->data->rows};
  double sign = limit > 0 ? 1 : -1;
  double *spelt = scratch_room(search->task, &search->scratch, all.count);
  int64_t count = 0;
  for (int32_t row = 0; spelt && row < all.count && task_tick(search->task, 2); row++) {
    double x = search->column->values[row];
    if (sign * x > sign * limit && looks_like_code(search, x) && !is_nines(x)) spelt[count++] = x;
  }
  sort_doubles(search->task, spelt, count);
  for (int64_t i = 1; i < count && task_ok(search->task); i++) {
    bool is_second = spelt[i] == spelt[i - 1] && (i == 1 || spelt[i] != spelt[i - 2]);
    if (is_second) set_value_aside(search, all, spelt[i]);
  }
}

// FEWEST_CODED numbers that are spelt as codes have this sign, and at least this size. They stand
// apart if little else is half as large, and they are outside the fences of all else.
static void set_spelt_codes_aside(CodeSearch *search, double sign, double size) {
  if (size == 0 || !has_only_codes_beyond(search, sign * size / 2)) return;
  Fences fences = fences_of_ordinary(search);
  if (!side_is_outlier(fences_side(&fences, sign * size))) return;
  double fence = max_real(sign > 0 ? fences.high : -fences.low, DBL_MIN);
  if (has_only_codes_beyond(search, sign * fence)) set_repeats_aside(search, sign * fence);
}

// A batch of one row has nothing else to judge its nines by than the profile's bounds.
static void set_nines_past_bounds_aside(CodeSearch *search) {
  Column *column = search->column;
  const ColumnProfile *stated = column->stated;
  for (int64_t row = 0; row < search->data->rows && task_tick(search->task, 1); row++) {
    double x = column->values[row];
    bool is_far =
        x < 0 ? x < stated->low && x < 2 * stated->low : x > 2 * stated->high && x >= 1000;
    if (is_far && is_nines(x) && !profile_accepts(stated, x))
      column_set_aside(search->task, column, row, STATE_CODE);
  }
}

void set_codes_aside(Task *task, const Dataset *data, Column *column) {
  CodeSearch search = {task, data, column, .scratch = {0}};
  code_filter_begin(&search.filter);
  GroupRows all = {.count = (int32_t)data->rows};
  SpeltNumbers found = survey_spelling(&search, all);
  set_spelt_codes_aside(&search, -1, found.largest[0][FEWEST_CODED - 1]);
  set_spelt_codes_aside(&search, 1, found.largest[1][FEWEST_CODED - 1]);
  for (int32_t group = 0; found.has_nines && group < data->group_count && task_ok(task); group++) {
    GroupRows rows = dataset_group(data, group);
    if (data->group_count == 1 || survey_spelling(&search, rows).has_nines)
      set_sentinels_aside(&search, rows);
  }
  if (found.has_nines && is_constrained(column->stated)) set_nines_past_bounds_aside(&search);
  sqlite3_free(search.scratch.values);
}
