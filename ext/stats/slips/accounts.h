// The accounts of one row, each with its odds against the row being right as it stands.
#ifndef OUTLIER_STATS_SLIPS_ACCOUNTS_H
#define OUTLIER_STATS_SLIPS_ACCOUNTS_H

#include "stats/slips/number_model.h"

typedef struct {
  int column, slip;
  int other;    // for a swap, the other column; otherwise -1
  double value; // what the cell was; NaN if the account does not say
  double odds;
  double value_share; // the share of those odds that is for that very value
} Account;

// Starts zeroed.
typedef struct {
  Account *items; // for sqlite3_free()
  int64_t count, capacity;
} Accounts;

// Lists the positions, among at most TREE_BATCH, of the rows that may have an account. Returns how
// many they are.
INTERNAL int32_t keep_doubtful_rows(NumberModel *model, int32_t *positions, int32_t count);

// Lists the accounts of the cells that are not `settled`, after those that `out` has.
// The row is changed meanwhile.
INTERNAL void list_accounts(NumberModel *model, int32_t position, double *row, const bool *settled,
                            Accounts *out);

#endif
