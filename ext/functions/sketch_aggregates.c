// column_sketch(), ols_sketch() and sketch_merge(): summaries that can be merged.
#include "functions/aggregate.h"
#include "functions/functions.h"
#include "sql/parameters.h"
#include "stats/sketch/column_sketch.h"
#include "store/sketch_bytes.h"

// The three functions differ only in what they add, so they share their state and their xFinal.
typedef struct {
  Aggregate base;
  FitKind kind; // FIT_NONE while sketch_merge() has met only NULL
  ColumnSketch column;
  OlsSketch ols;
  int width;               // of the sketches that sketch_merge() has met
  int64_t merged_rows;     // that they stand for
  SeenNotation notation[]; // for each argument
} SketchState;

static inline SketchState *sketch_state(sqlite3_context *context, int count, bool *is_new) {
  size_t size = sizeof(SketchState) + (size_t)count * sizeof(SeenNotation);
  return aggregate_state(context, size, is_new);
}

static void column_sketch_step(sqlite3_context *context, int count, sqlite3_value **arguments) {
  bool is_new;
  SketchState *state = sketch_state(context, count, &is_new);
  if (!state) return;
  if (is_new) state->kind = FIT_COLUMN_SKETCH;
  Task *task = &state->base.task;
  column_sketch_add(task, &state->column, read_cell(task, arguments[0], state->notation));
  aggregate_report(context, &state->base);
}

static void ols_sketch_step(sqlite3_context *context, int count, sqlite3_value **arguments) {
  bool is_new;
  SketchState *state = sketch_state(context, count, &is_new);
  if (!state) return;
  Task *task = &state->base.task;
  if (is_new) {
    state->kind = FIT_OLS_SKETCH;
    if (count == 0) task_fail(task, "no arguments; give the response and then the predictors");
    check_model_columns(task, count - 1);
    ols_sketch_begin(task, &state->ols, count);
  }
  if (task_ok(task)) {
    double *row = ols_sketch_next_row(&state->ols);
    for (int i = 0; i < count; i++) row[i] = read_cell(task, arguments[i], &state->notation[i]);
    ols_sketch_admit(task, &state->ols);
  }
  aggregate_report(context, &state->base);
}

// The first sketch settles what the others must be. Returns task_ok().
static bool admit_sketch(SketchState *state, SketchHeader header) {
  Task *task = &state->base.task;
  if (state->kind == FIT_NONE) {
    state->kind = header.kind;
    state->width = header.width;
    if (header.kind == FIT_OLS_SKETCH) ols_sketch_begin(task, &state->ols, header.width);
  }
  state->merged_rows += header.n + header.missing;
  if (header.kind != state->kind) {
    task_fail(task, "the sketch of a column cannot be merged with that of a regression; merge "
                    "each kind apart");
  } else if (header.width != state->width) {
    task_fail(task,
              "the regressions differ in their number of predictors, %d and %d; give "
              "ols_sketch the same columns each time",
              state->width - 1, header.width - 1);
  } else if (state->merged_rows > MAX_SKETCH_ROWS) {
    task_fail(task, "the sketches stand for more than the limit of 10^14 rows; merge fewer");
  }
  return task_ok(task);
}

static void merge_stored_sketch(SketchState *state, StoredSketch stored) {
  Task *task = &state->base.task;
  if (state->kind == FIT_COLUMN_SKETCH) {
    state->column.missing += stored.header.missing;
    column_sketch_add_digest(task, &state->column, read_column_sketch(task, stored));
    return;
  }
  OlsSketch other = {0};
  if (read_ols_sketch(task, stored, &other)) ols_sketch_merge(task, &state->ols, &other);
  ols_sketch_end(&other);
}

static void sketch_merge_step(sqlite3_context *context, int count, sqlite3_value **arguments) {
  bool is_new;
  SketchState *state = sketch_state(context, count, &is_new);
  if (!state) return;
  StoredSketch stored;
  if (open_sketch(&state->base.task, arguments[0], &stored) && admit_sketch(state, stored.header)) {
    merge_stored_sketch(state, stored);
  }
  aggregate_report(context, &state->base);
}

static void result_of_sketch(sqlite3_context *context, SketchState *state) {
  Task *task = &state->base.task;
  if (state->kind == FIT_COLUMN_SKETCH) {
    const Digest *digest = column_sketch_digest(task, &state->column);
    if (digest) result_column_sketch(context, task, digest, state->column.missing);
  } else if (state->kind == FIT_OLS_SKETCH) {
    ols_sketch_flush(task, &state->ols);
    result_ols_sketch(context, task, &state->ols);
  }
  aggregate_report(context, &state->base);
}

static void sketch_final(sqlite3_context *context) {
  SketchState *state = aggregate_state_if_any(context);
  if (!state) return;
  if (task_ok(&state->base.task)) result_of_sketch(context, state);
  column_sketch_end(&state->column);
  ols_sketch_end(&state->ols);
  task_end(&state->base.task);
}

void define_sketch_aggregates(Registry *registry) {
  const Definition definitions[] = {
      {"column_sketch", 1, 1, .callbacks = {.step = column_sketch_step, .final = sketch_final}},
      {"ols_sketch", ANY_ARGUMENTS, ANY_ARGUMENTS,
       .callbacks = {.step = ols_sketch_step, .final = sketch_final}},
      {"sketch_merge", 1, 1, .callbacks = {.step = sketch_merge_step, .final = sketch_final}},
  };
  define_functions(registry, definitions, COUNT_OF(definitions));
}
