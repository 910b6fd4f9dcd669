// The rules that a profile learns: exact relations, orderings, and ratios that vary little. Each is
// written as text, and kept only if it parses and holds as a later check will read it.
#include "checks/constraints.h"
#include "checks/learner.h"
#include "text/decimal.h"
#include "text/names.h"

// The share of rows that may break a rule, and the chance that a good ratio lies past its bound.
#define BROKEN_SHARE 0.002
#define RATIO_CHANCE 1e-4

// An ordering is no accident of two scales if independent columns would break it in this share of
// rows, and if it has at most this share of as many exceptions.
#define OVERLAP_SHARE 0.03
#define DISORDER_SHARE 0.02

// A ratio is worth stating if its logarithm has at most this share of the column's own sd.
#define RATIO_GAIN 0.5

enum {
  PAIR_ROWS = 500,          // that pairs of columns are compared on
  FEWEST_FOR_EQUATION = 50, // rows, since an equation changes cells
  FEWEST_OVERLAPS = 30      // rows that would break an ordering, if the columns were independent
};

typedef struct {
  Learner *learner;
  ConstrainedRow row;
  int count; // of the checked columns
  const Column **columns;
  double *scratch;  // room for the sample
  bool *is_related; // by checked column: it is in an equation
} RuleLearner;

typedef struct {
  int32_t tested, broken;
} RuleTrial;

static RuleTrial try_rule(RuleLearner *rules, const RowRule *rule) {
  Learner *learner = rules->learner;
  int numbers[LONGEST_RULE / 2];
  assert(rule->columns.count <= COUNT_OF(numbers));
  for (int j = 0; j < rule->columns.count; j++)
    numbers[j] = checked_number(&learner->inspection, rule->columns.columns[j]);
  RuleTrial trial = {0};
  for (int32_t i = 0; i < learner->sample.count && task_tick(learner->task, rule->step_count);
       i++) {
    bool is_complete = true;
    for (int j = 0; j < rule->columns.count; j++) {
      double x = learner->trusted[numbers[j]][i];
      rules->row.cells.values[rule->columns.columns[j]] = x;
      is_complete &= !isnan(x);
    }
    trial.tested += is_complete;
    trial.broken += is_complete && row_breaks_rule(rule, rules->row.cells);
  }
  return trial;
}

// Takes over the text.
static void propose_rule(RuleLearner *rules, char *text, double broken_share) {
  Learner *learner = rules->learner;
  RowRule rule = {0};
  if (task_require(learner->task, text) && strlen(text) <= LONGEST_RULE &&
      row_rule_parse(learner->task, &learner->inspection.data->source, text, &rule)) {
    RuleTrial trial = try_rule(rules, &rule);
    int fewest = rule.accepts == SIDES_ARE_EQUAL ? FEWEST_FOR_EQUATION : FEWEST_TO_LEARN;
    bool is_kept = trial.tested >= fewest && trial.broken <= broken_share * trial.tested;
    if (is_kept) {
      add_statement(learner, (Statement){NULL, "rule", .value = text_cell(text)},
                    "it holds in %d of %d rows", trial.tested - trial.broken, trial.tested);
    }
    for (int j = 0; is_kept && rule.accepts == SIDES_ARE_EQUAL && j < rule.columns.count; j++)
      rules->is_related[checked_number(&learner->inspection, rule.columns.columns[j])] = true;
  }
  row_rule_end(&rule);
  sqlite3_free(text);
}

// "a OPERATION b TAIL", for sqlite3_free().
static char *text_of_pair(const RuleLearner *rules, int a, const char *operation, int b,
                          const char *tail) {
  sqlite3_str *text = sqlite3_str_new(NULL);
  append_rule_name(text, rules->columns[a]->name);
  sqlite3_str_appendf(text, " %s ", operation);
  append_rule_name(text, rules->columns[b]->name);
  sqlite3_str_appendall(text, tail);
  return task_finish_text(rules->learner->task, text);
}

static bool is_measured(const Column *column) {
  return column->kind == KIND_MEASUREMENT && !column->has_levels;
}

// How often a would exceed b in the sample if they were independent; 0 if it does so as they are.
static double crossings_by_chance(const RuleLearner *rules, int a, int b) {
  const double *low = rules->learner->trusted[a], *high = rules->learner->trusted[b];
  int32_t count = rules->learner->sample.count, broken = 0, crossings = 0;
  for (int32_t i = 0; i < count; i++) {
    broken += low[i] > high[i];
    if (broken > DISORDER_SHARE * count) return 0;
  }
  for (int32_t i = 0; i < count; i++) {
    double other = high[(i * 7919 + count / 2) % count];
    crossings += low[i] > other && other != 0; // a 0 often means that the column does not apply
  }
  task_tick(rules->learner->task, 4 * (int64_t)count);
  return crossings >= OVERLAP_SHARE * count && broken <= DISORDER_SHARE * crossings ? crossings : 0;
}

// Each column is put below the one that it would cross most often, which leaves out the orderings
// that follow from others.
static void learn_ordering(RuleLearner *rules, int a) {
  const Column *column = rules->columns[a];
  int best = NO_COLUMN;
  double most = FEWEST_OVERLAPS - 1;
  for (int b = 0; b < rules->count && task_tick(rules->learner->task, 8); b++) {
    const Column *other = rules->columns[b];
    bool are_alike = column->has_times ? other->has_times : is_measured(other);
    if (b == a || !are_alike || !units_equal(&column->notation.unit, &other->notation.unit))
      continue;
    if (rules->is_related[a] && rules->is_related[b]) continue;
    double crossings = crossings_by_chance(rules, a, b);
    if (crossings > most) {
      most = crossings;
      best = b;
    }
  }
  if (best != NO_COLUMN)
    propose_rule(rules, text_of_pair(rules, a, "<=", best, ""), DISORDER_SHARE);
}

// The sd of a - weight * b among logarithms, in the rows that have both; infinite if they are few.
static double spread_of_logs(const float *a, const float *b, double weight, int32_t rows) {
  double sum = 0, squares = 0, count = 0;
  for (int32_t i = 0; i < rows; i++) {
    double difference = a[i] - weight * b[i];
    if (isnan(difference)) continue;
    sum += difference;
    squares += difference * difference;
    count++;
  }
  if (count < FEWEST_TO_LEARN) return INFINITY;
  return sqrt(max_real(squares / count - sum * sum / count / count, 0));
}

// From the arena; NULL for a column that is not all positive.
static float *logs_of_column(const RuleLearner *rules, int number, int32_t rows) {
  if (!is_measured(rules->columns[number])) return NULL;
  const double *values = rules->learner->trusted[number];
  int64_t count = rules->learner->sample.count;
  for (int64_t i = 0; i < count; i++) {
    if (values[i] <= 0) return NULL;
  }
  float *logs = arena_alloc(rules->learner->task, rows, sizeof *logs);
  for (int64_t i = 0; logs && i < rows; i++) logs[i] = (float)log(values[i * count / rows]);
  return logs;
}

static void learn_ratio(RuleLearner *rules, int a, int b) {
  Learner *learner = rules->learner;
  int64_t count = 0;
  for (int32_t i = 0; i < learner->sample.count; i++) {
    double ratio = learner->trusted[a][i] / learner->trusted[b][i];
    if (isfinite(ratio) && ratio > 0) rules->scratch[count++] = ratio;
  }
  if (count < FEWEST_TO_LEARN) return;
  Reach reach = reach_of_values(learner->task, rules->scratch, count, RATIO_CHANCE);
  for (int sign = -1; sign <= 1; sign += 2) {
    // A margin that rounding to two digits cannot undo.
    double bound = sign > 0 ? 1.1 * reach.high : reach.low / 1.1;
    if (!isnormal(bound)) continue;
    char tail[48];
    sqlite3_snprintf(sizeof tail, tail, " %s %s", sign > 0 ? "<" : ">",
                     decimal_text(decimal_round(bound, (int)floor(log10(bound)) - 1)).text);
    propose_rule(rules, text_of_pair(rules, a, "/", b, tail), BROKEN_SHARE);
  }
}

// A column that spans less than a factor of ten has bounds that catch a slip of scale already.
static void learn_ratios(RuleLearner *rules) {
  const double least_spread = 0.2;
  Task *task = rules->learner->task;
  int32_t rows = (int32_t)min_int(rules->learner->sample.count, PAIR_ROWS);
  float **logs = arena_alloc(task, rules->count, sizeof *logs);
  int *partners = arena_alloc(task, rules->count, sizeof *partners);
  for (int a = 0; a < rules->count && task_tick(task, 8 * (int64_t)rows); a++)
    logs[a] = logs_of_column(rules, a, rows);
  for (int a = 0; a < rules->count && task_ok(task); a++) {
    partners[a] = NO_COLUMN;
    double own = logs[a] && !rules->is_related[a] ? spread_of_logs(logs[a], logs[a], 0, rows) : 0;
    double least = RATIO_GAIN * own;
    for (int b = 0; own > least_spread && b < rules->count && task_tick(task, rows); b++) {
      double spread = b != a && logs[b] ? spread_of_logs(logs[a], logs[b], 1, rows) : INFINITY;
      if (spread < least && spread < RATIO_GAIN * spread_of_logs(logs[a], logs[b], 0, rows)) {
        least = spread;
        partners[a] = b;
      }
    }
    int b = partners[a];
    if (b != NO_COLUMN && !(b < a && partners[b] == a)) learn_ratio(rules, a, b);
  }
}

void learn_rules(Learner *learner) {
  Task *task = learner->task;
  ArenaMark mark = arena_mark(task);
  // Pairs grow with the square of the columns, and a profile takes only so many rules.
  int count = (int)min_int(learner->inspection.columns.count, MAX_MODEL_COLUMNS);
  RuleLearner rules = {learner,
                       constrained_row_begin(task, &learner->inspection, false),
                       count,
                       learner->inspection.columns.columns,
                       arena_alloc(task, learner->sample.count, sizeof(double)),
                       arena_alloc_zeroed(task, learner->inspection.columns.count, sizeof(bool))};
  for (int64_t i = 0; i < min_int(learner->relations.count, MAX_MODEL_COLUMNS) && task_ok(task);
       i++)
    propose_rule(&rules, sqlite3_mprintf("%s", cell_set_tuple(&learner->relations, i)->bytes),
                 BROKEN_SHARE);
  for (int a = 0; a < count && task_ok(task); a++) {
    if (is_measured(rules.columns[a]) || rules.columns[a]->has_times) learn_ordering(&rules, a);
  }
  if (task_ok(task)) learn_ratios(&rules);
  arena_release(task, mark);
}
