#include "stats/slips/judge.h"

#include "stats/rules/nines.h"
#include "stats/slips/accounts.h"

#include <stdlib.h>

// A cell is listed from this chance that it is wrong, or from the second if it is outside the
// fences.
#define LISTED_FROM 0.6
#define FAR_LISTED_FROM 0.1

// A value is written back from this chance that it is the true one, and a cell that no slip
// explains is blanked from this chance that it is wrong.
#define SURE_FROM 0.87
#define BLANKED_FROM 0.995

// A repair is not sure just for want of a better: it may be at most this surprising itself.
#define MOST_REPAIR_SURPRISE 50.0

// A row with more errors than this is more likely a strange row.
enum { MOST_SURE_ERRORS = 2, MOST_ROW_ERRORS = 12 };

// What the accounts of a row say of one cell.
typedef struct {
  Account account;  // the likeliest for its likeliest value
  double wrong;     // the chance that the cell is wrong,
  double certainty; // that it was that value,
  double row_wrong; // and that any cell is
} Blame;

typedef struct {
  NumberModel *model;
  int32_t position;
  double *written, *mended;
  bool *settled;
  Accounts accounts;
} RowJudge;

// An account of a swap, as one of either cell.
static Account account_for(const RowJudge *judge, Account account, int column) {
  if (account.other != column) return account;
  account.other = account.column;
  account.column = column;
  account.value = judge->mended[account.other];
  return account;
}

static bool same_repair(Account a, Account b) {
  if (a.column != b.column || a.other != b.other) return false;
  return isnan(a.value) ? isnan(b.value) && a.slip == b.slip : a.value == b.value;
}

static Blame blame_of_cell(const RowJudge *judge, int column) {
  const Accounts *accounts = &judge->accounts;
  Blame blame = {.account = {.column = column}};
  double total = 1, best_odds = 0;
  for (int64_t i = 0; i < accounts->count; i++) {
    Account account = account_for(judge, accounts->items[i], column);
    total += account.odds;
    if (account.column != column) continue;
    blame.wrong += account.odds;
    double odds = 0, exact_odds = 0;
    for (int64_t j = 0; j < accounts->count; j++) {
      Account other = account_for(judge, accounts->items[j], column);
      if (!same_repair(account, other)) continue;
      odds += other.odds;
      exact_odds += other.odds * other.value_share;
    }
    if (odds < best_odds || (odds == best_odds && account.odds <= blame.account.odds)) continue;
    best_odds = odds;
    blame.account = account;
    blame.certainty = exact_odds;
  }
  blame.wrong /= total;
  blame.certainty /= total;
  blame.row_wrong = 1 - 1 / total;
  // No value is named unless it is likelier than all the cell's other accounts together.
  if (blame.account.slip != SLIP_OF_CODE && best_odds / total < blame.wrong / 2) {
    blame.account = (Account){column, SLIP_OF_UNKNOWN, -1, NAN, 0, 0};
  }
  return blame;
}

static void relist_accounts(RowJudge *judge) {
  judge->accounts.count = 0;
  list_accounts(judge->model, judge->position, judge->mended, judge->settled, &judge->accounts);
}

static Blame worst_cell(const RowJudge *judge) {
  Blame worst = {0};
  for (int64_t i = 0; i < judge->accounts.count; i++) {
    int column = judge->accounts.items[i].column;
    if (i > 0 && column == judge->accounts.items[i - 1].column) continue;
    Blame blame = blame_of_cell(judge, column);
    if (blame.wrong > worst.wrong) worst = blame;
  }
  return worst;
}

static void mend_row(RowJudge *judge, const Blame *blame) {
  Account account = blame->account;
  judge->settled[account.column] = true;
  judge->mended[account.column] = account.value;
  if (account.other < 0) return;
  judge->settled[account.other] = true;
  judge->mended[account.other] = judge->written[account.column];
}

static void unmend_cell(RowJudge *judge, int column) {
  if (column < 0) return;
  judge->settled[column] = false;
  judge->mended[column] = judge->written[column];
}

// Returns how many errors it finds. Several compete for the blame at first, so each is then judged
// again with the others mended.
static int find_row_errors(RowJudge *judge, Blame *errors) {
  int count = 0;
  // Codes tend to come together, and would vouch for one another.
  for (int column = 0; column < judge->model->table->column_count && count < MOST_ROW_ERRORS;
       column++) {
    if (!is_odd_code(judge->model, column, judge->written[column]) ||
        !is_modelled(judge->model, column))
      continue;
    errors[count] = (Blame){.account = {column, SLIP_OF_CODE, -1, .value = NAN}};
    mend_row(judge, &errors[count++]);
  }
  int codes = count;
  while (count < MOST_ROW_ERRORS && task_ok(judge->model->task)) {
    relist_accounts(judge);
    Blame worst = worst_cell(judge);
    if (worst.wrong == 0 || (worst.row_wrong < FAR_LISTED_FROM && count > codes)) break;
    errors[count++] = worst;
    mend_row(judge, &worst);
    if (worst.row_wrong < LISTED_FROM) break;
  }
  for (int i = 0; i < max_int(count - 1, codes) && task_ok(judge->model->task); i++) {
    unmend_cell(judge, errors[i].account.column);
    unmend_cell(judge, errors[i].account.other);
    relist_accounts(judge);
    errors[i] = blame_of_cell(judge, errors[i].account.column);
    if (errors[i].wrong > 0) mend_row(judge, &errors[i]);
  }
  return count;
}

// Two cells with the same slip confirm each other, as in a refund or a giant.
static bool row_is_strange(const RowJudge *judge, const Blame *errors, int count,
                           const Blame *error) {
  const NumberModel *model = judge->model;
  for (int column = 0; column < model->table->column_count; column++) {
    bool is_far =
        side_is_outlier(fences_side(&model->sample.fences[column], judge->written[column]));
    if (is_far && !judge->settled[column] && is_modelled(model, column)) return true;
  }
  for (int i = 0; i < model->relations.count; i++) {
    const Relation *relation = &model->relations.items[i];
    if (member_of(relation, error->account.column) < 0) continue;
    if (test_relation(relation, judge->written) == RELATION_HOLDS &&
        test_relation(relation, judge->mended) != RELATION_HOLDS)
      return true;
  }
  int likely = 0, alike = 0;
  for (int i = 0; i < count; i++) {
    if (errors[i].wrong < LISTED_FROM || errors[i].account.slip == SLIP_OF_CODE) continue;
    likely++;
    alike += errors[i].account.slip == error->account.slip;
  }
  return error->account.slip != SLIP_OF_CODE && (likely > MOST_SURE_ERRORS || alike > 1);
}

static bool is_sure(const RowJudge *judge, const Blame *error, const Verdict *verdict) {
  const Levels *values = &judge->model->sample.values[verdict->column];
  double x = judge->written[verdict->column];
  int32_t repeats = frequency_of(values, x);
  if (verdict->slip == SLIP_OF_CODE) {
    // A zero may be meant, and nines that repeat were not taken for codes when they were read.
    bool is_code =
        x == 0 ? verdict->relation >= 0
               : x != -1 && repeats < FEWEST_REPEATS && (verdict->is_far || verdict->relation >= 0);
    return is_code && error->certainty >= SURE_FROM;
  }
  if (isnan(verdict->value)) {
    return verdict->is_far && error->wrong >= BLANKED_FROM && repeats < FEWEST_REPEATS;
  }
  // Nearly any number is a digit away from a likelier one.
  if (verdict->slip == SLIP_OF_TYPO && verdict->relation < 0) return false;
  // A slip damages only a few of the copies of a value.
  bool is_too_common = verdict->is_far && repeats >= FEWEST_REPEATS &&
                       2 * repeats > frequency_of(values, verdict->value);
  return error->wrong >= 0.9 && error->certainty >= 0.75 * error->wrong && !is_too_common;
}

static Verdict verdict_on(RowJudge *judge, Account account, const Blame *error) {
  NumberModel *model = judge->model;
  int column = account.column;
  Verdict verdict = {judge->position,
                     column,
                     account.slip,
                     account.other,
                     broken_relation(&model->relations, judge->written, column),
                     error->wrong,
                     .value = account.value};
  verdict.is_far =
      side_is_outlier(fences_side(&model->sample.fences[column], judge->written[column]));
  Expectation cell = expect_cell(model, judge->position, column, model->predictions);
  verdict.expected = predicted_value(cell.of->model, cell.prediction);
  verdict.is_informed = cell.prediction->is_informed;
  bool fits_badly = verdict.relation < 0 && !isnan(verdict.value) &&
                    surprise_at(&cell, verdict.value) > MOST_REPAIR_SURPRISE;
  verdict.is_sure = !fits_badly && is_sure(judge, error, &verdict);
  return verdict;
}

static void add_verdict(Task *task, Verdicts *out, Verdict verdict) {
  Verdict *items = task_reserve(task, out->items, &out->capacity, out->count + 1, sizeof verdict);
  if (!items) return;
  out->items = items;
  items[out->count++] = verdict;
}

static void judge_numbers_in_row(RowJudge *judge, int32_t position, Verdicts *out) {
  NumberModel *model = judge->model;
  size_t width = (size_t)model->table->column_count;
  judge->position = position;
  read_judged_row(model, position, judge->written);
  memcpy(judge->mended, judge->written, width * sizeof(double));
  memset(judge->settled, 0, width * sizeof(bool));
  Blame errors[MOST_ROW_ERRORS];
  int count = find_row_errors(judge, errors);
  if (count > 0) show_row(model, judge->mended);
  for (const Blame *error = errors; error < errors + count; error++) {
    if (error->wrong == 0) continue;
    Verdict verdict = verdict_on(judge, error->account, error);
    // A row that breaks a relation is listed even if the blame is shared among its cells.
    bool is_listed = verdict.wrong >= (verdict.is_far ? FAR_LISTED_FROM : LISTED_FROM) ||
                     (verdict.relation >= 0 && error == errors &&
                      (error->row_wrong >= LISTED_FROM ||
                       model->relations.items[verdict.relation].broken_share < 0.02));
    if (!is_listed) continue;
    verdict.is_sure &= !row_is_strange(judge, errors, count, error);
    if (verdict.other >= 0) {
      Account account = {verdict.other, SLIP_OF_SWAP, verdict.column,
                         .value = judge->written[verdict.column]};
      Verdict partner = verdict_on(judge, account, error);
      partner.is_sure = verdict.is_sure &= partner.is_sure;
      add_verdict(model->task, out, partner);
    }
    add_verdict(model->task, out, verdict);
  }
}

void judge_rows(NumberModel *model, const int32_t *positions, int32_t count, Verdicts *out) {
  Task *task = model->task;
  int width = model->table->column_count;
  ArenaMark mark = arena_mark(task);
  RowJudge judge = {model, .written = arena_alloc(task, width, sizeof(double))};
  judge.mended = arena_alloc(task, width, sizeof(double));
  judge.settled = arena_alloc(task, width, sizeof(bool));
  for (int32_t first = 0; first < count && task_ok(task); first += TREE_BATCH) {
    int32_t batch[TREE_BATCH], size = (int32_t)min_int(count - first, TREE_BATCH);
    for (int32_t i = 0; i < size; i++) batch[i] = positions ? positions[first + i] : first + i;
    size = keep_doubtful_rows(model, batch, size);
    for (int32_t i = 0; i < size && task_ok(task); i++) judge_numbers_in_row(&judge, batch[i], out);
  }
  sqlite3_free(judge.accounts.items);
  arena_release(task, mark);
}

static int compare_positions(const void *first, const void *second) {
  return ((const Verdict *)first)->position - ((const Verdict *)second)->position;
}

Verdict restore_code(NumberModel *model, int32_t position, int column, const Verdicts *verdicts) {
  Verdict verdict = {position, column, SLIP_OF_CODE, -1, -1, .wrong = 1, .value = NAN};
  bool has_other_error =
      verdicts->count > 0 && bsearch(&verdict, verdicts->items, (size_t)verdicts->count,
                                     sizeof verdict, compare_positions);
  if (has_other_error || !is_modelled(model, column)) return verdict;
  read_judged_row(model, position, model->row);
  show_row(model, model->row);
  Expectation cell = expect_cell(model, position, column, model->predictions);
  for (int i = 0; i < model->relations.count && !verdict.is_sure; i++) {
    const Relation *relation = &model->relations.items[i];
    if (member_of(relation, column) < 0) continue;
    IntervalOdds odds = weigh_interval(&cell, solve_relation(relation, model->row, column));
    verdict.relation = i;
    verdict.value = odds.number;
    bool is_far = side_is_outlier(fences_side(&model->sample.fences[column], odds.number));
    verdict.is_sure =
        !is_far && (1 - relation->broken_share) * odds.probability > SURE_FROM * odds.total;
  }
  return verdict;
}
