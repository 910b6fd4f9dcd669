// sketch_fit(): an ordinary fit from a sketch.
#include "functions/functions.h"
#include "sql/parameters.h"
#include "sql/result.h"
#include "stats/rules/auto.h"
#include "store/fit_bytes.h"
#include "store/sketch_bytes.h"

// `name` may be a null pointer, for an argument that was left out.
static const Rule *read_sketch_rule(Task *task, sqlite3_value *name) {
  if (!name || sqlite3_value_type(name) == SQLITE_NULL) return auto_rule();
  Cell cell = cell_of(task, name);
  Choices choices = {.name = "rule"};
  const Rule *rules[COUNT_OF(choices.words)] = {0};
  for (int number = 0; rule_by_number(number); number++) {
    const Rule *rule = rule_by_number(number);
    if (!rule->needs_every_value) {
      rules[choices.count] = rule;
      choices.words[choices.count++] = rule->name;
    } else if (cell.type == SQLITE_TEXT && sqlite3_stricmp(cell.bytes, rule->name) == 0) {
      task_fail(task,
                "the rule %Q needs every value, and a sketch does not keep them; choose "
                "another rule, or use %s_fit(x) on the rows",
                rule->name, rule->name);
    }
  }
  return rules[read_choice(task, cell, &choices)];
}

static void fit_column_sketch(sqlite3_context *context, Task *task, StoredSketch stored,
                              const RuleSetting *setting) {
  Digest digest = read_column_sketch(task, stored);
  if (digest.n > 0) {
    WeightedValues values = digest_values(task, &digest);
    if (task_ok(task)) {
      Sample sample;
      sample_of_weighted(&sample, task, &values);
      Fit fit = fit_sample(setting, &sample, stored.header.missing);
      result_fit(context, task, setting->rule, &fit);
    }
  }
  digest_end(&digest);
}

static void fit_ols_sketch(sqlite3_context *context, Task *task, StoredSketch stored) {
  OlsSketch sketch = {0};
  if (read_ols_sketch(task, stored, &sketch) && sketch.n > 0) {
    OlsModel model = ols_sketch_solve(task, &sketch);
    if (model.totals) result_model(context, task, &model);
  }
  ols_sketch_end(&sketch);
}

static bool any_is_given(int count, sqlite3_value **values) {
  for (int i = 0; i < count; i++) {
    if (sqlite3_value_type(values[i]) != SQLITE_NULL) return true;
  }
  return false;
}

static void sketch_fit(sqlite3_context *context, int count, sqlite3_value **arguments) {
  Task task = function_task(function_of(context));
  const Rule *rule = read_sketch_rule(&task, count > 1 ? arguments[1] : NULL);
  RuleSetting setting = read_rule_setting(&task, rule, count > 2 ? arguments[2] : NULL, NULL, NULL);
  StoredSketch stored;
  if (open_sketch(&task, arguments[0], &stored)) {
    if (stored.header.kind == FIT_COLUMN_SKETCH) {
      fit_column_sketch(context, &task, stored, &setting);
    } else if (any_is_given(count - 1, arguments + 1)) {
      task_fail(&task, "the sketch is of a regression, which has no rule or k; leave them out");
    } else {
      fit_ols_sketch(context, &task, stored);
    }
  }
  result_end_task(context, &task);
}

void define_sketch_fit(Registry *registry) {
  define_function(registry, (Definition){"sketch_fit", 1, 3, .callbacks = {.scalar = sketch_fit}});
}
