#include "values/settings.h"

#include "base/decimal.h"
#include "stats/factor.h"

double read_parameter(Task *task, sqlite3_value *value, Parameter parameter) {
  Cell cell = value ? cell_of(task, value) : NULL_CELL;
  if (cell.type == SQLITE_NULL && !parameter.required) return parameter.fallback;
  double x = cell_spelling(cell, MARK_ANY).number;
  if (x >= parameter.least && x <= parameter.greatest && (!parameter.whole || x == floor(x))) {
    return x;
  }
  task_fail(task, "%s must be %s, not %s", parameter.name, parameter.range, cell_text(cell).text);
  return parameter.fallback;
}

void check_unchanged(Task *task, const char *name, double first, double now) {
  if (now == first || (isnan(first) && isnan(now))) return;
  task_fail(task, "%s changes from %s to %s; it must be the same for every row of a group", name,
            decimal_text(first).text, decimal_text(now).text);
}

static double read_bound(Task *task, sqlite3_value *value, const char *name) {
  return read_parameter(task, value,
                        (Parameter){name, -INFINITY, INFINITY, "a number", .fallback = NAN});
}

RuleSetting read_rule_setting(Task *task, const Rule *rule, sqlite3_value *k, sqlite3_value *low,
                              sqlite3_value *high) {
  RuleSetting setting = rule_default(rule);
  Parameter range = {"k", rule->least_k, rule->greatest_k, rule->k_range, .fallback = setting.k};
  if (k) setting.k = read_parameter(task, k, range);
  if (low) setting.low = read_bound(task, low, "the low fence");
  if (high) setting.high = read_bound(task, high, "the high fence");
  if (setting.low > setting.high) {
    task_fail(task, "the low fence, %s, is above the high fence, %s; swap them",
              decimal_text(setting.low).text, decimal_text(setting.high).text);
  }
  return setting;
}

void check_model_columns(Task *task, int count) {
  if (count <= MAX_MODEL_COLUMNS) return;
  task_fail(task, "%d columns are more than the limit of %d in a model; leave some out", count,
            MAX_MODEL_COLUMNS);
}

How read_how(Task *task, sqlite3_value *value, const char *name, int allowed) {
  Cell cell = cell_of(task, value);
  for (HowKind kind = 0; cell.type == SQLITE_TEXT && kind < HOW_NUMBER; kind++) {
    if (allowed >> kind & 1 && sqlite3_stricmp(cell.bytes, how_name(kind)) == 0) {
      return (How){.kind = kind};
    }
  }
  How how = {HOW_NUMBER, cell_spelling(cell, MARK_ANY).number};
  if (!isnan(how.number)) return how;
  char choices[128] = "";
  for (HowKind kind = 0; kind < HOW_NUMBER; kind++) {
    if (allowed >> kind & 1) sqlite3_snprintf(16, strchr(choices, 0), "'%s', ", how_name(kind));
  }
  task_fail(task, "%s must be %sor a number, not %s", name, choices, cell_text(cell).text);
  return how;
}
