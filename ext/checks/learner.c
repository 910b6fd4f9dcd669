#include "checks/learner.h"

#include "base/hash.h"
#include "checks/constraints.h"
#include "checks/numbers.h"
#include "text/decimal.h"

#include <stdarg.h>

enum { JUDGED_ROWS = 4000 };

// A tail is judged by this share of the values, within these counts.
#define TAIL_SHARE 0.1
enum { FEWEST_IN_TAIL = 8, MOST_IN_TAIL = 200 };

static Cell keep_statement_text(Learner *learner, Cell cell) {
  if (!cell_has_bytes(cell)) return cell;
  int32_t entry = cell_set_add(learner->task, &learner->out->texts, &cell);
  return entry == NO_ENTRY ? NULL_CELL : *cell_set_tuple(&learner->out->texts, entry);
}

void add_statement(Learner *learner, Statement statement, const char *reason, ...) {
  va_list arguments;
  va_start(arguments, reason);
  char *sentence = task_require(learner->task, sqlite3_vmprintf(reason, arguments));
  va_end(arguments);
  statement.value = keep_statement_text(learner, statement.value);
  statement.reason = keep_statement_text(learner, text_or_null(sentence));
  sqlite3_free(sentence);
  Statements *out = learner->out;
  Statement *items =
      task_reserve(learner->task, out->items, &out->capacity, out->count + 1, sizeof statement);
  if (!items) return;
  out->items = items;
  items[out->count++] = statement;
}

void statements_end(Statements *statements) {
  sqlite3_free(statements->items);
  cell_set_end(&statements->texts);
}

// The k outermost of n values exceed the next by e on average. If such excesses are exponential, a
// new value exceeds it by more than e * k * ((k / (n * chance))^(1/k) - 1) with that chance, where
// the power allows for e being an estimate. On a scale of logarithms, the tail is Pareto's.
static double reach_of_tail(Sample *sample, double sign, double chance, bool in_logs) {
  int64_t n = sample->count;
  int64_t k = max_int(FEWEST_IN_TAIL, min_int((int64_t)(TAIL_SHARE * (double)n), MOST_IN_TAIL));
  double outermost = sample_at(sample, sign > 0 ? n - 1 : 0);
  double start = sample_at(sample, sign > 0 ? n - 1 - k : k), excess = 0;
  for (int64_t i = 0; i < k; i++) {
    double x = sample_at(sample, sign > 0 ? n - 1 - i : i);
    excess += in_logs ? log(x / start) : x - start;
  }
  double beyond = excess * (pow((double)k / ((double)n * chance), 1.0 / (double)k) - 1);
  double reach = in_logs ? start * exp(beyond) : start + beyond;
  return sign * max_real(sign * reach, sign * outermost);
}

Reach reach_of_values(Task *task, double *values, int64_t count, double chance) {
  assert(count >= FEWEST_TO_LEARN);
  Sample sample;
  sample_of_array(&sample, task, values, count);
  Reach reach = {sample_at(&sample, 0), sample_at(&sample, count - 1), NAN, NAN};
  bool is_positive = reach.least > 0;
  reach.low = reach_of_tail(&sample, -1, chance, is_positive);
  reach.high = reach_of_tail(&sample, 1, chance, false);
  // Most upper tails of positive values lie between the two kinds.
  if (is_positive) reach.high = sqrt(reach.high) * sqrt(reach_of_tail(&sample, 1, chance, true));
  return reach;
}

// One row from each of as many equal stretches, in the arena.
static GroupRows choose_judged_rows(Task *task, int64_t rows) {
  int32_t count = (int32_t)min_int(rows, JUDGED_ROWS);
  int32_t *chosen = arena_alloc(task, count, sizeof *chosen);
  for (int64_t i = 0; chosen && i < count; i++) {
    int64_t begin = i * rows / count, end = (i + 1) * rows / count;
    chosen[i] = (int32_t)(begin + (int64_t)(hash_mix((uint64_t)i) % (uint64_t)(end - begin)));
  }
  return (GroupRows){chosen, .count = count};
}

static void gather_trusted(Learner *learner) {
  const ColumnSet *columns = &learner->inspection.columns;
  GroupRows sample = learner->sample;
  learner->trusted = arena_alloc_zeroed(learner->task, columns->count, sizeof(double *));
  for (int number = 0; number < columns->count && task_tick(learner->task, sample.count);
       number++) {
    if (columns->columns[number]->has_levels) continue;
    double *values = learner->trusted[number] =
        arena_alloc(learner->task, sample.count, sizeof(double));
    for (int32_t i = 0; values && i < sample.count; i++)
      values[i] = value_in_rules(columns->columns[number], group_row(sample, i));
  }
  const Findings *findings = &learner->inspection.findings;
  int32_t position = 0;
  for (int64_t i = 0; i < findings->count && task_tick(learner->task, 2); i++) {
    const Finding *finding = &findings->items[i];
    while (position < sample.count && group_row(sample, position) < finding->row) position++;
    if (position == sample.count || group_row(sample, position) != finding->row) continue;
    if (finding->column == EVERY_COLUMN || !is_taken_for_error(finding)) continue;
    if (learner->trusted[finding->column]) learner->trusted[finding->column][position] = NAN;
  }
}

void learn_profile(Task *task, const Arguments *arguments, const Dataset *data, Statements *out) {
  ArenaMark mark = arena_mark(task);
  out->texts.width = 1;
  Learner learner = {task, .sample = choose_judged_rows(task, data->rows), .out = out,
                     .relations.width = 1};
  Inspection *inspection = &learner.inspection;
  inspection_begin(task, arguments, data, inspection);
  inspection->relations = &learner.relations;
  if (task_ok(task)) check_reading(task, inspection);
  if (task_ok(task)) check_labels(task, inspection);
  GroupRows all = {.count = (int32_t)data->rows};
  check_numbers_in(task, inspection, all, learner.sample.rows, learner.sample.count);
  merge_findings(task, &inspection->findings);
  gather_trusted(&learner);
  for (int number = 0; number < inspection->columns.count && task_ok(task); number++)
    learn_column(&learner, number);
  if (task_ok(task)) learn_rules(&learner);
  cell_set_end(&learner.relations);
  inspection_end(inspection);
  arena_release(task, mark);
}
