#include "stats/row_sample.h"

#include "base/random.h"
#include "stats/rules/auto.h"

static int32_t start_of_stretch(const RowSample *sample, int64_t stretch) {
  return (int32_t)((stretch * sample->table_rows + sample->count - 1) / sample->count);
}

int32_t sample_id(const RowSample *sample, int32_t position) {
  int32_t drawn = sample->by_stretch[(int64_t)position * sample->count / sample->table_rows];
  return sample->positions[drawn] == position ? drawn : sample->count + position;
}

void read_table_row(const DataTable *table, int32_t position, double *row) {
  int32_t source_row = group_row(table->rows, position);
  for (int i = 0; i < table->column_count; i++) row[i] = table->columns[i].values[source_row];
}

static void describe_sample_column(RowSample *sample, Task *task, int column, double *values) {
  for (int32_t i = 0; i < sample->count; i++) values[i] = sample_row(sample, i)[column];
  int32_t count = (int32_t)copy_finite(values, values, sample->count);
  sample->values[column] = rank_levels(task, values, (GroupRows){.count = count});
  Sample sorted;
  sample_of_array(&sorted, task, values, count);
  RuleSetting by_auto = rule_default(auto_rule());
  Fences fences = sample->fences[column] = rule_fences(&by_auto, &sorted);
  roundness_fit(&sample->roundness[column], task, &sample->values[column], fences.low, fences.high);
}

void row_sample_draw(RowSample *sample, Task *task, const DataTable *table) {
  sample->table_rows = table->rows.count;
  int32_t count = sample->count = (int32_t)min_int(table->rows.count, SAMPLE_ROWS);
  int width = table->column_count;
  sample->cells = task_alloc(task, (int64_t)count * width, sizeof(double));
  sample->positions = task_alloc(task, count, sizeof(int32_t));
  sample->by_stretch = all_rows(task, count);
  sample->is_category = task_alloc(task, width, sizeof(bool));
  sample->fences = task_alloc(task, width, sizeof(Fences));
  sample->roundness = task_alloc_zeroed(task, width, sizeof(Roundness));
  sample->values = task_alloc_zeroed(task, width, sizeof(Levels));
  if (!task_ok(task)) return;
  sample->width = width;
  Random random = random_begin(table->seed);
  random_choose(&random, sample->by_stretch, count, count);
  for (int32_t stretch = 0; stretch < count && task_tick(task, width); stretch++) {
    int32_t start = start_of_stretch(sample, stretch), row = sample->by_stretch[stretch];
    sample->positions[row] =
        start + random_below(&random, start_of_stretch(sample, stretch + 1) - start);
    read_table_row(table, sample->positions[row], sample_row(sample, row));
  }
  ArenaMark mark = arena_mark(task);
  double *scratch = arena_alloc(task, count, sizeof *scratch);
  for (int column = 0; column < width && task_tick(task, count); column++) {
    sample->is_category[column] = table->columns[column].is_category;
    sample->fences[column] = NO_FENCES;
    if (!sample->is_category[column]) describe_sample_column(sample, task, column, scratch);
  }
  arena_release(task, mark);
}

void row_sample_end(RowSample *sample) {
  for (int column = 0; column < sample->width; column++) levels_end(&sample->values[column]);
  sqlite3_free(sample->cells);
  sqlite3_free(sample->positions);
  sqlite3_free(sample->by_stretch);
  sqlite3_free(sample->is_category);
  sqlite3_free(sample->fences);
  sqlite3_free(sample->roundness);
  sqlite3_free(sample->values);
}
