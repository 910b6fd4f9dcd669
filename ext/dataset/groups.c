// Putting a dataset's rows into groups, as GROUP BY would, and naming rows and groups.
#include "dataset/internal_functions.h"
#include "dataset/steps.h"
#include "sql/cell_tuple.h"
#include "sql/result.h"
#include "sql/statement.h"

#define GROUP_READER "outlier_internal_group"

// (groups, tuple, column): one of the distinct values that hashing found.
static void give_group_value(sqlite3_context *context, int count, sqlite3_value **arguments) {
  const CellSet *groups = internal_argument(context, count, arguments, GROUP_READER);
  if (!groups) return;
  const Cell *tuple = cell_set_tuple(groups, sqlite3_value_int(arguments[1]));
  result_cell(context, tuple[sqlite3_value_int(arguments[2])]);
}

void define_group_reader(Registry *registry) {
  Callbacks callbacks = {.scalar = give_group_value, .direct_only = true};
  define_function(registry, (Definition){GROUP_READER, 3, 3, .callbacks = callbacks});
}

static bool groups_are_binary(Task *task, const Dataset *data) {
  const Source *source = &data->source;
  bool binary = !source->is_view;
  for (int i = 0; binary && i < data->group_by.count; i++) {
    const char *collation = NULL, *name = source->columns[data->group_by.columns[i]].name;
    task_check(task, sqlite3_table_column_metadata(task_db(task), source->schema, source->name,
                                                   name, NULL, &collation, NULL, NULL, NULL));
    binary = sqlite3_stricmp(collation, "BINARY") == 0;
  }
  return binary;
}

// Hashing tells apart text that a collation may hold equal. SQLite is asked about the distinct
// values alone: a compound SELECT takes its collations from its first part, here an empty read of
// the source, and the unary + drops the affinity.
static sqlite3_stmt *prepare_collated_groups(Task *task, const Dataset *data) {
  sqlite3_str *sql = sqlite3_str_new(NULL);
  int width = data->group_by.count;
  sqlite3_str_appendf(sql,
                      "WITH RECURSIVE tuples(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM tuples "
                      "WHERE n + 1 < %lld) SELECT n, min(n) OVER (PARTITION BY g0",
                      (long long)data->group_values.count);
  for (int i = 1; i < width; i++) sqlite3_str_appendf(sql, ", g%d", i);
  sqlite3_str_appendall(sql, ") FROM (SELECT 0 AS n");
  for (int i = 0; i < width; i++) {
    const char *name = data->source.columns[data->group_by.columns[i]].name;
    sqlite3_str_appendf(sql, ", +s.\"%w\" AS g%d", name, i);
  }
  sqlite3_str_appendf(sql, " FROM %s AS s WHERE 0 UNION ALL SELECT n", data->source.sql);
  for (int i = 0; i < width; i++) sqlite3_str_appendf(sql, ", " GROUP_READER "(?1, n, %d)", i);
  sqlite3_str_appendall(sql, " FROM tuples)");
  return statement_from_string(task, sql);
}

// Each group keeps the first of its spellings.
static void merge_collated_groups(Task *task, Dataset *data) {
  CellSet *found = &data->group_values, merged = {.width = found->width};
  int32_t *new_number = arena_alloc_zeroed(task, found->count, sizeof(int32_t));
  sqlite3_stmt *firsts = prepare_collated_groups(task, data);
  if (firsts) task_check(task, sqlite3_bind_pointer(firsts, 1, found, GROUP_READER, NULL));
  while (new_number && statement_step(task, firsts)) {
    new_number[sqlite3_column_int(firsts, 0)] = sqlite3_column_int(firsts, 1);
  }
  sqlite3_finalize(firsts);
  for (int64_t i = 0; new_number && i < found->count && task_tick(task, 16); i++) {
    new_number[i] = cell_set_add(task, &merged, cell_set_tuple(found, new_number[i]));
  }
  for (int64_t row = 0; new_number && row < data->rows && task_tick(task, 1); row++) {
    data->group_of[row] = new_number[data->group_of[row]];
  }
  cell_set_end(found);
  *found = merged;
}

void collect_groups(Task *task, Dataset *data) {
  if (data->group_values.has_text && !groups_are_binary(task, data))
    merge_collated_groups(task, data);
  data->group_count = data->group_by.count > 0 ? (int32_t)data->group_values.count : 1;
  data->group_ends = task_alloc_zeroed(task, data->group_count, sizeof(int32_t));
  if (!data->group_ends) return;
  if (data->group_by.count == 0) {
    data->group_ends[0] = (int32_t)data->rows;
  } else {
    data->arranged =
        arrange_by_group(task, data->group_of, data->rows, data->group_ends, data->group_count);
  }
  for (int32_t group = 0; group < data->group_count; group++) {
    data->largest_group = (int32_t)max_int(data->largest_group, dataset_group(data, group).count);
  }
}

void sample_of_group(Sample *sample, Task *task, const double *column, GroupRows group,
                     Scratch *scratch) {
  if (!group.rows) {
    sample_of_column(sample, task, column + group.begin, group.count, scratch);
    return;
  }
  double *values = scratch_room(task, scratch, group.count);
  int64_t count = 0;
  for (int32_t i = 0; values && i < group.count && task_tick(task, 2); i++) {
    values[count] = column[group_row(group, i)];
    if (isfinite(values[count])) count++;
  }
  sample_of_array(sample, task, values, count);
}

CellText dataset_row_name(const Dataset *data, int64_t row) {
  if (data->key.count == 0) return cell_text(integer_cell(row + 1));
  Cell key[MAX_KEY_COLUMNS];
  KeyCursor cursor = {0};
  dataset_key(data, row, &cursor, key);
  return tuple_text(key, data->key.count);
}

void dataset_name_group(Task *task, const Dataset *data, int32_t group) {
  if (!task->message || data->group_by.count == 0) return;
  CellText name = tuple_text(cell_set_tuple(&data->group_values, group), data->group_by.count);
  task_amend(task, "; this is in group ", name.text);
}
