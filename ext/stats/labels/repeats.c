#include "stats/labels/repeats.h"

#include "stats/labels/witness.h"

typedef struct {
  const Categorical *columns;
  int count;
  int32_t rows;
  uint64_t *hashes;    // by row: a sum over the columns, so that one can be taken out
  int32_t *first_rows; // of those that are alike, in order
} HashedRows;

static uint64_t hash_in_column(const HashedRows *table, int column, int32_t row) {
  return hash_mix((uint64_t)column << 32 | (uint32_t)table->columns[column].of_row[row]);
}

static HashedRows hash_rows(Task *task, const Categorical *columns, int count) {
  int32_t rows = columns[0].rows;
  HashedRows table = {columns, count, rows, arena_alloc_zeroed(task, rows, sizeof(uint64_t)),
                      arena_alloc(task, rows, sizeof(int32_t))};
  for (int column = 0; column < count && task_tick(task, rows); column++) {
    for (int32_t row = 0; row < rows; row++)
      table.hashes[row] += hash_in_column(&table, column, row);
  }
  return table;
}

enum { EVERY_ONE_COUNTS = -1 };

typedef struct {
  const HashedRows *table;
  int32_t row;
  int ignored; // a column, or EVERY_ONE_COUNTS
} WantedRow;

static bool is_wanted_row(const void *context, int32_t entry) {
  const WantedRow *wanted = context;
  const HashedRows *table = wanted->table;
  for (int column = 0; column < table->count; column++) {
    const int32_t *labels = table->columns[column].of_row;
    if (column != wanted->ignored && labels[wanted->row] != labels[table->first_rows[entry]])
      return false;
  }
  return true;
}

// Returns how many rows repeat an earlier one, and lists them if `repeats` is not NULL.
static int32_t count_repeats(Task *task, HashedRows *table, int ignored, Repeat *repeats) {
  HashIndex index = {0};
  int32_t count = 0;
  for (int32_t row = 0; row < table->rows && task_tick(task, 8); row++) {
    uint64_t hash = table->hashes[row];
    if (ignored != EVERY_ONE_COUNTS) hash -= hash_in_column(table, ignored, row);
    int32_t known = index.count;
    WantedRow wanted = {table, row, ignored};
    int32_t entry = hash_index_add(task, &index, hash, is_wanted_row, &wanted);
    if (entry == known) {
      table->first_rows[entry] = row;
    } else if (entry != NO_ENTRY) {
      if (repeats) repeats[count] = (Repeat){row, table->first_rows[entry], 0};
      count++;
    }
  }
  hash_index_end(&index);
  return count;
}

// The table without its repeats, which are no evidence of what chance does.
static const Categorical *distinct_rows(Task *task, const HashedRows *table, int32_t rows) {
  Categorical *columns = arena_alloc(task, table->count, sizeof *columns);
  for (int i = 0; i < table->count && task_ok(task); i++) {
    const Categorical *whole = &table->columns[i];
    columns[i] = (Categorical){rows, whole->labels, arena_alloc(task, rows, sizeof(int32_t)),
                               arena_alloc_zeroed(task, whole->labels, sizeof(int32_t))};
    for (int32_t row = 0; row < rows && task_tick(task, 1); row++) {
      columns[i].of_row[row] = whole->of_row[table->first_rows[row]];
      columns[i].counts[columns[i].of_row[row]]++;
    }
  }
  return columns;
}

// How a column of the distinct rows bears on the chance of a twin.
typedef struct {
  const Categorical *column;
  double repeated_share;
  double kappa;      // given the column that tells most of it, of those with more labels
  double near_share; // of the rows, those that repeat another in all but this column
} ColumnChance;

static const ColumnChance *column_chances(Task *task, const Categorical *columns, int count) {
  ColumnChance *chances = arena_alloc_zeroed(task, count, sizeof *chances);
  Associations associations = measure_associations(task, columns, count);
  HashedRows table = hash_rows(task, columns, count);
  for (int i = 0; i < count && task_ok(task); i++) {
    chances[i] =
        (ColumnChance){&columns[i], associations.coverage[i],
                       .near_share = (double)count_repeats(task, &table, i, NULL) / table.rows};
    for (int other = 0; other < count; other++) {
      int32_t more_labels = columns[other].labels - columns[i].labels;
      if (more_labels > 0 || (more_labels == 0 && other < i))
        chances[i].kappa = max_real(chances[i].kappa, kappa_given(&associations, other, i));
    }
  }
  return chances;
}

// The greater of two estimates. One multiplies the chances that another row agrees in each column.
// The other needs no model: where rows agree in all columns but one, some will agree in that too.
static double twins_by_chance(const HashedRows *table, const ColumnChance *chances, int32_t row) {
  double by_product = table->rows, by_near_twins = 0;
  for (int i = 0; i < table->count; i++) {
    const Categorical *column = chances[i].column;
    // A label that no other row has is repeated about as often as the column's others are.
    double others = max_real(column->counts[table->columns[i].of_row[row]] - 1,
                             chances[i].repeated_share + 1.0 / column->rows);
    double share = others / (column->rows + 2);
    by_product *= chances[i].kappa + (1 - chances[i].kappa) * share;
    by_near_twins += chances[i].near_share * share / (1 - share);
  }
  // Rows are more alike than pairs of columns show, and more so with each column.
  double clustering = min_real(pow(1.6, table->count - 1), 100);
  return max_real(clustering * by_product, by_near_twins);
}

static void weigh_repeats(Task *task, const HashedRows *table, Repeats repeats) {
  enum { RATE_ROUNDS = 10 };
  const double prior_copies = 1, prior_rows = 250;
  const double most_rate = 0.01; // more repeats than that may be by design
  double *twins = arena_alloc(task, repeats.count, sizeof *twins);
  const Categorical *distinct = distinct_rows(task, table, table->rows - repeats.count);
  if (!task_ok(task)) return;
  const ColumnChance *chances = column_chances(task, distinct, table->count);
  for (int32_t i = 0; i < repeats.count && task_tick(task, table->count); i++) {
    twins[i] = twins_by_chance(table, chances, repeats.items[i].row);
  }
  double copies = 0;
  for (int round = 0; round < RATE_ROUNDS && task_tick(task, repeats.count); round++) {
    double next = 0;
    for (int32_t i = 0; i < repeats.count; i++) {
      Repeat *repeat = &repeats.items[i];
      double others = max_real(0, copies - repeat->chance);
      double rate = min_real(most_rate, (prior_copies + others) / (prior_rows + table->rows));
      repeat->chance = rate / (rate + twins[i]);
      next += repeat->chance;
    }
    copies = next;
  }
}

Repeats find_repeats(Task *task, const Categorical *columns, int count) {
  assert(count > 0);
  Repeats repeats = {arena_alloc(task, columns[0].rows, sizeof(Repeat)), 0};
  ArenaMark mark = arena_mark(task);
  HashedRows table = hash_rows(task, columns, count);
  repeats.count = count_repeats(task, &table, EVERY_ONE_COUNTS, repeats.items);
  if (repeats.count > 0) weigh_repeats(task, &table, repeats);
  arena_release(task, mark);
  return repeats;
}
