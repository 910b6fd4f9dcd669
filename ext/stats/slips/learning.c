// Learning a table's errors from its sample. How often each slip occurs is found by EM: a table
// that is dirty in one way is likely to be in others, and a column with one slip to have more of
// it.
#include "stats/slips/accounts.h"
#include "stats/slips/judge.h"

enum { SLIP_RATE_ROUNDS = 10 };

// A rate is drawn towards what it would be otherwise, as if that had been seen in so many errors.
#define PRIOR_ERRORS 2.0

// One column speaks for the whole table by at most so many of a slip.
#define MOST_COUNTED 3.0

// The share of slips that leave a number odd enough to be counted.
#define NOTICED_SHARE 0.4

// The share of the columns of amounts that have true negative numbers, and the natural logarithm of
// the ratio of the greatest to the least count of those that is plausible.
#define REFUND_SHARE 0.1
#define REFUND_LOG_RANGE 8.0

// The accounts of the sample's doubtful rows, at the usual rates.
typedef struct {
  int32_t *positions;
  int64_t *ends; // of each row's accounts
  int32_t count;
  Accounts accounts;
} SampleAccounts;

static void list_sample_accounts(NumberModel *model, SampleAccounts *out) {
  Task *task = model->task;
  const RowSample *sample = &model->sample;
  out->positions = arena_alloc(task, sample->count, sizeof(int32_t));
  out->ends = arena_alloc(task, sample->count, sizeof(int64_t));
  bool *none_settled = arena_alloc_zeroed(task, sample->width, sizeof(bool));
  for (int32_t first = 0; first < sample->count && task_ok(task); first += TREE_BATCH) {
    int32_t size = (int32_t)min_int(sample->count - first, TREE_BATCH);
    memcpy(out->positions + out->count, sample->positions + first, sizeof(int32_t) * (size_t)size);
    out->count += keep_doubtful_rows(model, out->positions + out->count, size);
  }
  for (int32_t i = 0; i < out->count && task_ok(task); i++) {
    read_judged_row(model, out->positions[i], model->row);
    list_accounts(model, out->positions[i], model->row, none_settled, &out->accounts);
    out->ends[i] = out->accounts.count;
  }
}

typedef double SlipCounts[SLIP_COUNT];

static double odds_at_present_rates(const NumberModel *model, const Account *account) {
  double rate = model->columns[account->column].rates[account->slip];
  return account->odds * rate / slip_at(account->slip)->rate;
}

// The rows that share one far value count as one slip, or a tariff would vouch for its own repair.
static double weight_as_evidence(const NumberModel *model, int32_t position,
                                 const Account *account) {
  double x = table_value(model->table, account->column, position);
  if (account->slip == SLIP_OF_CODE || !is_far_out(model, account->column, x)) return 1;
  return 1 / max_real(frequency_of(&model->sample.values[account->column], x), 1);
}

static void count_expected_slips(const NumberModel *model, const SampleAccounts *listed,
                                 SlipCounts *found) {
  memset(found, 0, (size_t)model->sample.width * sizeof *found);
  const Account *accounts = listed->accounts.items;
  for (int32_t row = 0; row < listed->count; row++) {
    int64_t begin = row > 0 ? listed->ends[row - 1] : 0;
    double total = 1;
    for (int64_t i = begin; i < listed->ends[row]; i++)
      total += odds_at_present_rates(model, &accounts[i]);
    for (int64_t i = begin; i < listed->ends[row]; i++) {
      double chance = odds_at_present_rates(model, &accounts[i]) / total;
      found[accounts[i].column][accounts[i].slip] +=
          chance * weight_as_evidence(model, listed->positions[row], &accounts[i]);
    }
  }
}

// How many times its prior rate a slip has, if so many were found in so many cells.
static double rate_factor(double prior_rate, double found, double cells) {
  return (found + PRIOR_ERRORS) / (NOTICED_SHARE * prior_rate * cells + PRIOR_ERRORS);
}

// n negative numbers are refunds, which may be of any number, or else slips, of which `expected`
// were to be expected. The count of those is geometric, since their rate is uncertain.
static double odds_of_refunds(double n, double expected) {
  double as_slips = pow(expected / (1 + expected), n) / (1 + expected);
  return min_real(REFUND_SHARE / (n * REFUND_LOG_RANGE) / as_slips, 1e6);
}

// Codes come of habit and not of carelessness, and the other two are as often a true long tail.
static bool shows_carelessness(int slip) {
  return slip != SLIP_OF_CODE && slip != SLIP_OF_UNKNOWN && slip != SLIP_OF_TYPO;
}

// A change of digits or of places can explain any tail, so a column does not learn its own rate.
static bool recurs_in_column(int slip) {
  return slip_at(slip)->factor != 0 || slip == SLIP_OF_CODE;
}

static void update_rates(NumberModel *model, SlipCounts *found) {
  double cells = 0, careless_rate = 0, careless = 0;
  SlipCounts in_table = {0};
  for (int column = 0; column < model->sample.width; column++) {
    cells += model->variables.variables[column].count;
    for (int slip = 0; slip < SLIP_COUNT; slip++)
      in_table[slip] += min_real(found[column][slip], MOST_COUNTED);
  }
  for (int slip = 0; slip < SLIP_COUNT; slip++) {
    careless_rate += shows_carelessness(slip) ? slip_at(slip)->rate : 0;
    careless += shows_carelessness(slip) ? in_table[slip] : 0;
  }
  for (int column = 0; column < model->sample.width; column++) {
    NumberColumn *known = &model->columns[column];
    double rows = model->variables.variables[column].count;
    for (int slip = 0; slip < SLIP_COUNT; slip++) {
      double rate = slip_at(slip)->rate * rate_factor(careless_rate, careless, cells);
      rate *= rate_factor(rate, in_table[slip], cells);
      if (recurs_in_column(slip)) rate *= rate_factor(rate, found[column][slip], rows);
      known->rates[slip] = rate;
      known->found[slip] = found[column][slip];
    }
    double signs = found[column][SLIP_OF_SIGN];
    double sign_rate = slip_at(SLIP_OF_SIGN)->rate *
                       rate_factor(careless_rate, careless - min_real(signs, MOST_COUNTED), cells);
    known->refund_odds =
        odds_of_refunds(max_real(signs + known->distribution.negatives, 1), sign_rate * rows);
  }
}

// One far number that no slip explains shows nothing.
static void describe_far_cells(NumberModel *model, int column, const Verdicts *verdicts) {
  NumberColumn *known = &model->columns[column];
  const Levels *values = &model->sample.values[column];
  int32_t unexplained = -1;
  for (int32_t i = 0; i < values->count; i++) {
    const Level *level = &values->met[i];
    if (!is_far_out(model, column, level->value) || is_odd_code(model, column, level->value))
      continue;
    unexplained++;
    known->far_rows += level->frequency;
  }
  for (int64_t i = 0; i < verdicts->count; i++) {
    const Verdict *verdict = &verdicts->items[i];
    if (verdict->column != column || !verdict->is_far || verdict->wrong < SURE_FROM) continue;
    known->far_rows_by_slip[verdict->slip]++;
    unexplained -= verdict->slip != SLIP_OF_UNKNOWN;
  }
  known->tail_share = (double)max_int(unexplained, 0) / model->sample.count;
}

// Returns whether any of them was trusted.
static bool distrust_errors(NumberModel *model, const Verdicts *verdicts) {
  bool is_changed = false;
  for (int64_t i = 0; i < verdicts->count; i++) {
    const Verdict *verdict = &verdicts->items[i];
    double *cell =
        trusted_cell(model, verdict->column, sample_id(&model->sample, verdict->position));
    is_changed |= !isnan(*cell);
    *cell = NAN;
  }
  return is_changed;
}

bool learn_numbers(NumberModel *model, Task *task, const DataTable *table) {
  number_model_begin(model, task, table);
  ArenaMark mark = arena_mark(task);
  SampleAccounts listed = {0};
  Verdicts verdicts = {0};
  SlipCounts *found = arena_alloc(task, table->column_count, sizeof *found);
  if (task_ok(task)) list_sample_accounts(model, &listed);
  for (int round = 0; round < SLIP_RATE_ROUNDS && task_tick(task, 8 * listed.accounts.count);
       round++) {
    count_expected_slips(model, &listed, found);
    update_rates(model, found);
  }
  if (task_ok(task)) judge_rows(model, listed.positions, listed.count, &verdicts);
  for (int column = 0; column < table->column_count && task_tick(task, model->sample.count);
       column++) {
    if (is_modelled(model, column)) describe_far_cells(model, column, &verdicts);
  }
  bool needs_refit = task_ok(task) && distrust_errors(model, &verdicts);
  sqlite3_free(listed.accounts.items);
  sqlite3_free(verdicts.items);
  arena_release(task, mark);
  if (needs_refit) number_model_refit(model);
  return task_ok(task);
}
