#include "tables/cell_listing.h"

#include "text/decimal.h"

static int32_t row_of_found_cell(const void *listing, int64_t index) {
  return ((const CellListing *)listing)->cells[index].row;
}

bool cell_listing_read(Task *task, const DatasetRequest *request, CellListing *result) {
  if (!listing_read(task, request, &result->listing)) return false;
  result->listing.base.count = 0;
  result->listing.row_at = row_of_found_cell;
  return true;
}

void cell_listing_end(CellListing *result) {
  sqlite3_free(result->cells);
  listing_end(&result->listing);
}

FoundCell *list_cell(Task *task, CellListing *result, FoundCell cell) {
  TableResult *base = &result->listing.base;
  FoundCell *cells =
      task_reserve(task, result->cells, &result->capacity, base->count + 1, sizeof cell);
  if (!cells) return NULL;
  result->cells = cells;
  base->weight += sizeof cell / sizeof(double);
  cells[base->count] = cell;
  return &cells[base->count++];
}

static Cell replacement_cell(const FoundCell *cell, const Column *column, CellCursor *cursor) {
  switch (cell->replacement_type) {
  case REPLACE_BY_NULL:
    return NULL_CELL;
  case REPLACE_BY_REAL:
    return real_cell(cell->replacement);
  case REPLACE_BY_INTEGER:
    return cell_as_whole(real_cell(cell->replacement));
  case REPLACE_BY_LEVEL:
    return column_level(column, cell->replacement);
  default:
    return column_cell(column, cell->row, cursor);
  }
}

Cell get_cell_field(Task *task, TableResult *result, int64_t row, int variant) {
  (void)task;
  static const char *const sides[] = {[FOUND_LOW] = "low",
                                      [FOUND_HIGH] = "high",
                                      [FOUND_MISSING] = "missing",
                                      [FOUND_SENTINEL] = "sentinel",
                                      [FOUND_UNREADABLE] = "unreadable"};
  const CellListing *cells = (const CellListing *)result;
  const FoundCell *cell = &cells->cells[row];
  const Column *column = cells->listing.data.roles[0].columns[cell->column];
  switch (variant) {
  case CELL_COL:
    return text_cell(column->name);
  case CELL_VALUE:
    return column_cell(column, cell->row, &((Listing *)result)->cursor);
  case CELL_SIDE:
    return text_or_null(sides[cell->finding]);
  case CELL_CAUSE:
    return text_cell(cause_name(cell->cause));
  case CELL_SCORE:
    return real_or_null(cell->score);
  case CELL_LOW:
    return real_or_null(cell->low);
  case CELL_HIGH:
    return real_or_null(cell->high);
  default:
    return replacement_cell(cell, column, &((Listing *)result)->cursor);
  }
}

// The double nearest to steps * 10^-places.
static double from_steps(double steps, int places) {
  return copysign(decimal_value((uint64_t)fabs(steps), -places), steps) + 0.0;
}

static double round_within(double x, int places, double least, double greatest) {
  double steps = places > 2 * DBL_DIG ? INFINITY : round(x * decimal_value(1, places));
  if (!(fabs(steps) < 1e15)) return x; // a double has no more places than that
  if (from_steps(steps, places) < least) steps++;
  if (from_steps(steps, places) > greatest) steps--;
  double rounded = from_steps(steps, places);
  return rounded < least ? x : rounded; // if the range is narrower than a step
}

void replace_by_number(FoundCell *cell, double x, int places, double least, double greatest) {
  if (isnan(x)) return;
  if (x < least) x = least;
  if (x > greatest) x = greatest;
  cell->replacement = round_within(x, places, least, greatest);
  cell->replacement_type = places <= 0 ? REPLACE_BY_INTEGER : REPLACE_BY_REAL;
}
