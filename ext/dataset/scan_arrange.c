// Putting a scan's rows into groups, and each group in order.
#include "dataset/scan.h"

#include "sql/result.h"
#include "sql/statement.h"
#include "stats/grouping.h"
#include "stats/order/ranking.h"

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

static bool groups_are_binary(Task *task, const Scan *scan) {
  const Source *source = &scan->source;
  bool binary = !source->is_view;
  for (int i = 0; binary && i < scan->group_by.count; i++) {
    const char *collation = NULL, *name = source->columns[scan->group_by.columns[i]].name;
    task_check(task, sqlite3_table_column_metadata(task_db(task), source->schema, source->name,
                                                   name, NULL, &collation, NULL, NULL, NULL));
    binary = sqlite3_stricmp(collation, "BINARY") == 0;
  }
  return binary;
}

// Hashing tells apart text that a collation may hold equal. SQLite is asked about the distinct
// values alone: a compound SELECT takes its collations from its first part, here an empty read of
// the source, and the unary + drops the affinity.
static sqlite3_stmt *prepare_collated_groups(Task *task, const Scan *scan) {
  sqlite3_str *sql = sqlite3_str_new(NULL);
  int width = scan->group_by.count;
  sqlite3_str_appendf(sql,
                      "WITH RECURSIVE tuples(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM tuples "
                      "WHERE n + 1 < %lld) SELECT n, min(n) OVER (PARTITION BY g0",
                      (long long)scan->group_values.count);
  for (int i = 1; i < width; i++) sqlite3_str_appendf(sql, ", g%d", i);
  sqlite3_str_appendall(sql, ") FROM (SELECT 0 AS n");
  for (int i = 0; i < width; i++) {
    const char *name = scan->source.columns[scan->group_by.columns[i]].name;
    sqlite3_str_appendf(sql, ", +s.\"%w\" AS g%d", name, i);
  }
  sqlite3_str_appendf(sql, " FROM %s AS s WHERE 0 UNION ALL SELECT n", scan->source.sql);
  for (int i = 0; i < width; i++) sqlite3_str_appendf(sql, ", " GROUP_READER "(?1, n, %d)", i);
  sqlite3_str_appendall(sql, " FROM tuples)");
  return statement_from_string(task, sql);
}

// Each group keeps the first of its spellings.
static void merge_collated_groups(Task *task, Scan *scan) {
  CellSet *found = &scan->group_values, merged = {.width = found->width};
  int32_t *new_number = task_alloc_zeroed(task, found->count, sizeof(int32_t));
  sqlite3_stmt *firsts = prepare_collated_groups(task, scan);
  if (firsts) task_check(task, sqlite3_bind_pointer(firsts, 1, found, GROUP_READER, NULL));
  while (new_number && statement_step(task, firsts)) {
    new_number[sqlite3_column_int(firsts, 0)] = sqlite3_column_int(firsts, 1);
  }
  sqlite3_finalize(firsts);
  for (int64_t i = 0; new_number && i < found->count && task_tick(task, 16); i++) {
    new_number[i] = cell_set_add(task, &merged, cell_set_tuple(found, new_number[i]));
  }
  for (int64_t row = 0; new_number && row < scan->rows && task_tick(task, 1); row++) {
    scan->group_of[row] = new_number[scan->group_of[row]];
  }
  sqlite3_free(new_number);
  cell_set_end(found);
  *found = merged;
}

static void collect_groups(Task *task, Scan *scan) {
  scan->group_count = scan->group_by.count > 0 ? (int32_t)scan->group_values.count : 1;
  if (!(scan->group_ends = task_alloc_zeroed(task, scan->group_count, sizeof(int32_t)))) return;
  if (scan->group_by.count == 0) {
    scan->group_ends[0] = (int32_t)scan->rows;
  } else {
    scan->arranged =
        arrange_by_group(task, scan->group_of, scan->rows, scan->group_ends, scan->group_count);
  }
  for (int32_t group = 0; group < scan->group_count; group++) {
    scan->largest_group = (int32_t)max_int(scan->largest_group, scan_group(scan, group).count);
  }
}

static bool tied_row_is_first(void *context, int32_t a, int32_t b) {
  Scan *scan = context;
  double low_a = scan->instants[a].low, low_b = scan->instants[b].low;
  if (low_a != low_b) return low_a < low_b;
  if (scan_is_by_rowid(scan)) return a < b;
  Cell key = scan_key(scan, a);
  return cell_compare(key, scan_key(scan, b)) < 0;
}

static bool group_is_in_order(Task *task, Scan *scan, GroupRows group) {
  for (int32_t i = 1; i < group.count && task_tick(task, 2); i++) {
    int32_t before = group_row(group, i - 1), row = group_row(group, i);
    double gap = scan->instants[row].high - scan->instants[before].high;
    if (gap < 0 || (!(gap > 0) && tied_row_is_first(scan, row, before))) return false;
  }
  return true;
}

static void check_instants(Task *task, Scan *scan) {
  for (int64_t row = 0; row < scan->rows && task_tick(task, 1); row++) {
    if (!isnan(scan->instants[row].high)) continue;
    task_fail(task, "the order_by column %s is missing in row %s; fill it in, or leave the row out",
              scan->source.columns[scan->order_by].name, cell_text(scan_key(scan, row)).text);
  }
}

static void order_groups(Task *task, Scan *scan) {
  check_instants(task, scan);
  Ranked *ranked = NULL;
  for (int32_t g = 0; g < scan->group_count && task_ok(task); g++) {
    GroupRows group = scan_group(scan, g);
    if (group_is_in_order(task, scan, group)) continue;
    if (!scan->arranged) scan->arranged = all_rows(task, (int32_t)scan->rows);
    if (!ranked) ranked = task_alloc(task, scan->largest_group, sizeof *ranked);
    if (!ranked || !scan->arranged) break;
    int32_t *rows = scan->arranged + group.begin;
    for (int32_t i = 0; i < group.count; i++) {
      ranked[i] = (Ranked){scan->instants[rows[i]].high, rows[i]};
    }
    sort_ranked(task, ranked, group.count, tied_row_is_first, scan);
    for (int32_t i = 0; i < group.count; i++) rows[i] = ranked[i].row;
  }
  sqlite3_free(ranked);
  sqlite3_free(scan->instants);
  scan->instants = NULL;
}

void scan_arrange_rows(Task *task, Scan *scan) {
  if (scan->group_values.has_text && !groups_are_binary(task, scan)) {
    merge_collated_groups(task, scan);
  }
  collect_groups(task, scan);
  if (scan->order_by != NO_COLUMN) order_groups(task, scan);
}
