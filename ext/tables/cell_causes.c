#include "checks/numbers.h"
#include "tables/cell_search.h"

static bool is_outlying(const FoundCell *cell) {
  return cell->finding == FOUND_LOW || cell->finding == FOUND_HIGH ||
         cell->finding == FOUND_SENTINEL;
}

// Checks the rows that have an outlier.
static void check_outlying_rows(Task *task, const CellListing *result, Inspection *inspection) {
  const Dataset *data = inspection->data;
  ArenaMark mark = arena_mark(task);
  bool *is_wanted = arena_alloc_zeroed(task, data->rows, sizeof *is_wanted);
  int32_t *positions = arena_alloc(task, result->listing.base.count, sizeof *positions);
  for (int64_t i = 0; positions && i < result->listing.base.count; i++) {
    is_wanted[result->cells[i].row] |= is_outlying(&result->cells[i]);
  }
  for (int32_t group = 0; positions && group < data->group_count && task_tick(task, 8); group++) {
    GroupRows rows = dataset_group(data, group);
    int32_t count = 0;
    for (int32_t position = 0; position < rows.count; position++) {
      if (is_wanted[group_row(rows, position)]) positions[count++] = position;
    }
    check_numbers_in(task, inspection, rows, positions, count);
  }
  arena_release(task, mark);
  settle_findings(task, inspection);
}

// A cell outside the user's own bounds is wrong, whatever the checks say, and so is a repair there.
static void replace_as_checked(const CellQuery *query, const Dataset *data, const Finding *finding,
                               FoundCell *cell) {
  const Column *column = data->roles[ROLE_LISTED].columns[cell->column];
  bool is_sure = finding && finding->is_sure;
  double x = is_sure ? cell_number(finding->suggestion, MARK_ANY).number
                     : number_as_written(column, cell->row);
  bool is_missing = isnan(x) || x < query->setting.low || x > query->setting.high;
  if (is_missing && !data->source.columns[column->index].is_not_null) {
    cell->replacement_type = REPLACE_BY_NULL;
  } else if (is_sure && !is_missing) {
    bool is_whole = finding->suggestion.type == SQLITE_INTEGER;
    int places = !isnan(query->decimals) ? (int)query->decimals : is_whole ? 0 : ANY_PLACES;
    replace_within_bounds(query, column, cell, x, places);
  }
}

void explain_cells(Task *task, const CellQuery *query, CellListing *result) {
  const Dataset *data = &result->listing.data;
  Inspection inspection = {data, data->roles[ROLE_CHECKED], .seed = query->seed};
  check_outlying_rows(task, result, &inspection);
  for (int64_t i = 0; i < result->listing.base.count && task_tick(task, 16); i++) {
    FoundCell *cell = &result->cells[i];
    if (!is_outlying(cell)) continue;
    const Finding *finding = finding_for_cell(
        &inspection.findings, cell->row,
        place_in_set(&inspection.columns, data->roles[ROLE_LISTED].columns[cell->column]));
    if (finding && finding->cause != CAUSE_SURPRISE) cell->cause = finding->cause;
    if (cell->finding == FOUND_SENTINEL && (query->how_missing.kind || !finding)) continue;
    How how = cell->finding == FOUND_HIGH ? query->how_high : query->how_low;
    if (!how.kind) replace_as_checked(query, data, finding, cell);
  }
  findings_end(&inspection.findings);
}
