// outlier_cells(source, columns [, rule [, k]]): a row for each outlying cell.
#include "sql/result.h"
#include "tables/cell_search.h"
#include "tables/table_function.h"

enum {
  CELL_COL = FIRST_OWN_COLUMN,
  CELL_VALUE,
  CELL_SIDE,
  CELL_SCORE,
  CELL_LOW,
  CELL_HIGH,
  CELL_REPLACEMENT,
  CELL_KEY_NAME,
  CELL_COLUMNS
};

typedef struct {
  TableResult base;
  CellQuery query;
  FoundCells found;
  CellLog values;
} CellsResult;

static How how_option(Task *task, const Options *options, Option option, bool for_gaps,
                      How fallback) {
  if (!options->given[option]) return fallback;
  How how = read_how(task, options->given[option], option_name(option), (HowUse){for_gaps, true});
  if (how_needs_order(how) && !option_is_set(options, OPTION_ORDER_BY)) {
    task_fail(task, "%s = '%s' needs the rows in order; add AND order_by = '...'",
              option_name(option), how.kind->name);
  }
  return how;
}

static int64_t window_option(Task *task, const Options *options, Option option) {
  Parameter rows = {.least = 1,
                    .greatest = INFINITY,
                    "a whole number of rows, at least 1",
                    .fallback = -1,
                    .whole = true};
  double size = option_number(task, options, option, rows);
  if (size >= 0 && !option_is_set(options, OPTION_ORDER_BY)) {
    task_fail(task, "%s needs the rows in order; add AND order_by = '...'", option_name(option));
  }
  return (int64_t)min_real(size, MAX_VALUES);
}

static CellQuery read_cell_query(Task *task, const Options *options) {
  CellQuery query = {.setting = option_rule_setting(task, options)};
  query.how_low = how_option(task, options, OPTION_HOW, false, how_named("clip"));
  query.how_high = how_option(task, options, OPTION_HOW_HIGH, false, query.how_low);
  query.how_missing = how_option(task, options, OPTION_HOW_MISSING, true, query.how_low);
  query.lists_missing = options->given[OPTION_HOW_MISSING];
  query.radius = window_option(task, options, OPTION_WINDOW_RADIUS);
  query.lookback = window_option(task, options, OPTION_WINDOW_LOOKBACK);
  if (query.radius >= 0 && query.lookback >= 0) {
    task_fail(task, "window_radius and window_lookback are both set; choose one");
  }
  return query;
}

// A statement holds a result for each set of options, so each keeps only the rows that it lists.
static void keep_found_rows(Task *task, CellsResult *result) {
  Scan *scan = &result->base.scan;
  CellLog keys = {0};
  int32_t *group_of =
      scan->group_of ? task_alloc(task, result->found.count, sizeof(int32_t)) : NULL;
  for (int64_t i = 0; i < result->found.count && task_tick(task, 32); i++) {
    const FoundCell *cell = &result->found.cells[i];
    cell_log_add(task, &keys, scan_key(scan, cell->row));
    cell_log_add(task, &result->values, scan_stored_cell(&scan->columns[cell->column], cell->row));
    if (group_of) group_of[i] = scan->group_of[cell->row];
  }
  scan_release_values(scan);
  cell_log_end(&scan->keys);
  sqlite3_free(scan->group_of);
  scan->keys = keys;
  scan->counts_keys = false;
  scan->group_of = group_of;
  result->base.count = result->found.count;
}

static void compute_cells(Task *task, const Options *options, TableResult *base) {
  CellsResult *result = (CellsResult *)base;
  result->query = read_cell_query(task, options);
  if (!scan_run(task, &base->scan, options, SCAN_FOR_CELLS)) return;
  find_cells(task, &base->scan, &result->query, &result->found);
  keep_found_rows(task, result);
}

static void give_cells_column(sqlite3_context *context, Task *task, TableResult *base, int64_t row,
                              int column) {
  (void)task;
  static const char *const sides[] = {
      [SIDE_UNKNOWN] = "missing", [SIDE_LOW] = "low", [SIDE_HIGH] = "high"};
  CellsResult *result = (CellsResult *)base;
  const Scan *scan = &base->scan;
  const FoundCell *cell = &result->found.cells[row];
  bool keeps_value = isnan(cell->replacement) &&
                     how_for_side(&result->query, cell->side).kind->basis != FROM_NOTHING;
  switch (column == CELL_REPLACEMENT && keeps_value ? CELL_VALUE : column) {
  case CELL_COL:
    result_cell(context, text_cell(scan_column_name(scan, &scan->columns[cell->column])));
    break;
  case CELL_VALUE:
    result_cell(context, cell_log_at(&result->values, row, 0));
    break;
  case CELL_SIDE:
    sqlite3_result_text(context, sides[cell->side], -1, SQLITE_STATIC);
    break;
  case CELL_KEY_NAME:
    result_cell(context, text_cell(scan->source.columns[scan->key].name));
    break;
  default:
    result_real(context, (double[]){cell->score, cell->low, cell->high,
                                    cell->replacement}[column - CELL_SCORE]);
  }
}

static void release_cells(TableResult *base) {
  CellsResult *result = (CellsResult *)base;
  sqlite3_free(result->found.cells);
  cell_log_end(&result->values);
}

void define_outlier_cells(Registry *registry) {
  static const TableFunction function = {
      "outlier_cells",
      "row_id, grp, col, value, side, score, low, high, replacement, key_name",
      CELL_COLUMNS,
      .has_row_id = true,
      .options = OPTION_BIT(ARG_COLUMNS) | OPTION_BIT(ARG_RULE) | OPTION_BIT(ARG_K) |
                 OPTION_RANGE(OPTION_ORDER_BY, OPTION_WINDOW_LOOKBACK),
      sizeof(CellsResult),
      compute_cells,
      give_cells_column,
      release_cells};
  define_table_function(registry, &function);
}
