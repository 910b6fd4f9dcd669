#include "sql/options.h"

const char *option_name(Option option) {
  static const char *const names[OPTION_COUNT] = {
      "arg_source",      "arg_columns",     "arg_response", "arg_predictors",
      "arg_rule",        "arg_k",           "arg_method",   "key_column",
      "group_by",        "order_by",        "how",          "how_high",
      "how_missing",     "fence_low",       "fence_high",   "window_radius",
      "window_lookback", "score_threshold", "random_state", "scale_by",
      "n_trees",         "n_neighbors",     "eps",          "n_clusters"};
  return names[option];
}

double option_number(Task *task, const Options *options, Option option, Parameter parameter) {
  parameter.name = option_name(option);
  return read_parameter(task, options->given[option], parameter);
}

int option_choice(Task *task, const Options *options, Option option, const char *role,
                  const char *(*name_of)(int index)) {
  if (!option_is_set(options, option)) return 0;
  Choices choices = {.name = role};
  for (; name_of(choices.count); choices.count++)
    choices.words[choices.count] = name_of(choices.count);
  return read_choice(task, cell_of(task, options->given[option]), &choices);
}

static const char *rule_name(int number) {
  return rule_by_number(number) ? rule_by_number(number)->name : NULL;
}

RuleSetting option_rule_setting(Task *task, const Options *options) {
  const Rule *rule = rule_by_number(option_choice(task, options, ARG_RULE, "the rule", rule_name));
  return read_rule_setting(task, rule, options->given[ARG_K], options->given[OPTION_FENCE_LOW],
                           options->given[OPTION_FENCE_HIGH]);
}
