#include "stats/impute/levels.h"

#include "base/hash_index.h"
#include "stats/order/ranking.h"

typedef struct {
  double value;
  int32_t frequency;
  int32_t level;
} LevelTally;

// The distinct values in the order in which they are met.
typedef struct {
  HashIndex index;
  LevelTally *tallies;
  int64_t capacity;
  double wanted;
} LevelTallies;

static bool tally_matches(const void *context, int32_t entry) {
  const LevelTallies *seen = context;
  return seen->tallies[entry].value == seen->wanted;
}

// Returns the value's entry, or NO_ENTRY on failure.
static int32_t tally_value(Task *task, LevelTallies *seen, double value) {
  int32_t known = seen->index.count;
  LevelTally *tallies =
      task_reserve(task, seen->tallies, &seen->capacity, known + 1, sizeof(LevelTally));
  if (!tallies) return NO_ENTRY;
  seen->tallies = tallies;
  seen->wanted = value == 0 ? 0 : value; // -0 must hash as 0 does
  uint64_t hash = hash_bytes(0, &seen->wanted, sizeof seen->wanted);
  int32_t entry = hash_index_add(task, &seen->index, hash, tally_matches, seen);
  if (entry == NO_ENTRY) return NO_ENTRY;
  if (entry == known) tallies[entry] = (LevelTally){.value = value};
  tallies[entry].frequency++;
  return entry;
}

static Levels levels_by_frequency(Task *task, LevelTally *tallies, int32_t count) {
  Ranked *order = task_alloc(task, count, sizeof *order);
  Levels levels = {task_alloc(task, count, sizeof(double)), 0};
  if (task_ok(task)) {
    for (int32_t i = 0; i < count; i++) order[i] = (Ranked){-tallies[i].frequency, i};
    sort_ranked(task, order, count, NULL, NULL);
  }
  for (; levels.count < count && task_tick(task, 1); levels.count++) {
    LevelTally *tally = &tallies[order[levels.count].row];
    tally->level = levels.count;
    levels.values[levels.count] = tally->value;
  }
  sqlite3_free(order);
  return levels;
}

Levels rank_levels(Task *task, const double *column, GroupRows rows, int32_t *level_at) {
  LevelTallies seen = {0};
  for (int32_t i = 0; i < rows.count && task_tick(task, 4); i++) {
    double value = column[group_row(rows, i)];
    int32_t entry = isfinite(value) ? tally_value(task, &seen, value) : NO_ENTRY;
    if (level_at) level_at[i] = entry;
  }
  Levels levels = levels_by_frequency(task, seen.tallies, seen.index.count);
  bool renumbers = level_at && seen.tallies;
  for (int32_t i = 0; renumbers && i < rows.count && task_tick(task, 1); i++) {
    if (level_at[i] != NO_ENTRY) level_at[i] = seen.tallies[level_at[i]].level;
  }
  hash_index_end(&seen.index);
  sqlite3_free(seen.tallies);
  return levels;
}
