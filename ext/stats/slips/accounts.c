#include "stats/slips/accounts.h"

#include "stats/rules/nines.h"

#include <stdlib.h>

// Lower odds change nothing.
#define LEAST_ODDS 1e-3

// About so many numbers are in use as codes.
#define CODE_SPELLINGS 8.0

// The share of right cells that no model foresees, which halves at so many spreads from the
// prediction. It is larger in a column of about so few values, in one with far values that nothing
// explains, and in a row that is an exception to a relation.
#define UNFORESEEN_SHARE 0.003
#define UNFORESEEN_SPREADS 4.0
#define FEW_VALUES 5.0
#define TAIL_WEIGHT 30.0
#define EXCEPTION_SHARE 0.01

// A tail ends at about so many times the reach of its column.
#define TAIL_REACHES 2.2

// A column is half like an amount if its logarithm has this standard deviation, given the row.
#define AMOUNT_SPREAD 0.5
#define TRIFLE_SHARE 0.002

// A row is judged if some cell is this many times less likely than the likeliest number. In such a
// row, a cell needs an account from the second.
#define ROW_SURPRISE 120.0
#define CELL_SURPRISE 20.0

// A repair's digits may make it at most this many times likelier than its size alone does.
#define MOST_DIGIT_ODDS 30.0

// The most swaps in a row that are weighed in full.
enum { MOST_SWAPS = 3 };

typedef struct {
  NumberModel *model;
  int32_t position;
  double *row;
  Accounts *out;
} RowAccounts;

static void add_account(RowAccounts *row, Account account) {
  Accounts *out = row->out;
  if (!(account.odds > LEAST_ODDS)) return;
  Account *items =
      task_reserve(row->model->task, out->items, &out->capacity, out->count + 1, sizeof account);
  if (!items) return;
  out->items = items;
  account.odds = min_real(account.odds, 1e200);
  items[out->count++] = account;
}

// The chance that a code is written as x.
static double share_as_code(const NumberModel *model, int column, double x) {
  if (is_odd_code(model, column, x)) return 1;
  // A number that repeats would have been set aside if it were a code.
  if (frequency_of(&model->sample.values[column], x) >= FEWEST_REPEATS) return 0;
  bool is_usual = x == 0 || x == -1 || is_nines(x);
  return is_usual ? 1 / CODE_SPELLINGS : 0;
}

// Whether some account of the cell could have odds worth weighing, relations aside.
static bool needs_account(const NumberModel *model, const Expectation *cell, double x,
                          void *context) {
  double least_surprise = *(const double *)context;
  const NumberColumn *column = &model->columns[cell->of->column];
  if (!isfinite(x) || is_odd_code(model, cell->of->column, x)) return true;
  if (share_as_code(model, cell->of->column, x) * column->rates[SLIP_OF_CODE] >
      probability_of(cell, x) / least_surprise)
    return true;
  double roundness = step_at(cell->of->roundness, x) / width_at(cell->of->roundness, x);
  return surprise_at(cell, x) * max_real(roundness, 1) > least_surprise;
}

int32_t keep_doubtful_rows(NumberModel *model, int32_t *positions, int32_t count) {
  bool marks[TREE_BATCH] = {false};
  screen_rows(model, positions, count, needs_account, &(double){ROW_SURPRISE}, marks);
  int32_t kept = 0;
  for (int32_t i = 0; i < count && task_tick(model->task, 64 * (int64_t)model->relations.count);
       i++) {
    if (!marks[i] && model->relations.count > 0) read_judged_row(model, positions[i], model->row);
    for (int r = 0; !marks[i] && r < model->relations.count; r++) {
      marks[i] = test_relation(&model->relations.items[r], model->row) == RELATION_BROKEN;
    }
    if (marks[i]) positions[kept++] = positions[i];
  }
  return kept;
}

// How much the relations that have the column favour the row as it is.
static double favor_of_relations(const RowAccounts *row, int column, int other) {
  const NumberModel *model = row->model;
  double favor = 1;
  for (int i = 0; i < model->relations.count; i++) {
    const Relation *relation = &model->relations.items[i];
    if (member_of(relation, column) < 0 && member_of(relation, other) < 0) continue;
    if (test_relation(relation, row->row) == RELATION_HOLDS) favor *= model->relation_odds[i];
  }
  return favor;
}

static double favor_with(const RowAccounts *row, int column, double x) {
  double written = row->row[column];
  row->row[column] = x;
  double favor = favor_of_relations(row, column, -1);
  row->row[column] = written;
  return favor;
}

// The probability of a number that the cell is said to have been, for one that it is. Computed
// numbers have digits that no model foresees, as 1.5625 is a tenth of 125/8. So being rounder, or
// being among the column's values, counts only up to a limit.
static double limit_probability(const Expectation *cell, double probability, double was,
                                double is) {
  if (was == 0 || !isfinite(is)) return probability;
  double like_written =
      probability_of(cell, is) / density_at(cell, is) * (is == 0 ? 1 : fabs(was / is));
  double width = max_real(step_at(cell->of->roundness, was), like_written);
  return min_real(probability, MOST_DIGIT_ODDS * density_at(cell, was) * width);
}

static double probability_instead(const Expectation *cell, double was, double is) {
  return limit_probability(cell, probability_of(cell, was), was, is);
}

// `right` is the weight of the cell as written.
static void add_slips(RowAccounts *row, const Expectation *cell, double right) {
  int column = cell->of->column;
  double x = row->row[column];
  Origin origins[MAX_ORIGINS];
  int count = list_origins(x, step_at(cell->of->roundness, x), origins);
  bool may_be_far =
      broken_relation(&row->model->relations, row->row, column) >= 0 ||
      is_far_out(row->model, column, predicted_value(cell->of->model, cell->prediction));
  for (const Origin *origin = origins; origin < origins + count; origin++) {
    if (!may_be_far && is_far_out(row->model, column, origin->numbers.low)) continue;
    IntervalOdds was = {.number = origin->numbers.low};
    if (origin->numbers.low == origin->numbers.high) {
      was.total = was.probability = probability_of(cell, was.number);
    } else {
      was = weigh_interval(cell, origin->numbers);
    }
    if (was.number == x || !isfinite(was.number)) continue;
    double rate = row->model->columns[column].rates[origin->slip] * origin->share;
    double odds = rate * was.total * favor_with(row, column, was.number) / right;
    if (odds > LEAST_ODDS) odds *= limit_probability(cell, was.total, was.number, x) / was.total;
    add_account(row,
                (Account){column, origin->slip, -1, was.number, odds, was.probability / was.total});
  }
}

// An error that keeps nothing of the value. Only a relation can then say what that was.
static void add_replacements(RowAccounts *row, const Expectation *cell, double right) {
  const NumberModel *model = row->model;
  int column = cell->of->column;
  double x = row->row[column];
  IntervalOdds best = {NAN, 0, 0};
  double best_weight = 0;
  for (int i = 0; i < model->relations.count; i++) {
    const Relation *relation = &model->relations.items[i];
    if (member_of(relation, column) < 0) continue;
    IntervalOdds solved = weigh_interval(cell, solve_relation(relation, row->row, column));
    double weight =
        isnan(solved.number) ? 0 : solved.total * favor_with(row, column, solved.number);
    if (solved.number == x || weight <= best_weight) continue;
    best = solved;
    best_weight = weight;
  }
  const NumberColumn *known = &model->columns[column];
  double as_code = known->rates[SLIP_OF_CODE] * share_as_code(model, column, x) / right;
  double as_stray = known->rates[SLIP_OF_UNKNOWN] * stray_probability_of(cell, x) / right;
  add_account(row, (Account){column, SLIP_OF_CODE, -1, NAN, as_code * (1 + best_weight), 1});
  add_account(row, (Account){column, SLIP_OF_UNKNOWN, -1, NAN, as_stray, 1});
  if (best_weight == 0) return;
  add_account(row, (Account){column, SLIP_OF_UNKNOWN, -1, best.number, as_stray * best_weight,
                             best.probability / best.total});
}

// Past the reach of a column, no tail is to be trusted. This falls from 1 as x gets that much
// further from its prediction, in logarithms, than the column's values on that side are from their
// median.
static double within_reach(const Expectation *cell, double x) {
  const Variable *variable = cell->of->variable;
  double z = variable_standardize(variable, SCALE_LOG, x);
  double middle = variable_standardize(variable, SCALE_LOG, variable->typical);
  double end =
      variable_standardize(variable, SCALE_LOG, z > middle ? variable->greatest : variable->least);
  double reach = max_real(fabs(end - middle), 1) * (1 + FEW_VALUES / variable->count);
  double distance = min_real(fabs(z - middle), fabs(z - cell->prediction->bells[SCALE_LOG].center));
  return 1 / (1 + pow(distance / (TAIL_REACHES * reach), 6));
}

static double allowance_for_fewness(const Expectation *cell) {
  return pow(FEW_VALUES / cell->of->variable->count, 2);
}

// On the logarithmic scale, where a spread counts as at least a tenth of the column's.
static double spreads_from_center(const Expectation *cell, double x) {
  Bell bell = cell->prediction->bells[SCALE_LOG];
  double spread = max_real(bell.spread * cell->of->stretches[SCALE_LOG], 0.1);
  return fabs(variable_standardize(cell->of->variable, SCALE_LOG, x) - bell.center) / spread;
}

// The share of right cells that look like errors of unknown cause, because the model is only a
// model.
static double unforeseen_share(const RowAccounts *row, const Expectation *cell, double x) {
  const NumberModel *model = row->model;
  int column = cell->of->column;
  double distance = spreads_from_center(cell, x) / UNFORESEEN_SPREADS;
  double share = (UNFORESEEN_SHARE + allowance_for_fewness(cell)) / (1 + distance * distance) +
                 TAIL_WEIGHT * model->columns[column].tail_share;
  if (broken_relation(&model->relations, row->row, column) >= 0)
    share = max_real(share, EXCEPTION_SHARE);
  return share;
}

// Amounts have refunds, each as likely as its opposite, and trifles of any size down to 0. The less
// the row knows of a column's size, the more it is like an amount.
static double probability_as_amount(const NumberModel *model, const Expectation *cell, double x) {
  const NumberColumn *column = &model->columns[cell->of->column];
  double variance = pow(relative_spread(cell), 2), typical = cell->of->variable->typical;
  double likeness = variance / (variance + AMOUNT_SPREAD * AMOUNT_SPREAD);
  if (x < 0)
    return likeness * column->rates[SLIP_OF_SIGN] * column->refund_odds * probability_of(cell, -x);
  return x < typical ? likeness * (TRIFLE_SHARE + allowance_for_fewness(cell)) *
                           width_at(cell->of->roundness, x) / typical
                     : 0;
}

static double probability_as_written(const RowAccounts *row, const Expectation *cell, double x) {
  double probability = probability_of(cell, x);
  if (!isfinite(x)) return probability;
  probability += unforeseen_share(row, cell, x) * stray_probability_of(cell, x);
  return probability * within_reach(cell, x) + probability_as_amount(row->model, cell, x);
}

// Half of the swaps are between neighbours.
static double rate_of_swap(const NumberModel *model, int a, int b) {
  double rate = (model->columns[a].rates[SLIP_OF_SWAP] + model->columns[b].rates[SLIP_OF_SWAP]) / 2;
  return rate * ((abs(a - b) == 1 ? 0.5 : 0) + 1.0 / (model->table->column_count - 1));
}

static void swap_cells(double *row, int a, int b) {
  double kept = row[a];
  row[a] = row[b];
  row[b] = kept;
}

static double favor_of_swap(const RowAccounts *row, int a, int b) {
  double before = favor_of_relations(row, a, b);
  swap_cells(row->row, a, b);
  double after = favor_of_relations(row, a, b);
  swap_cells(row->row, a, b);
  return after / before;
}

// P(a, b | rest) = P(a | rest) P(b | a, rest), for the values as they are and as swapped.
static double likelihood_of_swap(const RowAccounts *row, int a, int b) {
  NumberModel *model = row->model;
  double *cells = row->row, first = cells[a], second = cells[b];
  Prediction prediction;
  cells[b] = NAN;
  show_row(model, cells);
  Expectation cell = expect_cell(model, row->position, a, &prediction);
  double ratio =
      probability_instead(&cell, second, first) / probability_as_written(row, &cell, first);
  cell = expect_cell(model, row->position, b, &prediction);
  ratio /= probability_as_written(row, &cell, second);
  cells[a] = second;
  show_row(model, cells);
  cell = expect_cell(model, row->position, b, &prediction);
  ratio *= probability_instead(&cell, first, second);
  cells[a] = first;
  cells[b] = second;
  return ratio;
}

// A pair of values that many rows have is a kind of row, such as a shop among homes, and no slip.
static bool is_recurring_pair(const RowAccounts *row, int a, int b) {
  const RowSample *sample = &row->model->sample;
  if (frequency_of(&sample->values[a], row->row[a]) < FEWEST_REPEATS) return false;
  int alike = 0;
  for (int32_t i = 0; i < sample->count && alike < FEWEST_REPEATS; i++) {
    alike += sample_row(sample, i)[a] == row->row[a] && sample_row(sample, i)[b] == row->row[b];
  }
  return alike == FEWEST_REPEATS;
}

// A first guess at each swap's odds takes the two predictions as they are. Only the best few
// guesses are worked out.
static void add_swaps(RowAccounts *row, const Expectation *cells, const bool *is_odd) {
  int width = row->model->table->column_count;
  Account best[MOST_SWAPS] = {{0}};
  for (int a = 0; a < width; a++) {
    for (int b = 0; is_odd[a] && b < width && task_tick(row->model->task, 64); b++) {
      double first = row->row[a], second = row->row[b];
      if (!cells[b].of || (is_odd[b] && b <= a) || first == second || !isfinite(first + second))
        continue;
      double guess = probability_of(&cells[a], second) / probability_of(&cells[a], first) *
                     probability_of(&cells[b], first) / probability_of(&cells[b], second) *
                     rate_of_swap(row->model, a, b) * favor_of_swap(row, a, b);
      Account swap = {a, SLIP_OF_SWAP, b, second, guess, 1};
      for (int i = 0; i < MOST_SWAPS; i++) {
        if (swap.odds <= best[i].odds) continue;
        Account lesser = best[i];
        best[i] = swap;
        swap = lesser;
      }
    }
  }
  for (Account *swap = best; swap < best + MOST_SWAPS && swap->odds > LEAST_ODDS / 10; swap++) {
    int a = swap->column, b = swap->other;
    if (is_recurring_pair(row, a, b)) continue;
    swap->odds = rate_of_swap(row->model, a, b) * favor_of_swap(row, a, b) *
                 sqrt(likelihood_of_swap(row, a, b)) * sqrt(likelihood_of_swap(row, b, a));
    add_account(row, *swap);
  }
}

void list_accounts(NumberModel *model, int32_t position, double *row, const bool *settled,
                   Accounts *out) {
  Task *task = model->task;
  int width = model->table->column_count;
  RowAccounts accounts = {model, position, row, out};
  ArenaMark mark = arena_mark(task);
  Expectation *cells = arena_alloc_zeroed(task, width, sizeof *cells);
  bool *is_odd = arena_alloc_zeroed(task, width, sizeof *is_odd);
  for (int i = 0; is_odd && i < model->relations.count; i++) {
    const Relation *relation = &model->relations.items[i];
    if (test_relation(relation, row) != RELATION_BROKEN) continue;
    for (int member = 0; member < relation->count; member++)
      is_odd[relation->members[member].column] = true;
  }
  show_row(model, row);
  for (int column = 0; is_odd && column < width && task_tick(task, 256); column++) {
    double x = row[column];
    if (settled[column] || !is_modelled(model, column) || isnan(x)) {
      is_odd[column] = false;
      continue;
    }
    Expectation *cell = &cells[column];
    *cell = expect_cell(model, position, column, &model->predictions[column]);
    is_odd[column] |= needs_account(model, cell, x, &(double){CELL_SURPRISE});
    if (!is_odd[column]) continue;
    double right =
        probability_as_written(&accounts, cell, x) * favor_of_relations(&accounts, column, -1);
    add_slips(&accounts, cell, right);
    add_replacements(&accounts, cell, right);
  }
  if (is_odd && task_ok(task)) add_swaps(&accounts, cells, is_odd);
  arena_release(task, mark);
}
