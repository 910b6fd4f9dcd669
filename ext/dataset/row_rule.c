// Rules are worked out on numbers that carry a bound on their error, to the first order.
#include "dataset/row_rule.h"

// What arithmetic in doubles can lose, here or in the program that wrote the table.
#define ARITHMETIC_ERROR 1e-13

// Each level of brackets holds at most a sum and a product that wait for their next operand.
enum { RULE_STACK = 2 * DEEPEST_RULE + 8 };

typedef struct {
  double value, error;
} Inexact;

static Inexact rule_operand(const RuleStep *step, RuleRow row, bool allows_rounding) {
  if (step->column == NO_COLUMN)
    return (Inexact){step->number, ARITHMETIC_ERROR * fabs(step->number)};
  double value = row.values[step->column], unit = row.steps[step->column];
  bool is_rounded = allows_rounding && (unit < 1 || step->stands_alone);
  return (Inexact){value, ARITHMETIC_ERROR * fabs(value) + (is_rounded ? unit / 2 : 0)};
}

static Inexact rule_operation(char operation, Inexact a, Inexact b) {
  switch (operation) {
  case '+':
    return (Inexact){a.value + b.value, a.error + b.error};
  case '-':
    return (Inexact){a.value - b.value, a.error + b.error};
  case '*':
    return (Inexact){a.value * b.value,
                     a.error * fabs(b.value) + b.error * (fabs(a.value) + a.error)};
  default: {
    if (fabs(b.value) <= b.error) return (Inexact){NAN, 0};
    double ratio = a.value / b.value;
    return (Inexact){ratio, (a.error + b.error * fabs(ratio)) / (fabs(b.value) - b.error)};
  }
  }
}

static Inexact left_less_right(const RowRule *rule, RuleRow row) {
  Inexact stack[RULE_STACK];
  stack[0] = stack[1] = (Inexact){NAN, 0};
  int depth = 0;
  for (const RuleStep *step = rule->steps; step < rule->steps + rule->step_count; step++) {
    if (step->operation && depth >= 2) {
      depth--;
      stack[depth - 1] = rule_operation(step->operation, stack[depth - 1], stack[depth]);
    } else {
      assert(!step->operation && depth < RULE_STACK);
      stack[depth++] = rule_operand(step, row, rule->accepts == SIDES_ARE_EQUAL);
    }
  }
  assert(depth == 2);
  return rule_operation('-', stack[0], stack[1]);
}

bool row_breaks_rule(const RowRule *rule, RuleRow row) {
  Inexact difference = left_less_right(rule, row);
  if (isnan(difference.value)) return false;
  int outcome = difference.value < 0 ? LEFT_IS_LESS : LEFT_IS_GREATER;
  if (isfinite(difference.value) && fabs(difference.value) <= difference.error)
    outcome = SIDES_ARE_EQUAL;
  return !(rule->accepts & outcome);
}

// The line through two trials, which is then put to the test.
double solve_row_rule(const RowRule *rule, RuleRow row, int column) {
  double written = row.values[column], span = max_real(fabs(written), 1);
  row.values[column] = 0;
  double at_zero = left_less_right(rule, row).value;
  row.values[column] = span;
  double root = span * at_zero / (at_zero - left_less_right(rule, row).value);
  row.values[column] = root;
  Inexact rest = left_less_right(rule, row);
  row.values[column] = written;
  return fabs(rest.value) <= rest.error ? root + 0.0 : NAN;
}
