// A rule of a profile, such as `total = fare + tax`. It has its own parser, and is never run as
// SQL.
//
//   rule    = sum comparison sum        comparison = "=" | "<>" | "<" | "<=" | ">" | ">="
//   sum     = product {("+" | "-") product}
//   product = factor {("*" | "/") factor}
//   factor  = {"-" | "+"} (number | column | "(" sum ")")
#ifndef OUTLIER_DATASET_ROW_RULE_H
#define OUTLIER_DATASET_ROW_RULE_H

#include "dataset/source.h"

enum { LONGEST_RULE = 1000, DEEPEST_RULE = 20 };

// The outcomes of comparing the left side with the right, as bits.
enum { LEFT_IS_LESS = 1, SIDES_ARE_EQUAL = 2, LEFT_IS_GREATER = 4 };

typedef struct {
  char operation; // one of + - * /, or else:
  int column;     // of the source; NO_COLUMN for `number`
  double number;
  bool stands_alone; // as one whole side
} RuleStep;

typedef struct {
  char *text;
  RuleStep *steps; // in postfix order: the left side, and then the right
  int step_count;
  int accepts;        // the outcomes that satisfy it
  ColumnList columns; // each once, as they come
} RowRule;

// The rule starts zeroed, and is ended whether or not it parsed.
INTERNAL bool row_rule_parse(Task *task, const Source *source, const char *text, RowRule *rule);
INTERNAL void row_rule_end(RowRule *rule);

// One row, by column of the source. Dates are in days.
typedef struct {
  double *values;      // NaN for a blank
  const double *steps; // the unit of the last place that each column is written to; 0 if exact
} RuleRow;

// A row with a blank in the rule, or that divides by zero, breaks none. `=` allows half a step in
// each number, but takes whole numbers to be exact unless they are one whole side.
INTERNAL bool row_breaks_rule(const RowRule *rule, RuleRow row);

// The value of a column at which the sides are equal, if it enters them linearly; otherwise NaN.
INTERNAL double solve_row_rule(const RowRule *rule, RuleRow row, int column);

#endif
