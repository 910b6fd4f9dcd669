// The aggregate and window functions of one column: the plain statistics, and five for each rule.
#include "functions/functions.h"
#include "functions/short_form.h"
#include "sql/parameters.h"
#include "store/fit_bytes.h"
#include "text/json.h"

// What a function gives; this is its variant. A rule's function also has the Rule as its data.
typedef enum {
  GIVES_QUANTILE,
  GIVES_MEDIAN,
  GIVES_IQR,
  GIVES_MAD,
  GIVES_SIGMA,
  GIVES_LOW_FENCE,
  GIVES_HIGH_FENCE,
  GIVES_FIT,
  GIVES_OUTLIER_LIST,
  GIVES_VERDICT // the short form: a count of outliers, or in a window the current row's verdict
} ColumnResult;

// The places of the parameters that follow x.
enum { QUANTILE_P, QUANTILE_TYPE };
enum { RULE_K, RULE_LOW, RULE_HIGH, MAX_COLUMN_PARAMETERS };

typedef struct {
  Aggregate base;
  SeenNotation notation;
  Constant parameters[MAX_COLUMN_PARAMETERS]; // one that was left out has its default
  Frame frame;

  // The last result, which holds until a row comes or goes.
  int64_t changes_at_result; // rows pushed plus rows popped; 0 before the first result
  double number;
  Fit fit;
  char *json;
} ColumnState;

static LongForm long_form_of_rule(const Function *function) {
  const Rule *rule = function->data;
  LongForm form = {.judge = "is_outlier", .row = "x"};
  sqlite3_snprintf(sizeof form.fit, form.fit, "%s_fit(x)", rule->name);
  return form;
}

static void read_quantile_parameters(Task *task, sqlite3_value **given, double *numbers) {
  static const Parameter p = {"p", 0, 1, "from 0 to 1", .required = true};
  static const Parameter type = {
      "type", 1, 9, "a whole number from 1 to 9", .fallback = DEFAULT_QUANTILE_TYPE, .whole = true};
  numbers[QUANTILE_P] = read_parameter(task, given[QUANTILE_P], p);
  numbers[QUANTILE_TYPE] = read_parameter(task, given[QUANTILE_TYPE], type);
}

static void read_rule_parameters(Task *task, const Rule *rule, sqlite3_value **given,
                                 double *numbers) {
  RuleSetting setting =
      read_rule_setting(task, rule, given[RULE_K], given[RULE_LOW], given[RULE_HIGH]);
  numbers[RULE_K] = setting.k;
  numbers[RULE_LOW] = setting.low;
  numbers[RULE_HIGH] = setting.high;
}

// `parameters` are the `count` arguments that follow x.
OUT_OF_LINE static void read_column_parameters(ColumnState *state, int count,
                                               sqlite3_value **parameters) {
  static const char *const names[] = {"argument 2", "argument 3", "argument 4"};
  Task *task = &state->base.task;
  const Function *function = state->base.function;
  sqlite3_value *given[MAX_COLUMN_PARAMETERS] = {0};
  for (int i = 0; i < count; i++) given[i] = parameters[i];

  double numbers[MAX_COLUMN_PARAMETERS] = {0};
  if (function->data) read_rule_parameters(task, function->data, given, numbers);
  if (function->variant == GIVES_QUANTILE) read_quantile_parameters(task, given, numbers);
  for (int i = 0; i < MAX_COLUMN_PARAMETERS; i++) {
    if (given[i]) {
      keep_constant(task, &state->parameters[i], names[i], given[i], numbers[i]);
    } else {
      state->parameters[i].number = numbers[i];
    }
  }
}

static inline bool column_parameters_are_repeated(const ColumnState *state, int count,
                                                  sqlite3_value **parameters) {
  for (int i = 0; i < count; i++) {
    if (!constant_is_repeated(&state->parameters[i], parameters[i])) return false;
  }
  return true;
}

static void column_begin(sqlite3_context *context, ColumnState *state) {
  frame_begin(&state->frame, &state->base.task);
  if (state->base.function->variant == GIVES_VERDICT) {
    check_short_form_sql(context, &state->base, long_form_of_rule);
  }
}

static void column_step(sqlite3_context *context, int count, sqlite3_value **arguments) {
  bool is_new;
  ColumnState *state = aggregate_state(context, sizeof *state, &is_new);
  if (!state) return;
  if (is_new) column_begin(context, state);
  if (is_new || !column_parameters_are_repeated(state, count - 1, arguments + 1)) {
    read_column_parameters(state, count - 1, arguments + 1);
  }
  double x = read_cell(&state->base.task, arguments[0], &state->notation);
  frame_push(&state->frame, x);
  aggregate_report(context, &state->base);
}

static void column_inverse(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count, (void)arguments;
  ColumnState *state = aggregate_state_if_any(context);
  if (state) frame_pop(&state->frame);
}

static char *outliers_json(ColumnState *state, const Fences *fences) {
  Task *task = &state->base.task;
  const double *values = frame_values(&state->frame);
  sqlite3_str *json = sqlite3_str_new(task_db(task));
  json_open(json, '[');
  for (int64_t i = 0; i < frame_rows(&state->frame) && task_tick(task, 4); i++) {
    if (side_is_outlier(fences_side(fences, values[i]))) json_number(json, values[i]);
  }
  json_close(json, ']');
  return task_finish_text(task, json);
}

// 1 for an outlier, 0 for an inlier, and NaN for a missing value or fence.
static double newest_row_verdict(const Frame *frame, const Fences *fences) {
  double newest = frame_values(frame)[frame_rows(frame) - 1];
  Side side = fences_side(fences, newest);
  return side == SIDE_UNKNOWN ? NAN : side_is_outlier(side);
}

// NaN if there are no fences. The sample leaves out infinities, which are all outliers.
static double count_frame_outliers(const Frame *frame, Sample *sample, const Fences *fences) {
  if (isnan(fences->low)) return NAN;
  return (double)(frame->infinite + sample_outside(sample, fences->low, fences->high));
}

static double compute_statistic(const ColumnState *state, Sample *sample) {
  switch (state->base.function->variant) {
  case GIVES_QUANTILE:
    return sample_quantile_of_type(sample, state->parameters[QUANTILE_P].number,
                                   (int)state->parameters[QUANTILE_TYPE].number);
  case GIVES_MEDIAN:
    return sample_quantile(sample, 0.5);
  case GIVES_IQR:
    return iqr_fences(sample, 0).spread;
  case GIVES_MAD:
    return sample_mad(sample, sample_quantile(sample, 0.5));
  default:
    assert(state->base.function->variant == GIVES_SIGMA);
    return sample_mean_sd(sample).sd;
  }
}

static void compute_by_rule(ColumnState *state, Sample *sample) {
  ColumnResult result = state->base.function->variant;
  RuleSetting setting = {.rule = state->base.function->data,
                         .k = state->parameters[RULE_K].number,
                         .low = state->parameters[RULE_LOW].number,
                         .high = state->parameters[RULE_HIGH].number};
  if (result == GIVES_FIT) {
    state->fit = fit_sample(&setting, sample, state->frame.skipped);
    return;
  }
  Fences fences = rule_fences(&setting, sample);
  if (result == GIVES_LOW_FENCE) {
    state->number = fences.low;
  } else if (result == GIVES_HIGH_FENCE) {
    state->number = fences.high;
  } else if (result == GIVES_OUTLIER_LIST) {
    state->json = outliers_json(state, &fences);
  } else if (state->base.is_window) {
    state->number = newest_row_verdict(&state->frame, &fences);
  } else {
    state->number = count_frame_outliers(&state->frame, sample, &fences);
  }
}

static void compute_from_sample(ColumnState *state, Sample *sample) {
  sqlite3_free(state->json);
  state->json = NULL;
  state->number = NAN;
  if (sample->count == 0) return;
  if (state->base.function->data) {
    compute_by_rule(state, sample);
  } else {
    state->number = compute_statistic(state, sample);
  }
}

// Needs no more memory, but loses the order of the rows.
static void compute_in_place(ColumnState *state) {
  Frame *frame = &state->frame;
  double *values = frame_values(frame);
  if (frame->skipped) copy_finite(values, values, frame_rows(frame));
  Sample sample;
  sample_of_array(&sample, frame->task, values, frame_count(frame));
  compute_from_sample(state, &sample);
}

static void compute_keeping_order(ColumnState *state) {
  Frame *frame = &state->frame;
  Scratch scratch = {0};
  Sample sample;
  sample_of_column(&sample, frame->task, frame_values(frame), frame_rows(frame), &scratch);
  compute_from_sample(state, &sample);
  sqlite3_free(scratch.values);
}

// The frame builds its indexes only from the second result on, since some frames never move.
static void compute_for_window(ColumnState *state) {
  int64_t changes = state->frame.queue.begin + state->frame.queue.end;
  if (state->changes_at_result == 0) {
    compute_keeping_order(state);
  } else if (state->changes_at_result != changes) {
    Sample sample;
    sample_of_frame(&sample, &state->frame);
    compute_from_sample(state, &sample);
  }
  state->changes_at_result = changes;
}

static void result_of_column(sqlite3_context *context, ColumnState *state) {
  const Function *function = state->base.function;
  if (function->variant == GIVES_OUTLIER_LIST) {
    result_json_text(context, state->json ? state->json : "[]");
  } else if (function->variant == GIVES_FIT && frame_count(&state->frame) > 0) {
    result_fit(context, &state->base.task, function->data, &state->fit);
  } else if (function->variant == GIVES_VERDICT && !isnan(state->number)) {
    sqlite3_result_int64(context, (int64_t)state->number);
  } else {
    result_real(context, state->number);
  }
  aggregate_report(context, &state->base);
}

// All but the list of outliers are NULL.
static void result_of_no_rows(sqlite3_context *context) {
  if (function_of(context)->variant == GIVES_OUTLIER_LIST) result_json_text(context, "[]");
}

static void column_value(sqlite3_context *context) {
  ColumnState *state = aggregate_state_if_any(context);
  if (!state && function_of(context)->variant == GIVES_VERDICT) {
    result_current_row_unknown(context, long_form_of_rule);
    return;
  }
  if (!state) {
    result_of_no_rows(context);
    return;
  }
  state->base.is_window = true;
  if (state->base.function->variant == GIVES_VERDICT &&
      !short_form_sees_current_row(&state->base, state->frame.queue.end)) {
    result_current_row_unknown(context, long_form_of_rule);
    return;
  }
  compute_for_window(state);
  result_of_column(context, state);
}

static void column_final(sqlite3_context *context) {
  ColumnState *state = aggregate_state_if_any(context);
  if (!state) {
    result_of_no_rows(context);
    return;
  }
  if (!state->base.is_window && task_ok(&state->base.task)) {
    if (state->base.function->variant == GIVES_OUTLIER_LIST) {
      compute_keeping_order(state);
    } else {
      compute_in_place(state);
    }
    result_of_column(context, state);
  }
  sqlite3_free(state->json);
  frame_end(&state->frame);
  task_end(&state->base.task);
}

static void define_rule_functions(Registry *registry, const Rule *rule, Callbacks callbacks) {
  static const struct {
    const char *suffix;
    int least_arguments, most_arguments;
    ColumnResult result;
  } forms[] = {
      {"low", 1, 2, GIVES_LOW_FENCE},
      {"high", 1, 2, GIVES_HIGH_FENCE},
      {"fit", 1, 2, GIVES_FIT},
      {"fit", 4, 4, GIVES_FIT}, // with the user's own fences
      {"outliers", 1, 2, GIVES_OUTLIER_LIST},
      {"outlier", 1, 2, GIVES_VERDICT},
  };
  for (int i = 0; i < COUNT_OF(forms); i++) {
    char name[32];
    sqlite3_snprintf(sizeof name, name, "%s_%s", rule->name, forms[i].suffix);
    callbacks.gives_json = forms[i].result == GIVES_OUTLIER_LIST;
    define_function(registry, (Definition){name, forms[i].least_arguments, forms[i].most_arguments,
                                           callbacks, forms[i].result, rule});
  }
}

void define_column_functions(Registry *registry) {
  const Callbacks window = {
      .step = column_step, .final = column_final, .value = column_value, .inverse = column_inverse};
  const Definition statistics[] = {
      {"quantile", 2, 3, window, .variant = GIVES_QUANTILE},
      {"median", 1, 1, window, .variant = GIVES_MEDIAN},
      {"iqr", 1, 1, window, .variant = GIVES_IQR},
      {"mad", 1, 1, window, .variant = GIVES_MAD},
      {"sigma", 1, 1, window, .variant = GIVES_SIGMA},
  };
  define_functions(registry, statistics, COUNT_OF(statistics));
  for (int number = 0; rule_by_number(number); number++) {
    define_rule_functions(registry, rule_by_number(number), window);
  }
}
