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

void sample_of_group(Sample *sample, Task *task, const Column *column, GroupRows group,
                     Scratch *scratch) {
  if (!group.rows) {
    sample_of_column(sample, task, column->values + group.begin, group.count, scratch);
    return;
  }
  double *values = scratch_room(task, scratch, group.count);
  int64_t count = 0;
  for (int32_t i = 0; values && i < group.count && task_tick(task, 2); i++) {
    values[count] = column->values[group_row(group, i)];
    if (isfinite(values[count])) count++;
  }
  sample_of_array(sample, task, values, count);
}

int few_distinct_values(const Column *column, int64_t rows) {
  double seen[3] = {NAN, NAN, NAN};
  int distinct = 0;
  for (int64_t row = 0; row < rows && distinct < 3; row++) {
    double x = column->values[row];
    if (x != seen[0] && x != seen[1] && isfinite(x)) seen[distinct++] = x;
  }
  return distinct;
}

bool is_spared(const Rule *rule, int distinct, const Fences *fences) {
  return rule != auto_rule() && (distinct <= 2 || fences->spread == 0);
}
