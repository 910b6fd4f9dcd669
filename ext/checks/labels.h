// The checks of labels, dates and rows share one view of the table, in which every column is
// numbered labels. Each check mends what it finds there, so that the next sees cleaner evidence.
#ifndef OUTLIER_CHECKS_LABELS_H
#define OUTLIER_CHECKS_LABELS_H

#include "checks/checks.h"
#include "stats/labels/witness.h"
#include "text/folding.h"

enum { NO_MORE_ROWS = -1, NOT_LISTED = -1 };

typedef struct {
  const Column *column;
  int number;                    // among the checked columns
  Categorical *now;              // as mended so far
  int32_t *written;              // each row's label before that
  Cell *cells;                   // by label; a measurement's is the number that was read
  CellSet others;                // those that the column has no level for
  int8_t *listed_as;             // by label: a Cause, or NOT_LISTED
  int32_t *first_row, *next_row; // lists of the rows that have each label now
  Findings *findings;
} LabelColumn;

typedef struct {
  const Dataset *data;
  int count;
  LabelColumn *columns;
  Categorical *now;
  Associations associations;
  bool has_blanks;
  double damaged_share; // of the cells that hold labels, those that have been mended
  Findings *findings;
} LabelTable;

// Empty unless the label is text.
static inline TextSpan label_text(const LabelColumn *column, int32_t label) {
  Cell cell = column->cells[label];
  const char *text = cell.type == SQLITE_TEXT ? cell.bytes : "";
  return (TextSpan){text, text + (cell.type == SQLITE_TEXT ? cell.length : 0)};
}

// That of the label's first row. The label has rows.
static inline double label_value(const LabelColumn *column, int32_t label) {
  return column->column->values[column->first_row[label]];
}

// As add_finding(), for each row that has the label.
INTERNAL void list_label(Task *task, LabelColumn *column, int32_t label, Finding finding,
                         const char *reason, ...);

// Gives a label's rows another, which may be NO_LABEL.
INTERNAL void mend_label(LabelColumn *column, int32_t label, int32_t into);

// Free text and names hardly repeat, and are no labels.
static inline bool holds_labels(const LabelColumn *column) {
  return column->column->kind != KIND_MEASUREMENT && repeated_share(column->now) >= 0.5;
}

typedef void LabelCheck(Task *task, LabelTable *table, LabelColumn *column);

INTERNAL LabelCheck check_placeholders, check_variants, check_typos, check_synonyms, check_dates,
    check_shapes, check_dependencies;
INTERNAL void check_duplicates(Task *task, LabelTable *table);

#endif
