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

// What the accounts of a row say of one cell.
typedef struct {
  Account account;  // the likeliest for its likeliest value
  double wrong;     // the chance that the cell is wrong,
  double certainty; // that it was that value,
  double row_wrong; // and that any cell is
} Blame;

enum { MOST_ROW_ERRORS = 12 };

// The arrays are by column, and are the caller's. The rest starts zeroed.
typedef struct {
  NumberModel *model;
  double *written, *mended;
  bool *settled; // the cells that have taken some blame
  int32_t position;
  Accounts accounts;
  Blame errors[MOST_ROW_ERRORS];
  int count;
} RowErrors;

// row_errors.c. The first that it finds may be unlikely, and any may have lost its blame.
INTERNAL void find_row_errors(RowErrors *row, int32_t position);

#endif
