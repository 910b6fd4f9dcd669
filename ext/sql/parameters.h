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

// An aggregate's parameter, which must be the same for every row of a group. Starts zeroed.
// For each row that fails constant_is_repeated(), read the value and call keep_constant().
typedef struct {
  double number; // what it reads as
  int type;      // the SQL type in which it last came; 0 before the first row
  char text[12]; // how it was spelled, if that was text short enough to keep; else empty
} Constant;

static inline bool constant_is_set(const Constant *constant) { return constant->type != 0; }

INTERNAL bool constant_has_same_text(const Constant *constant, sqlite3_value *value);

// The quick test for each row. Text is compared as text, since SQLite would read '1 junk' as 1.
static inline bool constant_is_repeated(const Constant *constant, sqlite3_value *value) {
  int type = sqlite3_value_type(value);
  if (type != constant->type) return false;
  if (type == SQLITE_FLOAT || type == SQLITE_INTEGER) {
    return sqlite3_value_double(value) == constant->number;
  }
  return type == SQLITE_NULL || (type == SQLITE_TEXT && constant_has_same_text(constant, value));
}

// Keeps `number`, which `value` was read as. Fails if an earlier row gave another number.
INTERNAL void keep_constant(Task *task, Constant *constant, const char *name, sqlite3_value *value,
                            double number);

// Each value may be a null pointer, as for read_parameter().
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
