// How outlier_cells, outlier_summary and the report judge a column by a rule: the options that
// choose it, the cells that it sees, and the columns that '*' spares.
#ifndef OUTLIER_TABLES_JUDGING_H
#define OUTLIER_TABLES_JUDGING_H

#include "dataset/dataset.h"
#include "stats/rules/rule.h"

// The names of the rules, and the rule for one of them or for NO_CHOICE.
INTERNAL const char *rule_choice(int index);
INTERNAL const Rule *chosen_rule(int choice);

// clang-format off
#define RULE_ARGUMENTS {"arg_rule", "the rule", .choice = rule_choice}, {"arg_k", .title = "k"}
// clang-format on

// From the rule, k, fence_low and fence_high, where the function has them. The default is `auto`.
INTERNAL RuleSetting rule_setting_of(Task *task, const Arguments *arguments);

// To a named rule, and to the user's own bounds, a total is a number like any other.
INTERNAL bool judges_totals(const RuleSetting *setting);

// So is a code to a named rule. These are the column's own values, or a copy from the arena.
INTERNAL const double *values_with_codes(Task *task, const Column *column, int64_t rows);

// Counts the distinct finite values of a whole column, but only up to 3.
INTERNAL int few_distinct_values(const double *values, int64_t rows);

// Whether '*' keeps a rule away from a column, of which it would wipe out the ones among the zeros,
// or all that differs from a constant. `auto` takes that care itself.
INTERNAL bool is_spared(const Rule *rule, int distinct, const Fences *fences);

#endif
