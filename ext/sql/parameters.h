// The parameters that aggregates and table functions take alike, read and checked.
#ifndef OUTLIER_SQL_PARAMETERS_H
#define OUTLIER_SQL_PARAMETERS_H

#include "sql/cell.h"
#include "stats/rules/how.h"

// What a numeric parameter may be.
typedef struct {
  const char *name;
  double least, greatest;
  const char *range; // in words, after "must be"
  double fallback;   // for NULL
  bool whole, required;
} Parameter;

// `value` may be a null pointer, for an argument that was left out.
INTERNAL double read_parameter(Task *task, sqlite3_value *value, Parameter parameter);

// Fails unless a row's parameter is that of its group's first row.
INTERNAL void check_unchanged(Task *task, const char *name, double first, double now);

INTERNAL RuleSetting read_rule_setting(Task *task, const Rule *rule, sqlite3_value *k,
                                       sqlite3_value *low, sqlite3_value *high);

// For the predictors of a regression, and the columns of a multivariate method.
INTERNAL void check_model_columns(Task *task, int count);

// The words that a parameter may be.
typedef struct {
  const char *name; // of the parameter
  int count;
  const char *words[16];
  const char *otherwise; // what else it may be, as in "a number"; or NULL
} Choices;

// The index of the chosen word, in any letter case. Fails, and gives 0, for anything else.
INTERNAL int read_choice(Task *task, Cell cell, const Choices *choices);

// Which ways to replace a value make sense for a parameter.
typedef struct {
  bool for_gaps;  // it replaces missing values, which have no side
  bool has_table; // the other rows are at hand, and not only a fit
} HowUse;

INTERNAL How read_how(Task *task, sqlite3_value *value, const char *name, HowUse use);

#endif
