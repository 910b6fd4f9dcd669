// The type and spelling with which a plan's replacement is written: those of its column.
#ifndef OUTLIER_REPAIR_REPLACEMENT_H
#define OUTLIER_REPAIR_REPLACEMENT_H

#include "dataset/dataset.h"
#include "repair/plan.h"
#include "text/number_style.h"

// Starts zeroed.
typedef struct {
  bool has_text_numbers, has_reals, has_unit;
  NumberStyle style;
  bool has_both_marks; // and the plan was made by groups, each of which may have its own
  bool may_lose_mark;  // the plan overwrites the cells that settle the decimal mark
  bool needs_mark;     // and without it, others would be misread

  // If no cell of its own shows the decimal mark, and the plan does not record it, the plan may
  // have been made under the other one. The style then serves only replacements from `least` to
  // `greatest`, as the column now reads.
  bool mark_is_assumed;
  double least, greatest;
} ColumnForm;

// A form for each column of the table, from the arena. `source` is the argument that names it.
INTERNAL ColumnForm *read_column_forms(Plan *plan, sqlite3_value *source);

// What to write for an entry. Left to a TEXT column's affinity, a number would lose digits, and
// look unlike the others. Any text that this makes is left in `text`.
INTERNAL Cell form_of_replacement(Plan *plan, const ColumnForm *forms, int32_t entry,
                                  StyledNumber *text);

// A column's decimal mark, unit and order of dates are inferred from its cells, so that a repair of
// one could change what the others mean. These are in notations.c. The first notes how the columns
// that a plan could affect are read, in the arena. The second, after the writes, fails if a cell
// now reads otherwise.
typedef struct TableNotation TableNotation;
INTERNAL TableNotation *note_notations(Plan *plan, sqlite3_value *source, const ColumnForm *forms);
INTERNAL void refuse_changed_readings(Plan *plan, sqlite3_value *source,
                                      const TableNotation *before);

#define COPY_ADVICE                                                                                \
  "give the cell that settles it a replacement written as the others are, or use outlier_copy"

// Reads some columns of the plan's table with no options, as numbers or as times.
INTERNAL bool read_table_columns(Plan *plan, sqlite3_value *source, ColumnList columns,
                                 const int *marks, Dataset *data);

// Whether a cell holds a replacement: as it is, or as the same number in any form.
INTERNAL bool holds_replacement(Cell held, Cell replacement);

#endif
