// Which errors are listed, and which repairs are sure.
#include "stats/slips/judge.h"

#include "stats/slips/accounts.h"

#include <stdlib.h>

// A cell is listed from this chance that it is wrong, or from the second if it is outside the
// fences.
#define LISTED_FROM 0.55
#define FAR_LISTED_FROM 0.02

// A row that breaks a relation is listed in any case if under this share of the rows do.
#define RARELY_BROKEN 0.02

// A sure repair has this share of the chance that the cell is wrong. Nor is it sure just for want
// of a better: it is at most this surprising itself.
#define LEADING_SHARE 0.6
#define MOST_REPAIR_SURPRISE 100.0

// A cell that no slip explains is blanked from this chance that it is wrong.
#define BLANKED_FROM 0.995

// Of the rows.
#define MANY_FAR_SHARE 0.02

// A change of units is sure, without a relation, only in a column with about so many.
#define RECURRING_UNITS 1.5

// A row with more errors than this is more likely a strange row.
enum { MOST_SURE_ERRORS = 2 };

// Among fewer values the odds are rough, and a repair is sure only from a higher chance.
enum { FEWEST_FOR_USUAL_ODDS = 30 };
#define SURE_AMONG_FEW 0.999

// Two cells with one slip of sign or size confirm each other, as in a refund or a giant.
static bool has_too_many_errors(const RowErrors *row, const Blame *error) {
  int likely = 0, alike = 0;
  for (const Blame *other = row->errors; other < row->errors + row->count; other++) {
    if (other->wrong < LISTED_FROM || other->account.slip == SLIP_OF_CODE) continue;
    likely++;
    alike +=
        other->account.slip == error->account.slip && slip_at(other->account.slip)->factor != 0;
  }
  return likely > MOST_SURE_ERRORS || alike > 1;
}

// A row that is right in a far cell is unlike those that the model has seen.
static bool has_unblamed_far_cell(const RowErrors *row) {
  for (int column = 0; column < row->model->table->column_count; column++) {
    if (!row->settled[column] && is_far_out(row->model, column, row->written[column])) return true;
  }
  return false;
}

static bool mending_breaks_a_relation(const RowErrors *row, int column) {
  const Relations *relations = &row->model->relations;
  for (int i = 0; i < relations->count; i++) {
    const Relation *relation = &relations->items[i];
    bool held =
        member_of(relation, column) >= 0 && test_relation(relation, row->written) == RELATION_HOLDS;
    if (held && test_relation(relation, row->mended) != RELATION_HOLDS) return true;
  }
  return false;
}

// Many far cells have a common cause, such as a block of rows whose columns are displaced. A slip
// that suits only some of them suits those by chance.
static bool is_among_other_errors(const NumberModel *model, const Verdict *verdict) {
  const NumberColumn *column = &model->columns[verdict->column];
  int32_t alike = verdict->slip == SLIP_OF_UNKNOWN ? 0 : column->far_rows_by_slip[verdict->slip];
  int32_t others = column->far_rows - alike;
  return verdict->is_far && verdict->relation < 0 && 2 * others > alike &&
         others > FEWEST_REPEATS + MANY_FAR_SHARE * model->sample.count;
}

// A zero may be meant, and a code that repeats was not taken for one when the table was read.
static bool is_sure_code(const Verdict *verdict, double x, int32_t repeats) {
  if (x == 0) return verdict->relation >= 0;
  return x != -1 && repeats < FEWEST_REPEATS && (verdict->is_far || verdict->relation >= 0);
}

static bool is_sure_repair(const NumberModel *model, const Verdict *verdict,
                           const Expectation *cell, int32_t repeats) {
  const Levels *values = &model->sample.values[verdict->column];
  // A slip damages only a few of the copies of a value.
  if (verdict->is_far && repeats >= FEWEST_REPEATS &&
      2 * repeats > frequency_of(values, verdict->value))
    return false;
  if (verdict->relation >= 0) return true;
  // A swap cannot be sure of a zero that its column often holds, since that may be meant.
  if (verdict->slip == SLIP_OF_SWAP && verdict->value == 0 &&
      frequency_of(&model->sample.values[verdict->other], 0) >= FEWEST_REPEATS)
    return false;
  if (cell->of->variable->count < FEWEST_FOR_USUAL_ODDS && verdict->wrong < SURE_AMONG_FEW)
    return false;
  // Nearly any number is a digit, or one of the units, away from a likelier one.
  bool is_lone_unit = slip_at(verdict->slip)->kind == SLIP_UNIT &&
                      model->columns[verdict->column].found[verdict->slip] < RECURRING_UNITS;
  return verdict->slip != SLIP_OF_TYPO && !is_lone_unit &&
         surprise_at(cell, verdict->value) <= MOST_REPAIR_SURPRISE;
}

static bool is_sure(const RowErrors *row, const Blame *error, const Verdict *verdict,
                    const Expectation *cell) {
  if (error->wrong < SURE_FROM || has_unblamed_far_cell(row) ||
      mending_breaks_a_relation(row, verdict->column))
    return false;
  const Levels *values = &row->model->sample.values[verdict->column];
  double x = row->written[verdict->column];
  int32_t repeats = frequency_of(values, x);
  bool leads = error->certainty >= LEADING_SHARE * error->wrong;
  if (verdict->slip == SLIP_OF_CODE) return leads && is_sure_code(verdict, x, repeats);
  if (has_too_many_errors(row, error) || is_among_other_errors(row->model, verdict)) return false;
  if (!isnan(verdict->value)) return leads && is_sure_repair(row->model, verdict, cell, repeats);
  return verdict->is_far && error->wrong >= BLANKED_FROM && repeats < FEWEST_REPEATS;
}

// The mended row has been shown.
static Verdict verdict_on(const RowErrors *row, Account account, const Blame *error) {
  NumberModel *model = row->model;
  int column = account.column;
  Expectation cell = expect_cell(model, row->position, column, model->predictions);
  Verdict verdict = {.position = row->position,
                     .column = column,
                     .slip = account.slip,
                     .other = account.other,
                     .relation = broken_relation(&model->relations, row->written, column),
                     .wrong = error->wrong,
                     .value = account.value,
                     .is_far = is_far_out(model, column, row->written[column]),
                     .expected = predicted_value(cell.of->model, cell.prediction),
                     .is_informed = cell.prediction->is_informed};
  verdict.is_sure = is_sure(row, error, &verdict, &cell);
  return verdict;
}

// A row that breaks a relation is listed even if the blame is shared among its cells.
static bool is_listed(const RowErrors *row, const Blame *error, const Verdict *verdict) {
  if (error->wrong >= (verdict->is_far ? FAR_LISTED_FROM : LISTED_FROM)) return true;
  if (verdict->relation < 0 || error != row->errors) return false;
  return error->row_wrong >= LISTED_FROM ||
         row->model->relations.items[verdict->relation].broken_share < RARELY_BROKEN;
}

static void add_verdict(Task *task, Verdicts *out, Verdict verdict) {
  Verdict *items = task_reserve(task, out->items, &out->capacity, out->count + 1, sizeof verdict);
  if (!items) return;
  out->items = items;
  items[out->count++] = verdict;
}

static void add_verdicts_on_row(const RowErrors *row, Verdicts *out) {
  if (row->count > 0) show_row(row->model, row->mended);
  for (const Blame *error = row->errors; error < row->errors + row->count; error++) {
    if (error->wrong == 0) continue;
    Account account = error->account;
    // A slip that is itself unlikely is not named.
    if (error->wrong < LISTED_FROM && account.slip != SLIP_OF_CODE)
      account = (Account){account.column, SLIP_OF_UNKNOWN, -1, .value = NAN};
    Verdict verdict = verdict_on(row, account, error);
    if (!is_listed(row, error, &verdict)) continue;
    if (account.other >= 0) {
      Account mirror = {account.other, SLIP_OF_SWAP, account.column,
                        .value = row->written[account.column]};
      Verdict partner = verdict_on(row, mirror, error);
      partner.is_sure = verdict.is_sure = verdict.is_sure && partner.is_sure;
      add_verdict(row->model->task, out, partner);
    }
    add_verdict(row->model->task, out, verdict);
  }
}

void judge_rows(NumberModel *model, const int32_t *positions, int32_t count, Verdicts *out) {
  Task *task = model->task;
  int width = model->table->column_count;
  ArenaMark mark = arena_mark(task);
  RowErrors row = {model, .written = arena_alloc(task, width, sizeof(double))};
  row.mended = arena_alloc(task, width, sizeof(double));
  row.settled = arena_alloc(task, width, sizeof(bool));
  for (int32_t first = 0; first < count && task_ok(task); first += TREE_BATCH) {
    int32_t batch[TREE_BATCH], size = (int32_t)min_int(count - first, TREE_BATCH);
    for (int32_t i = 0; i < size; i++) batch[i] = positions ? positions[first + i] : first + i;
    size = keep_doubtful_rows(model, batch, size);
    for (int32_t i = 0; i < size && task_ok(task); i++) {
      find_row_errors(&row, batch[i]);
      add_verdicts_on_row(&row, out);
    }
  }
  sqlite3_free(row.accounts.items);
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
    bool is_far = is_far_out(model, column, odds.number);
    verdict.is_sure =
        !is_far && (1 - relation->broken_share) * odds.probability > SURE_FROM * odds.total;
  }
  return verdict;
}
