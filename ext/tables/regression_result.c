#include "tables/regression_result.h"

#include "dataset/column_lists.h"

enum { RESPONSE_ROLE, WEIGHTS_ROLE, PREDICTORS_ROLE };

static bool level_precedes(void *column, int32_t a, int32_t b) {
  return cell_compare(column_level(column, a), column_level(column, b)) < 0;
}

// Levels sort as numbers if all spell one, as they do after .import, and otherwise as in ORDER BY.
static void sort_levels(Task *task, const Column *column, Ranked *levels) {
  int32_t count = (int32_t)column->levels.count;
  bool are_numbers = true;
  for (int32_t level = 0; level < count && task_tick(task, 16); level++) {
    double number = cell_number(column_level(column, level), MARK_ANY).number;
    levels[level] = (Ranked){.key = number, .row = level};
    are_numbers &= !isnan(number);
  }
  if (!task_ok(task)) return;
  for (int32_t level = 0; !are_numbers && level < count; level++) levels[level].key = 0;
  sort_ranked(task, levels, count, level_precedes, (void *)column);
}

static void number_levels(Task *task, const Column *column, int64_t rows,
                          struct SortedLevels *out) {
  int32_t count = (int32_t)column->levels.count;
  out->in_order = arena_alloc(task, count, sizeof *out->in_order);
  out->by_row = arena_alloc(task, rows, sizeof *out->by_row);
  int32_t *position_of = task_alloc(task, count, sizeof *position_of);
  if (!position_of) return;
  sort_levels(task, column, out->in_order);
  for (int32_t i = 0; i < count && task_ok(task); i++) position_of[out->in_order[i].row] = i;
  for (int64_t row = 0; row < rows && task_tick(task, 1); row++) {
    double level = column->values[row];
    out->by_row[row] = isnan(level) ? -1 : position_of[(int32_t)level];
  }
  sqlite3_free(position_of);
}

static bool set_has_column(const ColumnSet *set, int index) {
  for (int i = 0; i < set->count; i++) {
    if (set->columns[i]->index == index) return true;
  }
  return false;
}

static void check_categories(Task *task, const Dataset *data, sqlite3_value *names) {
  ColumnList listed = argument_columns(task, &data->source, names);
  for (int i = 0; i < listed.count; i++) {
    int index = listed.columns[i];
    const char *name = data->source.columns[index].name;
    if (set_has_column(&data->roles[RESPONSE_ROLE], index) ||
        set_has_column(&data->roles[WEIGHTS_ROLE], index)) {
      task_fail(task, "the response and the weights must be numbers, so take %s out of categories",
                name);
    } else if (!set_has_column(&data->roles[PREDICTORS_ROLE], index)) {
      task_fail(task,
                "categories lists %s, which is not a predictor; add it to the predictors, or take "
                "it out",
                name);
    }
  }
  sqlite3_free(listed.columns);
}

static void check_response_is_no_predictor(Task *task, const Dataset *data) {
  const Column *response = data->roles[RESPONSE_ROLE].columns[0];
  if (set_has_column(&data->roles[PREDICTORS_ROLE], response->index)) {
    task_fail(task, "%s is the response, and would predict itself; take it out of the predictors",
              response->name);
  }
}

static void check_weights(Task *task, const Dataset *data, const Column *weights) {
  CellCursor cursor = {0};
  for (int64_t row = 0; row < data->rows && task_tick(task, 1); row++) {
    if (weights->values[row] < 0) {
      task_fail(task, "the weight in column %s is %s in row %s; a weight must be 0 or more",
                weights->name, cell_text(column_cell(weights, row, &cursor)).text,
                dataset_row_name(data, row).text);
    }
  }
}

static void find_variables(Task *task, RegressionResult *result) {
  const Dataset *data = &result->listing.data;
  RegressionVariables *variables = &result->variables;
  variables->response = data->roles[RESPONSE_ROLE].columns[0]->values;
  if (data->roles[WEIGHTS_ROLE].count > 0) {
    const Column *weights = data->roles[WEIGHTS_ROLE].columns[0];
    check_weights(task, data, weights);
    variables->weights = weights->values;
  }
  variables->predictor_count = data->roles[PREDICTORS_ROLE].count;
  for (int i = 0; i < variables->predictor_count; i++) {
    const Column *column = data->roles[PREDICTORS_ROLE].columns[i];
    Predictor *predictor = &variables->predictors[i];
    predictor->name = column->name;
    if (column->has_levels) {
      number_levels(task, column, data->rows, &result->levels[i]);
      predictor->levels = result->levels[i].by_row;
    } else {
      predictor->values = column->values;
    }
  }
}

bool regression_read(Task *task, DatasetRequest request, RegressionResult *result) {
  const Arguments *arguments = request.arguments;
  request.roles[RESPONSE_ROLE] = (Role){"the response", argument(arguments, "arg_response"),
                                        .is_required = true, .is_single = true};
  request.roles[WEIGHTS_ROLE] =
      (Role){"weights", argument(arguments, "weights"), .is_single = true};
  request.roles[PREDICTORS_ROLE] =
      (Role){"the predictors", argument(arguments, "arg_predictors"), .is_required = true,
             .is_model = true, .named_categories = true};
  request.categories = argument(arguments, "categories");
  if (!listing_read(task, &request, &result->listing)) return false;
  check_categories(task, &result->listing.data, request.categories);
  check_response_is_no_predictor(task, &result->listing.data);
  ArenaMark mark = arena_mark(task);
  if (task_ok(task)) find_variables(task, result);
  arena_keep(task, mark, &result->memory);
  return task_ok(task);
}

void release_regression(TableResult *base) {
  RegressionResult *result = (RegressionResult *)base;
  kept_memory_end(&result->memory);
  listing_end(&result->listing);
}

void regression_fit_groups(Task *task, const RegressionResult *result, GroupFitter *fitter,
                           void *context) {
  const Dataset *source = &result->listing.data;
  RegressionData data;
  regression_data_begin(&data, task, &result->variables);
  for (int32_t group = 0; group < source->group_count && task_ok(task); group++) {
    if (regression_data_select(&data, dataset_group(source, group))) fitter(context, &data, group);
    dataset_name_group(task, source, group);
  }
  regression_data_end(&data);
}

void name_terms(const RegressionData *data, TermName *out) {
  const Terms *terms = &data->terms;
  out[0] = (TermName){.predictor = INTERCEPT_TERM};
  for (int i = 0; i < data->variables->predictor_count; i++) {
    for (int place = terms->first_place[i]; place < terms->first_place[i + 1]; place++) {
      out[place] = (TermName){.predictor = i, .level = terms->level[place]};
    }
  }
}

char *term_text(Task *task, const RegressionResult *result, TermName name) {
  if (name.predictor == INTERCEPT_TERM) return task_require(task, sqlite3_mprintf("(Intercept)"));
  const Column *column = result->listing.data.roles[PREDICTORS_ROLE].columns[name.predictor];
  if (!column->has_levels) return task_require(task, sqlite3_mprintf("%s", column->name));
  Cell level = column_level(column, result->levels[name.predictor].in_order[name.level].row);
  CellText literal = cell_text(level);
  const char *spelling = level.type == SQLITE_TEXT ? level.bytes : literal.text;
  return task_require(task, sqlite3_mprintf("%s=%s", column->name, spelling));
}
