#include "stats/levels.h"

#include "stats/order/ranking.h"

typedef struct {
  const Level *met;
  double value;
} WantedLevel;

static bool level_matches(const void *context, int32_t entry) {
  const WantedLevel *wanted = context;
  return wanted->met[entry].value == wanted->value;
}

static uint64_t hash_of_value(double value) {
  double unsigned_zero = value + 0.0; // -0 must hash as 0 does
  uint64_t bits;
  memcpy(&bits, &unsigned_zero, sizeof bits);
  return hash_mix(bits);
}

const Level *find_level(const Levels *levels, double value) {
  WantedLevel wanted = {levels->met, value};
  int32_t entry = hash_index_find(&levels->index, hash_of_value(value), level_matches, &wanted);
  return entry == NO_ENTRY ? NULL : &levels->met[entry];
}

static void count_value(Task *task, Levels *levels, double value) {
  int32_t known = levels->index.count;
  Level *met = task_reserve(task, levels->met, &levels->capacity, known + 1, sizeof *met);
  if (!met) return;
  levels->met = met;
  WantedLevel wanted = {met, value};
  int32_t entry =
      hash_index_add(task, &levels->index, hash_of_value(value), level_matches, &wanted);
  if (entry == NO_ENTRY) return;
  if (entry == known) met[entry] = (Level){.value = value};
  met[entry].frequency++;
  levels->total++;
}

Levels rank_levels(Task *task, const double *column, GroupRows rows) {
  Levels levels = {0};
  for (int32_t i = 0; i < rows.count && task_tick(task, 4); i++) {
    double value = column[group_row(rows, i)];
    if (isfinite(value)) count_value(task, &levels, value);
  }
  int32_t count = levels.index.count;
  ArenaMark mark = arena_mark(task);
  Ranked *order = arena_alloc(task, count, sizeof *order);
  levels.values = task_alloc(task, count, sizeof(double));
  if (levels.values) {
    for (int32_t i = 0; i < count; i++) order[i] = (Ranked){-levels.met[i].frequency, i};
    sort_ranked(task, order, count, NULL, NULL);
  }
  for (; levels.values && levels.count < count && task_tick(task, 1); levels.count++) {
    Level *level = &levels.met[order[levels.count].row];
    level->rank = levels.count;
    levels.values[levels.count] = level->value;
  }
  arena_release(task, mark);
  return levels;
}

void levels_end(Levels *levels) {
  sqlite3_free(levels->values);
  sqlite3_free(levels->met);
  hash_index_end(&levels->index);
}
