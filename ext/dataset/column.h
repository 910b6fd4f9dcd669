// One column of a Dataset: its cells as numbers, levels or times, the state of each, and the cells
// as they were stored.
#ifndef OUTLIER_DATASET_COLUMN_H
#define OUTLIER_DATASET_COLUMN_H

#include "dataset/profile.h"
#include "sql/cell_log.h"

// The rules by which a column's cells are read. They start as the options and the profile state
// them, and notation.c infers the rest.
typedef struct {
  MissingValues missing_values;
  int mark;              // MARK_BOTH if each group has its own
  bool has_both_marks;   // in some cells, whichever then won
  bool mark_is_unknown;  // so that no cell can be read
  bool has_settled_unit; // `unit`, which may be none, is the only one allowed
  Unit unit;
  bool dash_may_be_zero;
  bool na_is_label; // Namibia, among the codes of other countries
  DateStyle dates;
  bool order_is_unknown; // so that dates such as 02/01/2024 are unreadable
} Notation;

// What the cells showed when they were last read.
typedef struct {
  int64_t missing, unreadable, codes, totals; // the cells in each state but STATE_GOOD
  int64_t ambiguous;                          // of the unreadable ones, those like 1,234
  int64_t two_readings;          // cells like that or like 1.234, whether or not they were read
  int64_t sure_marks[MARK_BOTH]; // by decimal mark, the cells that leave no doubt of it
  int64_t reals, dashes, in_parentheses;
  int64_t with_unit;
  Unit first_unit;
  bool units_differ;
  int64_t padded;    // cells like 02139 or 008.45
  int64_t overlong;  // whole numbers too long for an INTEGER
  int text_width;    // of every number that is text; 0 if there is none, and below 0 if they differ
  int places;        // the most decimal places of a number that is text
  bool has_fraction; // some number that is text is not whole; 3.0 is
  int64_t long_bytes; // in long cells that are no numbers
} Tally;

typedef struct {
  const char *name;
  int index;                   // in the source
  bool is_named;               // by the user, for some role
  const ColumnProfile *stated; // never NULL
  ColumnKind kind;
  bool holds_dates; // not so for every time: 517 for 5:17 stays a number, and so does Unix time

  // By row: the number; if `has_levels`, the number of the level, from 0 in the order in which they
  // come; if `has_times`, Unix time. NaN unless the cell is good, so a model needs no other test.
  double *values;
  bool has_levels, has_times;
  CellSet levels;

  CellLog stored;
  double *set_aside; // the numbers of codes and totals
  int64_t set_aside_count, set_aside_capacity;
  Notation notation;
  Tally tally;
} Column;

typedef enum {
  STATE_GOOD,
  STATE_MISSING,
  STATE_CODE,       // a number such as -999 that stands for a missing value
  STATE_UNREADABLE, // no number among numbers, or no real date among dates
  STATE_TOTAL       // any cell in a row of totals
} CellState;

// The NaN in `values` holds the cell's state in its payload, above the place of its number in
// `set_aside`. A plain NaN is a missing cell.
enum { STATE_SHIFT = 32, STATE_MASK = 7 };

static inline double value_in_state(CellState state, uint32_t place) {
  uint64_t bits = UINT64_C(0x7FF8) << 48 | (uint64_t)state << STATE_SHIFT | place;
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint64_t payload_of_value(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

// Takes an entry of `values`, or a copy of one.
static inline CellState value_state(double value) {
  if (!isnan(value)) return STATE_GOOD;
  CellState state = (CellState)(payload_of_value(value) >> STATE_SHIFT & STATE_MASK);
  return state == STATE_GOOD ? STATE_MISSING : state;
}

static inline bool is_unreadable(double value) { return value_state(value) == STATE_UNREADABLE; }
static inline bool is_missing(double value) { return value_state(value) == STATE_MISSING; }

static inline CellState column_state(const Column *column, int64_t row) {
  return value_state(column->values[row]);
}

// As `values`, but a code or a total gives the number that it spells.
static inline double number_as_written(const Column *column, int64_t row) {
  double value = column->values[row];
  CellState state = value_state(value);
  if (state != STATE_CODE && state != STATE_TOTAL) return value;
  return column->set_aside[(uint32_t)payload_of_value(value)];
}

static inline Cell column_level(const Column *column, double level) {
  assert(level >= 0 && level < (double)column->levels.count);
  return *cell_set_tuple(&column->levels, (int64_t)level);
}

// A cell as it was stored. Its bytes may be the cursor's, and last until that is used again.
static inline Cell column_cell(const Column *column, int64_t row, CellCursor *cursor) {
  double value = column->values[row];
  if (column->has_levels && !isnan(value)) return column_level(column, value);
  return cell_log_read(&column->stored, row, number_as_written(column, row), cursor);
}

// The entry of a profile's list that a cell matches, or NO_ENTRY.
static inline int32_t find_stated_cell(const StatedValues *stated, const Column *column,
                                       int64_t row) {
  if (stated->keys.count == 0) return NO_ENTRY;
  double number = column->has_levels || column->has_times ? NAN : number_as_written(column, row);
  CellCursor cursor = {0};
  return find_stated_value(stated, column_cell(column, row, &cursor), number);
}

static inline bool is_allowed_cell(const Column *column, int64_t row) {
  return find_stated_cell(&column->stated->allowed, column, row) != NO_ENTRY;
}

// The decimal places of a number that looks like the column's own; ANY_PLACES if a cell is REAL.
enum { ANY_PLACES = 1000 };
static inline int column_places(const Column *column) {
  if (column->tally.reals > 0) return ANY_PLACES;
  return column->tally.has_fraction ? column->tally.places : 0;
}

#endif
