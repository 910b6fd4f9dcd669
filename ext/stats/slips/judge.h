// Judging the numbers of a row. A cell is either right, or a damaged copy of a right value. Each
// such account has the odds
//   rate of the slip * P(the value that it implies) / P(the value as written)
// where P is the probability given the rest of the row, and the table's exact relations.
#ifndef OUTLIER_STATS_SLIPS_JUDGE_H
#define OUTLIER_STATS_SLIPS_JUDGE_H

#include "stats/slips/number_model.h"

// Nothing is sure under this chance that the cell is wrong.
#define SURE_FROM 0.9

typedef struct {
  int32_t position;
  int column;
  int slip;
  int other;       // for a swap, the other column
  int relation;    // one that the row breaks, and that has the cell as a member; or -1
  double wrong;    // the chance that the cell is wrong
  double value;    // what the account says that it should be; NaN if it does not say
  bool is_sure;    // of that value or, without one, that NULL is better than the cell
  bool is_far;     // outside the fences
  double expected; // from the rest of the row; the column's median if that offers nothing
  bool is_informed;
} Verdict;

// Starts zeroed.
typedef struct {
  Verdict *items; // for sqlite3_free()
  int64_t count, capacity;
} Verdicts;

// Adds the cells that are likely to be wrong, row after row. NULL `positions` are all the rows.
INTERNAL void judge_rows(NumberModel *model, const int32_t *positions, int32_t count,
                         Verdicts *out);

// The verdict on a cell that is known to hold a code. It is sure if a relation that nearly always
// holds leaves one number for it, and the row has none of the `verdicts`.
INTERNAL Verdict restore_code(NumberModel *model, int32_t position, int column,
                              const Verdicts *verdicts);

// Begins a model, finds the errors in its sample and how often each slip occurs there, and fits it
// again without them. Returns task_ok().
INTERNAL bool learn_numbers(NumberModel *model, Task *task, const DataTable *table);

#endif
