// One column of a Dataset: its cells as numbers or levels, and as they were stored.
#ifndef OUTLIER_DATASET_COLUMN_H
#define OUTLIER_DATASET_COLUMN_H

#include "sql/cell_log.h"
#include "sql/cell_set.h"

typedef enum {
  KIND_EMPTY,
  KIND_ID,
  KIND_TIME,
  KIND_MEASUREMENT,
  KIND_CATEGORY,
  KIND_TEXT
} ColumnKind;

// The numbers and words that the user says mean missing.
typedef struct {
  int count;
  struct MissingValue {
    char *word;
    double number; // NaN if the word spells none
  } * values;
} MissingValues;

// The rules by which a column's cells are read. They start loose, and the cells then settle them.
typedef struct {
  const MissingValues *missing_values; // NULL for none
  int mark;                            // MARK_BOTH if each group has its own
  bool has_both_marks;                 // in some cells, whichever then won
  bool mark_is_unknown;                // so that no cell can be read
  bool has_settled_unit;               // `unit`, which may be none, is the only one allowed
  Unit unit;
  bool dash_may_be_zero;
} Notation;

// What the cells showed when they were last read.
typedef struct {
  int64_t missing, unreadable;
  int64_t ambiguous;             // of the unreadable ones, those like 1,234
  int64_t two_readings;          // cells like that or like 1.234, whether or not they were read
  int64_t sure_marks[MARK_BOTH]; // by decimal mark, the cells that leave no doubt of it
  int64_t reals, dashes, in_parentheses;
  int64_t with_unit;
  Unit first_unit;
  bool units_differ;
  int64_t codes;     // cells like 02139
  int text_width;    // of every number that is text; 0 if there is none, and below 0 if they differ
  int places;        // the most decimal places of a number that is text
  bool has_fraction; // some number that is text is not whole; 3.0 is
  int64_t long_bytes; // in long cells that are no numbers
} Tally;

typedef struct {
  const char *name;
  int index; // in the source
  ColumnKind kind;

  // By row: the number or, if `has_levels`, the number of the level, from 0 in the order in which
  // they come. NaN for a cell that is missing or unreadable.
  double *values;
  bool has_levels;
  CellSet levels;

  CellLog *stored;
  Notation notation;
  Tally tally;
} Column;

// An unreadable cell is a NaN with its sign bit set; a missing one is any other NaN.
static inline bool is_unreadable(double x) { return isnan(x) && signbit(x); }
static inline bool is_missing(double x) { return isnan(x) && !signbit(x); }

static inline Cell column_level(const Column *column, double level) {
  return *cell_set_tuple(&column->levels, (int64_t)level);
}

// A cell as it was stored. Its bytes last until the next call for this column.
static inline Cell column_cell(const Column *column, int64_t row) {
  double value = column->values[row];
  if (column->has_levels && !isnan(value)) return column_level(column, value);
  return cell_log_at(column->stored, row, value);
}

// The decimal places of a number that looks like the column's own; ANY_PLACES if a cell is REAL.
enum { ANY_PLACES = 1000 };
static inline int column_places(const Column *column) {
  if (column->tally.reals > 0) return ANY_PLACES;
  return column->tally.has_fraction ? column->tally.places : 0;
}

#endif
