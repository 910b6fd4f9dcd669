#include "sql/parameters.h"

#include "text/decimal.h"

double read_parameter(Task *task, sqlite3_value *value, Parameter parameter) {
  Cell cell = value ? cell_of(task, value) : NULL_CELL;
  if (cell.type == SQLITE_NULL && !parameter.required) return parameter.fallback;
  double x = cell_number(cell, MARK_ANY).number;
  bool is_in_range = x >= parameter.least && x <= parameter.greatest;
  if (is_in_range && (!parameter.whole || x == floor(x))) return x;
  task_fail(task, "%s must be %s, not %s", parameter.name, parameter.range, cell_text(cell).text);
  return parameter.fallback;
}

bool constant_has_same_text(const Constant *constant, sqlite3_value *value) {
  const char *text = (const char *)sqlite3_value_text(value);
  if (!text || !constant->text[0]) return false;
  size_t length = (size_t)sqlite3_value_bytes(value);
  return length == strlen(constant->text) && memcmp(text, constant->text, length) == 0;
}

void keep_constant(Task *task, Constant *constant, const char *name, sqlite3_value *value,
                   double number) {
  double earlier = constant->number;
  bool is_same = number == earlier || (isnan(number) && isnan(earlier));
  if (constant_is_set(constant) && !is_same) {
    task_fail(task, "%s changes from %s to %s; it must be the same for every row of a group", name,
              decimal_text(earlier).text, decimal_text(number).text);
    return;
  }
  *constant = (Constant){.type = sqlite3_value_type(value), .number = number};
  if (constant->type != SQLITE_TEXT) return;
  Cell cell = cell_of(task, value);
  bool fits = cell.type == SQLITE_TEXT && cell.length < (int)sizeof constant->text;
  if (fits) memcpy(constant->text, cell.bytes, (size_t)cell.length);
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

int read_choice(Task *task, Cell cell, const Choices *choices) {
  for (int i = 0; cell.type == SQLITE_TEXT && i < choices->count; i++) {
    if (sqlite3_stricmp(cell.bytes, choices->words[i]) == 0) return i;
  }
  sqlite3_str *list = sqlite3_str_new(NULL);
  for (int i = 0; i < choices->count; i++) {
    bool is_last = i == choices->count - 1 && !choices->otherwise;
    if (i > 0) sqlite3_str_appendall(list, is_last ? " or " : ", ");
    sqlite3_str_appendf(list, "%Q", choices->words[i]);
  }
  if (choices->otherwise) sqlite3_str_appendf(list, ", or %s", choices->otherwise);
  char *text = task_finish_text(task, list);
  task_fail(task, "%s must be %s, not %s", choices->name, text, cell_text(cell).text);
  sqlite3_free(text);
  return 0;
}

static bool how_suits(const HowKind *kind, HowUse use) {
  if (use.for_gaps && kind->needs_side) return false;
  return use.has_table || kind->from_fit || kind->basis == FROM_NOTHING;
}

How read_how(Task *task, sqlite3_value *value, const char *name, HowUse use) {
  Cell cell = cell_of(task, value);
  double number = cell_number(cell, MARK_ANY).number;
  if (!isnan(number)) return how_of_number(number);
  Choices choices = {name, .otherwise = "a number"};
  const HowKind *kinds[COUNT_OF(choices.words)] = {0};
  const HowKind *kind;
  for (int i = 0; (kind = how_kind_at(i)); i++) {
    if (!how_suits(kind, use)) continue;
    kinds[choices.count] = kind;
    choices.words[choices.count++] = kind->name;
  }
  int chosen = read_choice(task, cell, &choices);
  return (How){.kind = kinds[chosen]};
}
