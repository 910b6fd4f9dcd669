// outlier_gaps(source, columns [, how]): a row for each missing cell.
#include "stats/rules/auto.h"
#include "tables/cell_model.h"
#include "tables/cell_replacer.h"
#include "tables/tables.h"

static const Option GAPS_OPTIONS[] = {
    SOURCE_ARGUMENT,    {.name = "arg_columns"},          {"arg_how", .title = "how"},
    CELL_QUERY_OPTIONS, {"max_gap", .needs = "order_by"},
};

static const ResultColumn GAPS_COLUMNS[] = {CELL_COLUMNS};

// The first position from `start` on that has a finite value, or the size of the group.
static int32_t next_with_value(const CellReplacer *replacer, int32_t start) {
  int32_t position = start;
  while (position < replacer->group.count && !isfinite(value_in_group(replacer, position))) {
    position++;
  }
  return position;
}

// The gap lies between the values at the positions `before` and `after`. Where one of these is
// beyond the end of the group, the missing cell at `position` stands in for it.
static bool gap_is_too_long(const CellReplacer *replacer, int32_t before, int32_t position,
                            int32_t after, double max_gap) {
  if (isnan(max_gap)) return false; // and there may be no times
  double start = time_in_group(replacer, before >= 0 ? before : position);
  double end = time_in_group(replacer, after < replacer->group.count ? after : position);
  return exceeds_max_gap(start, end, max_gap);
}

// `max_gap` is NaN if there is no limit.
static void list_gaps_of_group(CellReplacer *replacer, double max_gap, bool is_left_alone) {
  How how = replacer->query->how_missing;
  if (how.kind->basis == FROM_STATISTICS) fit_group_by_auto(replacer);
  int32_t before = -1, after = -1; // the positions of the nearest values
  for (int32_t i = 0; i < replacer->group.count && task_tick(replacer->task, 2); i++) {
    double x = value_in_group(replacer, i);
    if (isfinite(x)) before = i;
    if (!is_missing(x)) continue;
    FoundCell found = {.row = group_row(replacer->group, i),
                       .column = replacer->column_number,
                       .finding = FOUND_MISSING,
                       .score = NAN,
                       .low = NAN,
                       .high = NAN};
    FoundCell *cell = list_cell(replacer->task, replacer->result, found);
    if (after < i) after = next_with_value(replacer, i);
    if (!cell || is_left_alone || gap_is_too_long(replacer, before, i, after, max_gap)) continue;
    choose_replacement(replacer, cell, how, SIDE_UNKNOWN);
  }
}

static void check_how_suits_category(Task *task, How how, const Column *column) {
  if (how.kind->suits_levels) return;
  task_fail(task, "column %s is a category; fill it by 'model', 'mode' or 'previous'",
            column->name);
}

static void list_gaps(Task *task, const CellQuery *query, double max_gap, CellListing *result) {
  const Dataset *data = &result->listing.data;
  const ColumnSet *columns = &data->roles[ROLE_LISTED];
  CellReplacer replacer;
  cell_replacer_begin(&replacer, task, query, result);
  for (int i = 0; i < columns->count && task_ok(task); i++) {
    const Column *column = columns->columns[i];
    if (column->has_levels && !columns->is_named) continue;
    if (column->has_levels) check_how_suits_category(task, query->how_missing, column);
    // Where most cells are blank, a blank is likely to mean that there is none.
    bool is_left_alone = !columns->is_named && 2 * column->tally.missing > data->rows;
    for (int32_t group = 0; group < data->group_count && task_tick(task, 32); group++) {
      cell_replacer_open_group(&replacer, i, group);
      list_gaps_of_group(&replacer, max_gap, is_left_alone);
      cell_replacer_close_group(&replacer);
    }
  }
  cell_replacer_end(&replacer);
  replace_by_model(task, query, result);
}

static void compute_gaps(Task *task, const Arguments *arguments, TableResult *base) {
  CellListing *result = (CellListing *)base;
  CellQuery query = {.setting = rule_default(auto_rule()), .how_missing = how_named("model")};
  sqlite3_value *how = argument(arguments, "arg_how");
  if (how) query.how_missing = read_how_option(task, arguments, how, "how", true);
  DatasetRequest request = prepare_cell_query(task, arguments, &query);
  request.roles[ROLE_LISTED].named_categories = true;
  request.needs_fixed_order = true; // for a tie between modes too
  if (!cell_listing_read(task, &request, result)) return;
  double max_gap = dataset_time_span(task, &result->listing.data, arguments, "max_gap");
  list_gaps(task, &query, max_gap, result);
}

static void release_gaps(TableResult *result) { cell_listing_end((CellListing *)result); }

void define_outlier_gaps(Registry *registry) {
  static const TableFunction function = {.name = "outlier_gaps",
                                         .columns = GAPS_COLUMNS,
                                         .column_count = COUNT_OF(GAPS_COLUMNS),
                                         .options = GAPS_OPTIONS,
                                         .option_count = COUNT_OF(GAPS_OPTIONS),
                                         .result_size = sizeof(CellListing),
                                         .compute = compute_gaps,
                                         .release = release_gaps};
  define_table_function(registry, &function);
}
