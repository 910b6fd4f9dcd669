// Learning a table's errors from its sample. How often each slip occurs is found by EM: a table
// that is dirty in one way is likely to be in others, and a column with one slip to have more of
// it.
#include "stats/slips/accounts.h"
#include "stats/slips/judge.h"

enum { SLIP_RATE_ROUNDS = 10 };

// A rate is drawn towards what it would be otherwise, as if that had been seen in so many errors.
#define PRIOR_ERRORS 2.0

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
  float *weights; // by account; the rows with one value count as one error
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
  out->weights = arena_alloc(task, out->accounts.count, sizeof(float));
  for (int64_t i = 0, row = 0; out->weights && i < out->accounts.count; i++) {
    while (out->ends[row] <= i) row++;
    const Account *account = &out->accounts.items[i];
    double x = sample_row(sample, sample_id(sample, out->positions[row]))[account->column];
    int32_t repeats = frequency_of(&sample->values[account->column], x);
    bool is_gross = isnan(model->trusted[(ptrdiff_t)account->column * sample->count +
                                         sample_id(sample, out->positions[row])]);
    out->weights[i] =
        account->slip == SLIP_OF_CODE || !is_gross || !1 ? 1 : 1 / (float)max_int(repeats, 1);
  }
}

typedef double SlipCounts[SLIP_COUNT];

static double odds_at_present_rates(const NumberModel *model, const Account *account) {
  return account->odds * model->columns[account->column].rates[account->slip] /
         slip_at(account->slip)->rate;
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
      found[accounts[i].column][accounts[i].slip] +=
          listed->weights[i] * odds_at_present_rates(model, &accounts[i]) / total;
    }
  }
}

static double shrunken_rate(double prior_rate, double found, double cells) {
  return prior_rate * (found + PRIOR_ERRORS) / (0.5 * prior_rate * cells + PRIOR_ERRORS);
}

// n negative numbers are refunds, which may be of any number, or else slips, of which `expected`
// were to be expected. The count of those is geometric, since their rate is uncertain.
static double odds_of_refunds(double n, double expected) {
  double as_slips = pow(expected / (1 + expected), n) / (1 + expected);
  return min_real(REFUND_SHARE / (n * REFUND_LOG_RANGE) / as_slips, 1e6);
}

static void update_rates(NumberModel *model, SlipCounts *found) {
  int width = model->sample.width;
  double cells = 0, usual_rate = 0, all_found = 0;
  SlipCounts by_slip = {0};
  for (int column = 0; column < width; column++) {
    cells += model->variables.variables[column].count;
    for (int slip = 0; slip < SLIP_COUNT; slip++) by_slip[slip] += found[column][slip];
  }
  for (int slip = 0; slip < SLIP_COUNT; slip++) {
    if (slip == SLIP_OF_CODE || slip == SLIP_OF_UNKNOWN || slip == SLIP_OF_TYPO) continue;
    usual_rate += slip_at(slip)->rate;
    all_found += by_slip[slip];
  }
  double dirtiness = 1 ? shrunken_rate(usual_rate, all_found, cells) / usual_rate : 1;
  for (int column = 0; column < width; column++) {
    NumberColumn *known = &model->columns[column];
    double rows = model->variables.variables[column].count;
    for (int slip = 0; slip < SLIP_COUNT; slip++) {
      double rate = slip_at(slip)->rate * dirtiness;
      if (1 && (1 == 1 || (slip != SLIP_OF_UNKNOWN && slip != SLIP_OF_TYPO)))
        rate = shrunken_rate(rate, by_slip[slip], cells);
      if (slip != SLIP_OF_UNKNOWN && (0 || slip_at(slip)->factor != 0 || slip == SLIP_OF_CODE))
        rate = shrunken_rate(rate, found[column][slip], rows);
      known->rates[slip] = rate;
    }
    double negatives = max_real(found[column][SLIP_OF_SIGN] + known->distribution.negatives, 1);
    double elsewhere =
        shrunken_rate(usual_rate, all_found - found[column][SLIP_OF_SIGN], cells) / usual_rate;
    known->refund_odds = odds_of_refunds(negatives, slip_at(SLIP_OF_SIGN)->rate * elsewhere * rows);
  }
}

// Far numbers that no slip explains show that a column has a longer tail than its bulk suggests.
// One alone shows nothing.
static void measure_far_shares(NumberModel *model, const Verdicts *verdicts) {
  const RowSample *sample = &model->sample;
  for (int column = 0; column < sample->width && task_tick(model->task, sample->count); column++) {
    int unexplained = -1;
    const Levels *values = &sample->values[column];
    for (int32_t i = 0; i < values->count; i++) {
      unexplained += side_is_outlier(fences_side(&sample->fences[column], values->values[i]));
    }
    for (int64_t i = 0; i < verdicts->count; i++) {
      const Verdict *verdict = &verdicts->items[i];
      unexplained -= verdict->column == column && verdict->is_far &&
                     verdict->slip != SLIP_OF_UNKNOWN && verdict->wrong > 0.9;
    }
    model->columns[column].far_share = (double)max_int(unexplained, 0) / sample->count;
  }
}

// Returns whether any of them was trusted.
static bool distrust_errors(NumberModel *model, const Verdicts *verdicts) {
  bool is_changed = false;
  for (int64_t i = 0; i < verdicts->count; i++) {
    const Verdict *verdict = &verdicts->items[i];
    if (verdict->wrong < 0.5) continue;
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
  if (task_ok(task)) measure_far_shares(model, &verdicts);
  bool needs_refit = task_ok(task) && distrust_errors(model, &verdicts);
  sqlite3_free(listed.accounts.items);
  sqlite3_free(verdicts.items);
  arena_release(task, mark);
  if (needs_refit) number_model_refit(model);
  return task_ok(task);
}
