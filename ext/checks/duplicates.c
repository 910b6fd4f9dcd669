// Rows that repeat an earlier one.
#include "checks/labels.h"
#include "stats/labels/repeats.h"

// An id that counts the rows: a load that runs twice numbers its copies anew.
static bool counts_the_rows(const LabelColumn *labels) {
  const Column *column = labels->column;
  if (column->kind != KIND_ID || column->has_levels || repeated_share(labels->now) > 0)
    return false;
  double least = INFINITY, greatest = -INFINITY;
  for (int32_t row = 0; row < labels->now->rows; row++) {
    least = min_real(column->values[row], least);
    greatest = max_real(column->values[row], greatest);
  }
  return greatest - least < 2.0 * labels->now->rows;
}

static bool is_blank_row(const Categorical *compared, int count, int32_t row) {
  for (int i = 0; i < count; i++) {
    if (compared[i].of_row[row] != NO_LABEL) return false;
  }
  return true;
}

void check_duplicates(Task *task, LabelTable *table) {
  ArenaMark mark = arena_mark(task);
  Categorical *compared = arena_alloc(task, table->count, sizeof *compared);
  int count = 0;
  bool has_unique = false;
  for (int i = 0; i < table->count && task_tick(task, table->data->rows); i++) {
    if (counts_the_rows(&table->columns[i])) continue;
    compared[count++] = table->now[i];
    has_unique |= table->now[i].counts[NO_LABEL] < 2 && repeated_share(&table->now[i]) == 0;
  }
  Repeats repeats = {0};
  if (count > 1 && !has_unique) repeats = find_repeats(task, compared, count);
  for (int32_t i = 0; i < repeats.count && task_tick(task, 64); i++) {
    Repeat repeat = repeats.items[i];
    if (repeat.chance < 0.5 || is_blank_row(compared, count, repeat.row)) continue;
    // Two real events can be alike in all that was recorded of them.
    Finding finding = {repeat.row, EVERY_COLUMN, CAUSE_DUPLICATE,
                       .confidence = min_real(repeat.chance, 0.9)};
    add_finding(task, table->findings, finding,
                "It repeats row %s in all %d columns%s, which chance would hardly do.",
                dataset_row_name(table->data, repeat.original).text, count,
                count < table->count ? " but the id" : "");
  }
  arena_release(task, mark);
}
