#include "tables/judging.h"

#include "stats/rules/auto.h"

const char *rule_choice(int index) {
  const Rule *rule = rule_by_number(index);
  return rule ? rule->name : NULL;
}

const Rule *chosen_rule(int choice) {
  return choice == NO_CHOICE ? auto_rule() : rule_by_number(choice);
}

RuleSetting rule_setting_of(Task *task, const Arguments *arguments) {
  const Rule *rule = chosen_rule(argument_choice(task, arguments, "arg_rule"));
  return read_rule_setting(task, rule, argument(arguments, "arg_k"),
                           argument(arguments, "fence_low"), argument(arguments, "fence_high"));
}

bool judges_totals(const RuleSetting *setting) {
  return setting->rule != auto_rule() || !isnan(setting->low) || !isnan(setting->high);
}

const double *values_with_codes(Task *task, const Column *column, int64_t rows) {
  if (column->tally.codes == 0) return column->values;
  double *values = arena_alloc(task, rows, sizeof *values);
  for (int64_t row = 0; values && row < rows; row++) {
    bool is_code = column_state(column, row) == STATE_CODE;
    values[row] = is_code ? number_as_written(column, row) : column->values[row];
  }
  return values;
}

int few_distinct_values(const double *values, int64_t rows) {
  double seen[3] = {NAN, NAN, NAN};
  int distinct = 0;
  for (int64_t row = 0; row < rows && distinct < 3; row++) {
    double x = values[row];
    if (x != seen[0] && x != seen[1] && isfinite(x)) seen[distinct++] = x;
  }
  return distinct;
}

bool is_spared(const Rule *rule, int distinct, const Fences *fences) {
  return rule != auto_rule() && (distinct <= 2 || fences->spread == 0);
}
