// The type and spelling with which a plan's replacement is written: those of its column.
#ifndef OUTLIER_REPAIR_REPLACEMENT_H
#define OUTLIER_REPAIR_REPLACEMENT_H

#include "repair/plan.h"
#include "text/number_style.h"

// Starts zeroed.
typedef struct {
  bool has_text_numbers, has_reals, has_unit;
  NumberStyle style;
  bool has_both_marks; // and the plan was made by groups, each of which may have its own

  // If no cell of its own shows the decimal mark, the plan may have been made under the other one.
  // The style then serves only replacements from `least` to `greatest`, as the column now reads.
  bool mark_is_assumed;
  double least, greatest;
} ColumnForm;

// A form for each column of the table, from the arena. `source` is the argument that names it.
INTERNAL ColumnForm *read_column_forms(Plan *plan, sqlite3_value *source);

// What to write for an entry. Left to a TEXT column's affinity, a number would lose digits, and
// look unlike the others. Any text that this makes is left in `text`.
INTERNAL Cell form_of_replacement(Plan *plan, const ColumnForm *forms, int32_t entry,
                                  StyledNumber *text);

// Whether a cell holds a replacement: as it is, or as the same number in any form.
INTERNAL bool holds_replacement(Cell held, Cell replacement);

#endif
