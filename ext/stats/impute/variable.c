#include "stats/impute/variable.h"

#include "base/random.h"
#include "stats/rules/auto.h"

// A column with zeros is raised by this share of its mean before its logarithm is taken.
#define LOG_OFFSET_SHARE 0.25

static double to_scale(const Variable *variable, VariableScale scale, double x) {
  double in_units = x * variable->standardizer[scale].unit;
  if (scale == SCALE_PLAIN || !variable->has_log) return in_units;
  return log(in_units + variable->log_offset);
}

double variable_standardize(const Variable *variable, VariableScale scale, double x) {
  const Standardizer *by = &variable->standardizer[scale];
  return (to_scale(variable, scale, x) - by->mean) / by->sd;
}

double variable_restore(const Variable *variable, VariableScale scale, double z) {
  const Standardizer *by = &variable->standardizer[scale];
  double in_units = by->mean + z * by->sd;
  if (scale == SCALE_LOG && variable->has_log) in_units = exp(in_units) - variable->log_offset;
  return max_real(variable->least, min_real(in_units / by->unit, variable->greatest));
}

void variable_hide(Variable *variable, int32_t position) {
  if (variable->source.is_category) {
    variable->level_at[position] = -1;
    return;
  }
  for (int scale = 0; scale < SCALE_COUNT; scale++) variable->standard[scale][position] = NAN;
}

void variable_show(Variable *variable, int32_t position, double x) {
  bool in_range = variable_in_range(variable, x);
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    variable->standard[scale][position] =
        in_range ? (float)variable_standardize(variable, scale, x) : NAN;
  }
}

// Moves the values that are not gross errors to the front, counts them, and notes their range.
static int64_t keep_plausible(Task *task, Variable *variable, double *values, int64_t count) {
  Sample sample;
  sample_of_array(&sample, task, values, count);
  Fences fences = auto_fences(&sample, auto_rule()->default_k);
  variable->typical = sample_quantile(&sample, 0.5);
  variable->least = INFINITY;
  variable->greatest = -INFINITY;
  int64_t kept = 0;
  for (int64_t i = 0; i < count; i++) {
    if (side_is_outlier(fences_side(&fences, values[i]))) continue;
    variable->least = min_real(variable->least, values[i]);
    variable->greatest = max_real(variable->greatest, values[i]);
    values[kept++] = values[i];
  }
  return kept;
}

static Standardizer standardizer_of(Task *task, const double *values, int64_t count, double unit) {
  Moments moments = moments_of(task, values, count, values[0]);
  MeanSd found = moments_mean_sd(&moments);
  return (Standardizer){unit, found.mean, found.sd};
}

// Overwrites the values, which are those within the variable's range.
static void choose_scales(Task *task, Variable *variable, double *values, int64_t count) {
  double unit = scale_for(max_real(fabs(variable->least), fabs(variable->greatest)));
  for (int64_t i = 0; i < count; i++) values[i] *= unit;
  Standardizer plain = standardizer_of(task, values, count, unit);
  variable->standardizer[SCALE_PLAIN] = plain;
  variable->standardizer[SCALE_LOG] = plain;
  if (variable->least < 0) return;

  variable->log_offset = variable->least * unit > 0 ? 0 : LOG_OFFSET_SHARE * plain.mean;
  for (int64_t i = 0; i < count && task_tick(task, 2); i++) {
    values[i] = log(values[i] + variable->log_offset);
  }
  Standardizer logged = standardizer_of(task, values, count, unit);
  variable->has_log = logged.sd > 0;
  if (variable->has_log) variable->standardizer[SCALE_LOG] = logged;
}

static void prepare_number(Task *task, Variable *variable, GroupRows rows, double *scratch) {
  const double *column = variable->source.values;
  for (int32_t i = 0; i < rows.count; i++) scratch[i] = column[group_row(rows, i)];
  int64_t count = copy_finite(scratch, scratch, rows.count);
  if (count == 0) return;
  count = keep_plausible(task, variable, scratch, count);
  if (!(variable->least < variable->greatest)) return;
  variable->varies = true;
  variable->count = (int32_t)count;
  choose_scales(task, variable, scratch, count);
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    variable->standard[scale] = task_alloc(task, rows.count, sizeof(float));
  }
  for (int32_t i = 0; i < rows.count && task_tick(task, 4); i++) {
    variable_show(variable, i, column[group_row(rows, i)]);
  }
}

static void prepare_category(Task *task, Variable *variable, GroupRows rows) {
  variable->level_at = task_alloc(task, rows.count, sizeof(int32_t));
  variable->levels = rank_levels(task, variable->source.values, rows, variable->level_at);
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

void variables_begin(Variables *table, Task *task, const ImputeTable *source) {
  Random random = random_begin(source->seed);
  *table = (Variables){.rows = source->rows, .seed = hash_mix(random.counter)};
  table->shuffled = shuffled_positions(task, source->rows.count, &random);
  table->variables = task_alloc(task, source->column_count, sizeof(Variable));
  double *scratch = task_alloc(task, source->rows.count, sizeof(double));
  while (table->count < source->column_count && task_tick(task, source->rows.count)) {
    Variable *variable = &table->variables[table->count];
    *variable = (Variable){.source = source->columns[table->count], .typical = NAN};
    table->count++;
    if (variable->source.is_category) {
      prepare_category(task, variable, source->rows);
    } else {
      prepare_number(task, variable, source->rows, scratch);
    }
  }
  sqlite3_free(scratch);
}

void variables_end(Variables *table) {
  for (int i = 0; i < table->count; i++) {
    Variable *variable = &table->variables[i];
    for (int scale = 0; scale < SCALE_COUNT; scale++) sqlite3_free(variable->standard[scale]);
    sqlite3_free(variable->levels.values);
    sqlite3_free(variable->level_at);
  }
  sqlite3_free(table->variables);
  sqlite3_free(table->shuffled);
}
