// outlier_columns(source): a row for each column, with what it holds.
#include "stats/distinct.h"
#include "tables/listing.h"
#include "tables/tables.h"

enum {
  COLUMNS_COL,
  COLUMNS_KIND,
  COLUMNS_REASON,
  COLUMNS_N,
  COLUMNS_MISSING,
  COLUMNS_UNREADABLE,
  COLUMNS_UNIT
};

static const Column *described_column(const TableResult *base, int64_t row) {
  return ((const Listing *)base)->data.roles[0].columns[row];
}

static Cell get_column_fact(Task *task, TableResult *base, int64_t row, int variant) {
  (void)task;
  const Column *column = described_column(base, row);
  bool is_measurement = column->kind == KIND_MEASUREMENT;
  int64_t unreadable = is_measurement ? column->tally.unreadable : 0;
  switch (variant) {
  case COLUMNS_COL:
    return text_cell(column->name);
  case COLUMNS_KIND:
    return text_cell(kind_name(column->kind));
  case COLUMNS_REASON:
    if (is_measurement && column->notation.mark_is_unknown)
      return text_cell("its decimal mark is unknown; set the option decimal_mark");
    return text_or_null(((const Listing *)base)->data.left_out[column->index]);
  case COLUMNS_N:
    return integer_cell(((const Listing *)base)->data.rows - column->tally.missing - unreadable);
  case COLUMNS_MISSING:
    return integer_cell(column->tally.missing);
  case COLUMNS_UNREADABLE:
    return integer_cell(unreadable);
  default:
    return text_or_null(is_measurement ? column->notation.unit.text : NULL);
  }
}

static int64_t count_distinct_cells(Task *task, const Column *column, int64_t rows) {
  CellSet cells = {.width = 1};
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows && task_tick(task, 16); row++) {
    if (is_missing(column->values[row])) continue;
    Cell cell = column_cell(column, row, &cursor);
    cell_set_add(task, &cells, &cell);
  }
  int64_t count = cells.count;
  cell_set_end(&cells);
  return count;
}

// It takes a sort or a hash table, so it is counted only if it is read.
static Cell get_column_distinct(Task *task, TableResult *base, int64_t row, int variant) {
  (void)variant;
  const Column *column = described_column(base, row);
  int64_t rows = ((const Listing *)base)->data.rows;
  if (column->has_levels) return integer_cell(column->levels.count);
  bool by_number = column->kind == KIND_MEASUREMENT && !column->notation.mark_is_unknown;
  return integer_cell(by_number ? count_distinct(task, column->values, rows)
                                : count_distinct_cells(task, column, rows));
}

static const ResultColumn COLUMNS_COLUMNS[] = {
    {"col", get_column_fact, COLUMNS_COL, .is_join_key = true},
    {"kind", get_column_fact, .variant = COLUMNS_KIND},
    {"reason", get_column_fact, .variant = COLUMNS_REASON},
    {"n", get_column_fact, .variant = COLUMNS_N},
    {"missing", get_column_fact, .variant = COLUMNS_MISSING},
    {"unreadable", get_column_fact, .variant = COLUMNS_UNREADABLE},
    {"n_distinct", .get = get_column_distinct},
    {"unit", get_column_fact, .variant = COLUMNS_UNIT},
};

static const Option COLUMNS_OPTIONS[] = {SOURCE_ARGUMENT, {.name = "key_column"}, READING_OPTIONS};

static void compute_columns(Task *task, const Arguments *arguments, TableResult *base) {
  Listing *listing = (Listing *)base;
  DatasetRequest request = {
      arguments,
      .roles = {{"the columns", .defaults_to_all = true, .all_is_everything = true,
                 .needs_no_view = true, .is_lenient = true}},
      .keeps_codes = true, .keeps_totals = true};
  if (listing_read(task, &request, listing)) base->count = listing->data.roles[0].count;
}

static void release_columns(TableResult *base) { listing_end((Listing *)base); }

void define_outlier_columns(Registry *registry) {
  static const TableFunction function = {
      "outlier_columns",         COLUMNS_COLUMNS, COUNT_OF(COLUMNS_COLUMNS), COLUMNS_OPTIONS,
      COUNT_OF(COLUMNS_OPTIONS), sizeof(Listing), compute_columns,           release_columns};
  define_table_function(registry, &function);
}
