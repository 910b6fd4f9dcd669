#include "stats/impute/variable.h"

#include "base/random.h"
#include "stats/rules/auto.h"

// Standard scores stop here, so that their squares fit a float.
#define FARTHEST_SCORE 1e12

static double to_scale(const Variable *variable, VariableScale scale, double x) {
  double in_units = x * variable->unit;
  return scale == SCALE_PLAIN ? in_units : asinh(in_units / variable->knee);
}

double variable_standardize(const Variable *variable, VariableScale scale, double x) {
  double z =
      (to_scale(variable, scale, x) - variable->moments[scale].mean) / variable->moments[scale].sd;
  return max_real(-FARTHEST_SCORE, min_real(FARTHEST_SCORE, z));
}

double variable_restore(const Variable *variable, VariableScale scale, double z) {
  double scaled = variable->moments[scale].mean + z * variable->moments[scale].sd;
  double x = (scale == SCALE_PLAIN ? scaled : variable->knee * sinh(scaled)) / variable->unit;
  return max_real(-DBL_MAX, min_real(DBL_MAX, x));
}

double variable_slope(const Variable *variable, VariableScale scale, double x) {
  double slope = variable->unit / variable->moments[scale].sd;
  if (scale == SCALE_PLAIN) return slope;
  double in_units = x * variable->unit;
  return slope / sqrt(in_units * in_units + variable->knee * variable->knee);
}

void code_cell(const Variables *table, CodedRows *rows, int column, int32_t position, double x) {
  const Variable *variable = &table->variables[column];
  bool is_number = !variable->source.is_category && variable->count > 0 && isfinite(x);
  const Level *level = variable->source.is_category ? find_level(&variable->levels, x) : NULL;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    float *score = coded_column(rows, column, scale) + position;
    *score = level ? (float)level->rank : NAN;
    if (is_number) *score = (float)variable_standardize(variable, scale, x);
  }
}

// Moves the values that are not gross errors to the front, and counts them.
static int64_t drop_gross_errors(Task *task, double *values, int64_t count) {
  Sample sample;
  sample_of_array(&sample, task, values, count);
  Fences fences = auto_fences(&sample, auto_rule()->default_k);
  int64_t kept = 0;
  for (int64_t i = 0; i < count; i++) {
    if (!side_is_outlier(fences_side(&fences, values[i]))) values[kept++] = values[i];
  }
  return kept;
}

// The knee of a positive column lies well under its values, so that it has plain logarithms. In
// another it is a small size, or a typical one if the column has both signs. Overwrites `scratch`.
static double choose_knee(Task *task, const Variable *variable, const double *values,
                          double *scratch) {
  int64_t sizes = 0;
  for (int32_t i = 0; i < variable->count; i++) {
    if (values[i] != 0) scratch[sizes++] = fabs(values[i]) * variable->unit;
  }
  if (sizes == 0) return 1;
  double size = variable->least > 0    ? variable->least * variable->unit / 4
                : variable->least == 0 ? array_quantile(task, scratch, sizes, 0.05)
                                       : array_quantile(task, scratch, sizes, 0.5);
  return max_real(size, 1 / FARTHEST_SCORE);
}

static void measure_scales(Task *task, Variable *variable, const double *values, double *scratch) {
  variable->unit = scale_for(max_real(fabs(variable->least), fabs(variable->greatest)));
  if (variable->least == 0 && variable->greatest == 0) variable->unit = 1;
  variable->knee = choose_knee(task, variable, values, scratch);
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    for (int32_t i = 0; i < variable->count && task_tick(task, 4); i++) {
      scratch[i] = to_scale(variable, scale, values[i]);
    }
    if (!task_ok(task)) return;
    Moments moments = moments_of(task, scratch, variable->count, scratch[0]);
    variable->moments[scale] = moments_mean_sd(&moments);
    // A constant is taken to be uncertain by about its own size.
    if (!(variable->moments[scale].sd > 0)) variable->moments[scale].sd = 1;
  }
}

static void summarize_numbers(Task *task, Variable *variable, const DataTable *source) {
  GroupRows rows = source->rows;
  ArenaMark mark = arena_mark(task);
  double *values = arena_alloc(task, 2 * (int64_t)rows.count, sizeof *values);
  int64_t count = 0;
  for (int32_t i = 0; values && i < rows.count; i++) {
    values[count] = variable->source.values[group_row(rows, i)];
    count += isfinite(values[count]);
  }
  if (count > 0 && !source->is_sound) count = drop_gross_errors(task, values, count);
  if (count > 0) {
    variable->count = (int32_t)count;
    variable->typical = array_median(task, values, count);
    variable->least = variable->greatest = values[0];
    for (int64_t i = 0; i < count; i++) {
      variable->least = min_real(variable->least, values[i]);
      variable->greatest = max_real(variable->greatest, values[i]);
    }
    variable->varies = variable->least < variable->greatest;
    measure_scales(task, variable, values, values + rows.count);
  }
  arena_release(task, mark);
}

static void describe_category(Task *task, Variable *variable, GroupRows rows) {
  variable->levels = rank_levels(task, variable->source.values, rows);
  if (variable->levels.count > 0) variable->typical = variable->levels.values[0];
  variable->varies = variable->levels.count > 1;
}

static int32_t *shuffled_positions(Task *task, int32_t count, Random *random) {
  enum { STRETCH = 1 << 16 };
  int32_t *positions = all_rows(task, count);
  for (int32_t done = 0; done < count; done += STRETCH) {
    int32_t length = (int32_t)min_int(count - done, STRETCH);
    if (!task_tick(task, 4 * (int64_t)length)) break;
    random_choose(random, positions + done, count - done, length);
  }
  return positions;
}

static void add_variable(Variables *table, Task *task, const DataTable *source) {
  int column = table->count++;
  Variable *variable = &table->variables[column];
  *variable = (Variable){.source = source->columns[column], .typical = NAN};
  table->coded.scores[column] = task_alloc(task, table->rows.count, SCALE_COUNT * sizeof(float));
  if (variable->source.is_category) {
    describe_category(task, variable, source->rows);
  } else {
    summarize_numbers(task, variable, source);
  }
  for (int32_t i = 0; i < table->rows.count && task_tick(task, 4); i++) {
    double x = variable_value(table, column, i);
    bool is_gross =
        !variable->source.is_category && (x < variable->least || x > variable->greatest);
    code_cell(table, &table->coded, column, i, is_gross ? NAN : x);
  }
}

void variables_begin(Variables *table, Task *task, const DataTable *source) {
  Random random = random_begin(source->seed);
  int32_t rows = source->rows.count;
  *table =
      (Variables){.rows = source->rows, .coded = {.count = rows}, .seed = hash_mix(random.counter)};
  table->shuffled = shuffled_positions(task, rows, &random);
  table->variables = task_alloc(task, source->column_count, sizeof(Variable));
  table->coded.scores = task_alloc(task, source->column_count, sizeof(float *));
  while (table->count < source->column_count && task_tick(task, rows))
    add_variable(table, task, source);
}

void variables_end(Variables *table) {
  for (int i = 0; i < table->count; i++) {
    levels_end(&table->variables[i].levels);
    sqlite3_free(table->coded.scores[i]);
  }
  sqlite3_free(table->variables);
  sqlite3_free(table->coded.scores);
  sqlite3_free(table->shuffled);
}
