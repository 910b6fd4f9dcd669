// The type and spelling with which a plan's replacement is written.
#ifndef OUTLIER_REPAIR_REPLACEMENT_H
#define OUTLIER_REPAIR_REPLACEMENT_H

#include "repair/plan.h"
#include "text/decimal.h"

// What is found out about a column when it is first needed. Starts zeroed.
typedef struct {
  int type;  // of its first cell that is not NULL
  int marks; // that its cells show
  bool knows_marks;
} ColumnForm;

// A number takes the form of the cell that it replaces, or for a NULL, of its column. Left to a
// TEXT column's affinity, it would lose digits and get a decimal point. Text is left in `digits`.
INTERNAL Cell form_of_replacement(Plan *plan, ColumnForm *form, int column, Cell value,
                                  Cell replacement, DecimalText *digits);

#endif
