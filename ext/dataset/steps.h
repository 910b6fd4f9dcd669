// The steps of dataset_read(), in order. Each has a file of its own. Their small working
// arrays stay in the arena until the read ends.
#ifndef OUTLIER_DATASET_STEPS_H
#define OUTLIER_DATASET_STEPS_H

#include "dataset/dataset.h"

// The source's columns that each role named or, under '*', may turn out to take. Starts zeroed.
typedef struct {
  ColumnList of_role[MAX_ROLES];
  ColumnList categories;
  int time;
  int *slot_of; // by column of the source: its place in the dataset's `columns`, or NO_COLUMN
} Candidates;

// candidates.c: sets the key and the groups, and makes an empty column for each candidate.
INTERNAL void choose_candidates(Task *task, const DatasetRequest *request, Dataset *data,
                                Candidates *out);
INTERNAL void candidates_end(Candidates *candidates);

// Whether the column's numbers are amounts of something, as those of any named column are taken to
// be.
static inline bool holds_quantities(const Dataset *data, const Column *column) {
  if (!column->values || column->has_levels || column->has_times || column == data->time_column)
    return false;
  return column->kind == KIND_MEASUREMENT || column->is_named;
}

// scan.c
INTERNAL void scan_rows(Task *task, Dataset *data, bool skips_blank_rows);

// groups.c
INTERNAL void collect_groups(Task *task, Dataset *data);

// notation.c: begins with what the options and the profile state.
INTERNAL void begin_notation(Task *task, const DatasetRequest *request, Column *column);

// Infers a column's unit and, as far as its own cells do, its decimal mark.
INTERNAL void settle_notation(Task *task, const Dataset *data, Column *column);

// Whether other columns must settle the decimal mark, and what they say: MARK_BOTH if they
// disagree.
static inline bool lacks_decimal_mark(const Column *column) {
  return column->notation.mark == MARK_ANY && column->tally.two_readings > 0;
}
INTERNAL int decimal_mark_of_columns(const Dataset *data);
INTERNAL void settle_decimal_mark(Task *task, const Dataset *data, Column *column,
                                  int mark_of_others);

// The cells that are numbers under some decimal mark.
static inline int64_t count_numbers(const Column *column, int64_t rows) {
  const Tally *tally = &column->tally;
  return rows - tally->missing - tally->totals - tally->unreadable + tally->ambiguous;
}

// ids.c: reason_for_id() has the signs that outweigh all else, and is NULL if there is none.
INTERNAL const char *reason_for_id(Task *task, const Dataset *data, const Column *column);
INTERNAL bool holds_padded_codes(const Column *column, int64_t rows);
INTERNAL bool holds_serial_numbers(Task *task, const Column *column, int64_t rows);

// kinds.c: sets its kind, and why it is left out. Unless `examines_text`, what is not numbers is
// just text.
INTERNAL void classify_column(Task *task, const Dataset *data, Column *column, bool examines_text);
INTERNAL bool is_mostly_numbers(Task *task, const Dataset *data, const Column *column);

// totals.c: sets aside the rows of totals.
INTERNAL void set_totals_aside(Task *task, Dataset *data);

// views.c. find_levels() collects levels until there are more than `most`, and counts the cells
// that have one. `by_row`, if it is not NULL, gets each row's.
INTERNAL int64_t find_levels(Task *task, const Column *column, int64_t rows, int64_t most,
                             CellSet *levels, double *by_row);
INTERNAL void turn_into_levels(Task *task, Dataset *data, Column *column);
INTERNAL void turn_into_times(Task *task, Dataset *data, Column *column);
INTERNAL void give_view_of_kind(Task *task, Dataset *data, Column *column);

// codes.c: sets aside the numbers that stand for missing values.
INTERNAL void set_codes_aside(Task *task, const Dataset *data, Column *column);

// roles.c: picks each role's columns among its candidates, and checks their cells.
INTERNAL void fill_roles(Task *task, const DatasetRequest *request, const Candidates *candidates,
                         Dataset *data);

// order.c: reads the times, and sorts each group.
INTERNAL void order_rows(Task *task, const DatasetRequest *request, Dataset *data);

#endif
