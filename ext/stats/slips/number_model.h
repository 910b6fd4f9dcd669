// What is learnt of a table's numbers from a sample of its rows: how each column follows from the
// others, the exact relations, and how often each slip occurs.
#ifndef OUTLIER_STATS_SLIPS_NUMBER_MODEL_H
#define OUTLIER_STATS_SLIPS_NUMBER_MODEL_H

#include "stats/slips/distribution.h"
#include "stats/slips/slip.h"

enum { MAX_ODD_CODES = 3 };

// So many rows with one value are not so many accidents.
enum { FEWEST_REPEATS = 3 };

typedef struct {
  Distribution distribution;       // zeroed for a category, and for a column with too few numbers
  double odd_codes[MAX_ODD_CODES]; // repeated values that stand apart; NaN past the last
  bool *is_spared;                 // by position, or NULL; see spare_by_labels()

  // What its errors in the sample show.
  double rates[SLIP_COUNT], found[SLIP_COUNT];
  double refund_odds; // that its negative numbers are right, if it holds amounts
  int32_t far_rows, far_rows_by_slip[SLIP_COUNT]; // outside the fences
  double tail_share; // of its cells, that are far and that no slip explains: it has a long tail
} NumberColumn;

typedef struct {
  Task *task;
  const DataTable *table;
  double ordinary_spreads; // a cell so near its linear prediction is not screened further
  double error_share; // of the cells, that are taken for errors so as not to be learnt as tails
  RowSample sample;
  Relations relations;
  double *relation_odds; // by relation: how many times likelier a row is if it holds
  NumberColumn *columns;

  // The sample less its errors, which the distributions are fitted to.
  double *trusted; // [column][row]
  DataColumn *trusted_columns;
  Variables variables;

  // Rows that are being judged. The predictions are of one row by column, or of one column by row.
  double *row;
  CodedRows batch;
  Prediction *predictions;
} NumberModel;

// A first fit, to the sample less its gross errors, and with the usual rates of slips. The model
// starts zeroed, and is ended even after a failure. The table must outlive it.
INTERNAL void number_model_begin(NumberModel *model, Task *task, const DataTable *table);

// Fits the distributions again, after `trusted` has changed.
INTERNAL void number_model_refit(NumberModel *model);
INTERNAL void number_model_end(NumberModel *model);

static inline bool is_modelled(const NumberModel *model, int column) {
  return model->columns[column].distribution.model != NULL;
}

static inline double *trusted_cell(const NumberModel *model, int column, int32_t sample_row) {
  return model->trusted + (ptrdiff_t)column * model->sample.count + sample_row;
}

static inline bool is_far_out(const NumberModel *model, int column, double x) {
  return side_is_outlier(fences_side(&model->sample.fences[column], x));
}

static inline bool is_odd_code(const NumberModel *model, int column, double x) {
  bool is_one = false;
  for (int i = 0; i < MAX_ODD_CODES; i++) is_one |= x == model->columns[column].odd_codes[i];
  return is_one;
}

// A row of the table, less the cells that are spared.
INTERNAL void read_judged_row(const NumberModel *model, int32_t position, double *row);

// Predicts one cell of the row that was last shown from its other cells, into `prediction`.
INTERNAL Expectation expect_cell(NumberModel *model, int32_t position, int column,
                                 Prediction *prediction);
INTERNAL void show_row(NumberModel *model, const double *row);

// Says of a cell whether its row needs a closer look.
typedef bool CellScreen(const NumberModel *model, const Expectation *cell, double x, void *context);

// Screens every cell of at most TREE_BATCH rows, and marks the rows that need a closer look.
INTERNAL void screen_rows(NumberModel *model, const int32_t *positions, int32_t count,
                          CellScreen *screen, void *context, bool *marks);

// witnesses.c

// Marks the far values of a column that go with a label, as a tariff does. NULL if there are none.
INTERNAL bool *spare_by_labels(Task *task, const DataTable *table, int column, Fences fences);

// Finds repeated values that stand apart, though they are not spelt as codes: zeros far under a
// bell of positive values, and the only negative ones.
INTERNAL void find_odd_codes(Task *task, const RowSample *sample, int column, double *codes);

#endif
