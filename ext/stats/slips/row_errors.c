// Which cells of a row take the blame: the accounts of a row exclude one another, so the best is
// taken, and the row is judged again as mended.
#include "stats/slips/accounts.h"

// An account of a swap, as one of either cell.
static Account account_for(const RowErrors *row, Account account, int column) {
  if (account.other != column) return account;
  account.other = account.column;
  account.column = column;
  account.value = row->mended[account.other];
  return account;
}

static bool same_repair(Account a, Account b) {
  if (a.column != b.column || a.other != b.other) return false;
  return isnan(a.value) ? isnan(b.value) && a.slip == b.slip : a.value == b.value;
}

static Blame blame_of_cell(const RowErrors *row, int column) {
  const Accounts *accounts = &row->accounts;
  Blame blame = {.account = {.column = column}};
  double total = 1, best_odds = 0;
  for (int64_t i = 0; i < accounts->count; i++) {
    Account account = account_for(row, accounts->items[i], column);
    total += account.odds;
    if (account.column != column) continue;
    blame.wrong += account.odds;
    double odds = 0, exact_odds = 0;
    for (int64_t j = 0; j < accounts->count; j++) {
      Account other = account_for(row, accounts->items[j], column);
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

static void relist_accounts(RowErrors *row) {
  row->accounts.count = 0;
  list_accounts(row->model, row->position, row->mended, row->settled, &row->accounts);
}

static Blame worst_cell(const RowErrors *row) {
  Blame worst = {0};
  for (int64_t i = 0; i < row->accounts.count; i++) {
    int column = row->accounts.items[i].column;
    if (i > 0 && column == row->accounts.items[i - 1].column) continue;
    Blame blame = blame_of_cell(row, column);
    if (blame.wrong > worst.wrong) worst = blame;
  }
  return worst;
}

static void mend_row(RowErrors *row, const Blame *blame) {
  Account account = blame->account;
  row->settled[account.column] = true;
  row->mended[account.column] = account.value;
  if (account.other < 0) return;
  row->settled[account.other] = true;
  row->mended[account.other] = row->written[account.column];
}

static void unmend_cell(RowErrors *row, int column) {
  if (column < 0) return;
  row->settled[column] = false;
  row->mended[column] = row->written[column];
}

static void add_row_error(RowErrors *row, Blame blame) {
  row->errors[row->count++] = blame;
  mend_row(row, &blame);
}

// A relation that holds with its result far out, and another member too, is no accident: it is a
// refund's, or a giant's. Marks its members as settled, or no longer so.
static void settle_confirmed_cells(RowErrors *row, bool is_settled) {
  const NumberModel *model = row->model;
  for (int i = 0; i < model->relations.count; i++) {
    const Relation *relation = &model->relations.items[i];
    int far = 0;
    for (int member = 0; member < relation->count && (member == 0 || far > 0); member++) {
      int column = relation->members[member].column;
      far += is_far_out(model, column, row->written[column]);
    }
    if (far < 2 || test_relation(relation, row->written) != RELATION_HOLDS) continue;
    for (int member = 0; member < relation->count; member++)
      row->settled[relation->members[member].column] = is_settled;
  }
}

// Several errors compete for the blame at first, so each is then judged again with the others
// mended. Codes tend to come together, and would vouch for one another, so they start as errors.
void find_row_errors(RowErrors *row, int32_t position) {
  NumberModel *model = row->model;
  int width = model->table->column_count;
  row->position = position;
  row->count = 0;
  read_judged_row(model, position, row->written);
  read_judged_row(model, position, row->mended);
  memset(row->settled, 0, (size_t)width * sizeof(bool));
  settle_confirmed_cells(row, true);
  for (int column = 0; column < width && row->count < MOST_ROW_ERRORS; column++) {
    if (row->settled[column] || !is_modelled(model, column) ||
        !is_odd_code(model, column, row->written[column]))
      continue;
    add_row_error(row, (Blame){.account = {column, SLIP_OF_CODE, -1, .value = NAN}});
  }
  int codes = row->count;
  for (bool goes_on = true; goes_on && row->count < MOST_ROW_ERRORS && task_ok(model->task);) {
    relist_accounts(row);
    Blame worst = worst_cell(row);
    goes_on = worst.row_wrong >= 0.5;
    if (worst.wrong > 0 && (goes_on || row->count == codes)) add_row_error(row, worst);
  }
  for (int i = 0; i < max_int(row->count - 1, codes) && task_ok(model->task); i++) {
    Blame *error = &row->errors[i];
    unmend_cell(row, error->account.column);
    unmend_cell(row, error->account.other);
    relist_accounts(row);
    *error = blame_of_cell(row, error->account.column);
    if (error->wrong > 0) mend_row(row, error);
  }
  settle_confirmed_cells(row, false);
}
