// The arguments and options of the table functions, each a hidden column.
#ifndef OUTLIER_SQL_OPTIONS_H
#define OUTLIER_SQL_OPTIONS_H

#include "sql/parameters.h"

// A function's positional arguments come in this order.
typedef enum {
  ARG_SOURCE,
  ARG_COLUMNS,
  ARG_RESPONSE,
  ARG_PREDICTORS,
  ARG_RULE,
  ARG_K,
  ARG_METHOD,
  OPTION_KEY_COLUMN,
  OPTION_GROUP_BY,
  OPTION_ORDER_BY,
  OPTION_HOW,
  OPTION_HOW_HIGH,
  OPTION_HOW_MISSING,
  OPTION_FENCE_LOW,
  OPTION_FENCE_HIGH,
  OPTION_WINDOW_RADIUS,
  OPTION_WINDOW_LOOKBACK,
  OPTION_SCORE_THRESHOLD,
  OPTION_RANDOM_STATE,
  OPTION_SCALE_BY,
  OPTION_N_TREES,
  OPTION_N_NEIGHBORS,
  OPTION_EPS,
  OPTION_N_CLUSTERS,
  OPTION_COUNT
} Option;

#define OPTION_BIT(option) (UINT32_C(1) << (option))
#define OPTION_RANGE(first, last) (2 * OPTION_BIT(last) - OPTION_BIT(first))

// A null pointer for each one that was not given.
typedef struct {
  sqlite3_value *given[OPTION_COUNT];
} Options;

INTERNAL const char *option_name(Option option);

// Given, and not as NULL, which asks for the default.
static inline bool option_is_set(const Options *options, Option option) {
  return options->given[option] && sqlite3_value_type(options->given[option]) != SQLITE_NULL;
}

// The same as read_parameter(), under the option's name.
INTERNAL double option_number(Task *task, const Options *options, Option option,
                              Parameter parameter);

// The index of the chosen name, in any letter case; 0 by default. `name_of` is NULL past the last.
INTERNAL int option_choice(Task *task, const Options *options, Option option, const char *role,
                           const char *(*name_of)(int index));

// From the rule, k and the fences.
INTERNAL RuleSetting option_rule_setting(Task *task, const Options *options);

#endif
