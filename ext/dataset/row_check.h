// A short record of what a row held, by which a plan knows it again. docs/plans.md has the format
// of its text; users store that, so it can only be added to.
#ifndef OUTLIER_DATASET_ROW_CHECK_H
#define OUTLIER_DATASET_ROW_CHECK_H

#include "dataset/source.h"

enum { MAX_CHECKED_COLUMNS = 32 };

// All are hashes of 24 bits.
typedef struct {
  bool is_of_view; // whose table may lack some of its columns
  uint32_t source; // of its name
  int count;
  uint32_t names[MAX_CHECKED_COLUMNS], cells[MAX_CHECKED_COLUMNS];

  // The decimal marks by which columns were read, where their own cells do not show it.
  int mark_count;
  uint32_t marked_names[MAX_CHECKED_COLUMNS];
  int marks[MAX_CHECKED_COLUMNS];
} RowCheck;

INTERNAL uint32_t check_of_name(const char *name);
INTERNAL uint32_t check_of_cell(Cell cell);

// Fills all of a check but its cells, and returns the columns that those are to come from.
INTERNAL ColumnList row_check_begin(Task *task, const Source *source, RowCheck *check);

// Adds the columns of the table under a view that the view lacks, and returns them.
INTERNAL ColumnList row_check_extend(Task *task, const Source *view, const Source *table,
                                     RowCheck *check);

typedef struct {
  char text[1 + 4 + (8 + 5) * MAX_CHECKED_COLUMNS + 1];
} RowCheckText;

INTERNAL void row_check_write(const RowCheck *check, RowCheckText *out);

// The end of a check's text that gives its decimal marks; NULL if it has none.
INTERNAL Cell row_check_marks(Cell text);

// False if the cell is no such text.
INTERNAL bool row_check_read(Cell cell, RowCheck *check);

#endif
