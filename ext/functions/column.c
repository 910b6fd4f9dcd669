// The aggregate and window functions of one column: the statistics, and each rule's five.
#include "functions/aggregate.h"
#include "functions/functions.h"
#include "sql/parameters.h"
#include "store/fit_bytes.h"
#include "text/json.h"

typedef enum {
  ASK_QUANTILE,
  ASK_MEDIAN,
  ASK_IQR,
  ASK_MAD,
  ASK_SIGMA,
  ASK_LOW,
  ASK_HIGH,
  ASK_FIT,
  ASK_OUTLIERS,
  ASK_OUTLIER
} Question;

enum { MAX_PARAMETERS = 3 };

// (k, low, high) for a rule, and (p, type) for quantile().
typedef struct {
  double values[MAX_PARAMETERS];
} Parameters;

typedef struct {
  Aggregate base;
  unsigned char marks;
  Parameters parameters;
  bool given_as_null[MAX_PARAMETERS];
  Frame frame;

  // The last answer, which holds until a row comes or goes.
  int64_t answered_at; // rows pushed plus rows popped
  double number;
  Fit fit;
  char *json;
} ColumnState;

OUT_OF_LINE static Parameters read_parameters(ColumnState *state, int count,
                                              sqlite3_value **arguments) {
  Task *task = &state->base.task;
  const Function *function = state->base.function;
  sqlite3_value *given[MAX_PARAMETERS] = {0};
  for (int i = 1; i < count; i++) {
    given[i - 1] = arguments[i];
    state->given_as_null[i - 1] = sqlite3_value_type(arguments[i]) == SQLITE_NULL;
  }
  if (function->data) {
    RuleSetting setting = read_rule_setting(task, function->data, given[0], given[1], given[2]);
    return (Parameters){{setting.k, setting.low, setting.high}};
  }
  if (function->variant != ASK_QUANTILE) return (Parameters){{0}};
  double p =
      read_parameter(task, given[0], (Parameter){"p", 0, 1, "from 0 to 1", .required = true});
  Parameter type = {"type",       1, 9, "a whole number from 1 to 9", DEFAULT_QUANTILE_TYPE,
                    .whole = true};
  return (Parameters){{p, read_parameter(task, given[1], type)}};
}

// One look at a parameter is enough unless it was 0, which is also what NULL reads as.
static inline bool parameters_look_unchanged(const ColumnState *state, int count,
                                             sqlite3_value **arguments) {
  for (int i = 0; i < count - 1; i++) {
    sqlite3_value *given = arguments[i + 1];
    double first = state->parameters.values[i];
    bool same = state->given_as_null[i]
                    ? sqlite3_value_type(given) == SQLITE_NULL
                    : sqlite3_value_double(given) == first &&
                          (first != 0 || sqlite3_value_type(given) <= SQLITE_FLOAT);
    if (!same) return false;
  }
  return true;
}

OUT_OF_LINE static void check_parameters(ColumnState *state, int count, sqlite3_value **arguments) {
  Parameters now = read_parameters(state, count, arguments);
  for (int i = 0; i < MAX_PARAMETERS; i++) {
    static const char *const names[] = {"argument 2", "argument 3", "argument 4"};
    check_unchanged(&state->base.task, names[i], state->parameters.values[i], now.values[i]);
  }
}

static void column_step(sqlite3_context *context, int count, sqlite3_value **arguments) {
  bool is_new;
  ColumnState *state = aggregate_state(context, sizeof *state, &is_new);
  if (!state) return;
  if (is_new) {
    frame_begin(&state->frame, &state->base.task);
    state->parameters = read_parameters(state, count, arguments);
  } else if (!parameters_look_unchanged(state, count, arguments)) {
    check_parameters(state, count, arguments);
  }
  frame_push(&state->frame, read_cell(&state->base.task, arguments[0], &state->marks));
  aggregate_report(context, &state->base);
}

static void column_inverse(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count, (void)arguments;
  ColumnState *state = aggregate_state_if_any(context);
  if (state) frame_pop(&state->frame);
}

static RuleSetting setting_of(const ColumnState *state) {
  const double *values = state->parameters.values;
  return (RuleSetting){state->base.function->data, values[0], values[1], values[2]};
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

static double answer_statistic(const ColumnState *state, Sample *sample) {
  const double *parameters = state->parameters.values;
  switch (state->base.function->variant) {
  case ASK_QUANTILE:
    return sample_quantile_of_type(sample, parameters[0], (int)parameters[1]);
  case ASK_MEDIAN:
    return sample_quantile(sample, 0.5);
  case ASK_IQR:
    return iqr_fences(sample, 0).spread;
  case ASK_MAD:
    return sample_mad(sample, sample_quantile(sample, 0.5));
  default:
    return sample_mean_sd(sample).sd;
  }
}

static double answer_outlier(ColumnState *state, Sample *sample, const Fences *fences) {
  if (state->base.is_window) {
    Side side = fences_side(fences, frame_values(&state->frame)[frame_rows(&state->frame) - 1]);
    return side == SIDE_UNKNOWN ? NAN : side_is_outlier(side);
  }
  if (isnan(fences->low)) return NAN;
  return (double)(state->frame.infinite + sample_outside(sample, fences->low, fences->high));
}

static void answer_question(ColumnState *state, Sample *sample) {
  Question question = state->base.function->variant;
  RuleSetting setting = setting_of(state);
  sqlite3_free(state->json);
  state->json = NULL;
  state->number = NAN;
  if (sample->count == 0) return;
  if (!setting.rule) {
    state->number = answer_statistic(state, sample);
  } else if (question == ASK_FIT) {
    state->fit = fit_sample(&setting, sample, state->frame.skipped);
  } else {
    Fences fences = rule_fences(&setting, sample);
    if (question == ASK_OUTLIERS) state->json = outliers_json(state, &fences);
    if (question == ASK_OUTLIER) state->number = answer_outlier(state, sample, &fences);
    if (question <= ASK_HIGH) state->number = question == ASK_LOW ? fences.low : fences.high;
  }
}

// Selecting in place needs no more memory, but loses the order of the rows.
static void answer_by_selection(ColumnState *state, bool keep_order) {
  Frame *frame = &state->frame;
  double *values = frame_values(frame);
  Scratch scratch = {0};
  Sample sample;
  if (keep_order) {
    sample_of_column(&sample, frame->task, values, frame_rows(frame), &scratch);
  } else {
    if (frame->skipped) copy_finite(values, values, frame_rows(frame));
    sample_of_array(&sample, frame->task, values, frame_count(frame));
  }
  answer_question(state, &sample);
  sqlite3_free(scratch.values);
}

// `state` is NULL if no row came.
static void give_answer(sqlite3_context *context, ColumnState *state) {
  Question question = (state ? state->base.function : function_of(context))->variant;
  if (question == ASK_OUTLIERS) {
    result_json_text(context, state && state->json ? state->json : "[]");
  }
  if (!state) return;
  if (question == ASK_FIT && frame_count(&state->frame) > 0) {
    result_fit(context, &state->base.task, state->base.function->data, &state->fit);
  } else if (question == ASK_OUTLIER && !isnan(state->number)) {
    sqlite3_result_int64(context, (int64_t)state->number);
  } else {
    result_real(context, state->number);
  }
  aggregate_report(context, &state->base);
}

static void column_value(sqlite3_context *context) {
  ColumnState *state = aggregate_state_if_any(context);
  const Function *function = state ? state->base.function : function_of(context);
  if (state) state->base.is_window = true;
  if (function->variant == ASK_OUTLIER &&
      !newest_row_is_current((Aggregate *)state, state ? state->frame.queue.end : 0)) {
    const Rule *rule = function->data;
    result_hidden_row(context, "is_outlier(%s_fit(x) OVER (...), x)", rule->name);
    return;
  }
  int64_t changes = state ? state->frame.queue.begin + state->frame.queue.end : 0;
  if (state && state->answered_at == 0) {
    answer_by_selection(state, true); // a frame that never moves needs no index
  } else if (state && state->answered_at != changes) {
    Sample sample;
    sample_of_frame(&sample, &state->frame);
    answer_question(state, &sample);
  }
  if (state) state->answered_at = changes;
  give_answer(context, state);
}

static void column_final(sqlite3_context *context) {
  ColumnState *state = aggregate_state_if_any(context);
  if (!state) {
    give_answer(context, NULL);
    return;
  }
  if (!state->base.is_window && task_ok(&state->base.task)) {
    answer_by_selection(state, state->base.function->variant == ASK_OUTLIERS);
    give_answer(context, state);
  }
  sqlite3_free(state->json);
  frame_end(&state->frame);
  task_end(&state->base.task);
}

void define_column_functions(Registry *registry) {
  const Callbacks window = {
      .step = column_step, .final = column_final, .value = column_value, .inverse = column_inverse};
  const Definition statistics[] = {
      {"quantile", 2, 3, window, .variant = ASK_QUANTILE},
      {"median", 1, 1, window, .variant = ASK_MEDIAN},
      {"iqr", 1, 1, window, .variant = ASK_IQR},
      {"mad", 1, 1, window, .variant = ASK_MAD},
      {"sigma", 1, 1, window, .variant = ASK_SIGMA},
  };
  define_functions(registry, statistics, COUNT_OF(statistics));

  static const char *const suffixes[] = {[ASK_LOW] = "low", "high", "fit", "outliers", "outlier"};
  const Rule *rule;
  for (int number = 0; (rule = rule_by_number(number)); number++) {
    for (Question question = ASK_LOW; question <= ASK_OUTLIER; question++) {
      char name[32];
      sqlite3_snprintf(sizeof name, name, "%s_%s", rule->name, suffixes[question]);
      Callbacks callbacks = window;
      callbacks.gives_json = question == ASK_OUTLIERS;
      define_function(registry, (Definition){name, 1, 2, callbacks, question, rule});
      if (question != ASK_FIT) continue;
      define_function(registry, (Definition){name, 4, 4, window, question, rule});
    }
  }
}
