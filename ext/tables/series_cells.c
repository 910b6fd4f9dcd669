// outlier_series(source, time, columns [, k]): a row for each cell, with what was expected of it.
#include "stats/series/baseline.h"
#include "tables/cell_listing.h"
#include "tables/series_input.h"
#include "tables/tables.h"

static const Option SERIES_OPTIONS[] = {
    SERIES_ARGUMENTS,
    {"arg_k", "k",
     .number = {NULL, DBL_MIN, DBL_MAX, "a number above 0", .fallback = SERIES_DEFAULT_K}},
    DATASET_OPTIONS,
    SERIES_MODEL_OPTIONS,
    {.name = "max_gap"},
    DECIMALS_OPTION,
};

typedef struct {
  CellListing cells;
  double *expected; // by cell
  double *periods;  // by group, and within it by column
} SeriesResult;

typedef struct {
  double k, period, decimals;
  double max_gap; // NaN for no limit
} SeriesQuery;

enum { SERIES_TIME, SERIES_EXPECTED, SERIES_IS_OUTLIER, SERIES_PERIOD };

static Cell get_series_field(Task *task, TableResult *base, int64_t index, int variant) {
  (void)task;
  const SeriesResult *result = (const SeriesResult *)base;
  const Dataset *data = &result->cells.listing.data;
  const FoundCell *cell = &result->cells.cells[index];
  switch (variant) {
  case SERIES_TIME:
    return column_cell(data->time_column, cell->row, &((Listing *)base)->cursor);
  case SERIES_EXPECTED:
    return real_or_null(result->expected[index]);
  case SERIES_IS_OUTLIER:
    if (cell->finding == FOUND_MISSING || cell->finding == FOUND_UNREADABLE) return NULL_CELL;
    return integer_cell(cell->finding != FOUND_NOTHING);
  default: {
    int64_t group = dataset_group_of(data, cell->row);
    return real_or_null(result->periods[group * data->roles[0].count + cell->column]);
  }
  }
}

static const ResultColumn SERIES_COLUMNS[] = {
    CELL_COLUMNS,
    {"time", get_series_field, .variant = SERIES_TIME},
    {"expected", get_series_field, .variant = SERIES_EXPECTED},
    {"is_outlier", get_series_field, .variant = SERIES_IS_OUTLIER},
    {"period", get_series_field, .variant = SERIES_PERIOD},
};

// Leaves a missing cell as it is if the values on either side are more than `max_gap` apart.
// Where one side has no value, the cell itself stands in for it.
static void leave_long_gaps(SeriesRows rows, double max_gap, FoundCell *cells) {
  for (int64_t begin = 0, end = 0; begin < rows.count; begin = end + 1) {
    end = begin;
    while (end < rows.count && isnan(rows.values[end])) end++;
    for (int64_t i = begin; i < end; i++) {
      double from = rows.times[begin > 0 ? begin - 1 : i];
      double to = rows.times[end < rows.count ? end : i];
      if (cells[i].finding != FOUND_MISSING || !exceeds_max_gap(from, to, max_gap)) continue;
      cells[i].replacement_type = REPLACE_BY_ITSELF;
    }
  }
}

// The score is k at the upper fence and -k at the lower, so it counts standard deviations. A code
// such as -999 is an outlier wherever the fences lie.
static FoundCell judge_in_series(const Column *column, int32_t row, SeriesFences fences, int64_t i,
                                 double k) {
  double x = number_as_written(column, row);
  CellState state = column_state(column, row);
  FoundCell cell = {.row = row, .low = fences.low[i], .high = fences.high[i]};
  cell.score = k * margins_from_expected(fences, i, x);
  if (isnan(x)) {
    cell.finding = state == STATE_UNREADABLE ? FOUND_UNREADABLE : FOUND_MISSING;
  } else if (is_outside_fences(fences, i, x) || isinf(x) || state == STATE_CODE) {
    bool is_low = isnan(fences.expected[i]) ? x < 0 : x < fences.expected[i];
    cell.finding = is_low ? FOUND_LOW : FOUND_HIGH;
  }
  return cell;
}

static void list_one_series(Task *task, const SeriesQuery *query, int32_t group, int column_index,
                            SeriesResult *result) {
  const Dataset *data = &result->cells.listing.data;
  const Column *column = data->roles[0].columns[column_index];
  GroupRows members = dataset_group(data, group);
  ArenaMark mark = arena_mark(task);
  SeriesRows rows = series_of_group(task, data, column, members, &data->roles[1]);
  int64_t first = result->cells.listing.base.count;
  SeriesFences fences = {result->expected + first, arena_alloc(task, rows.count, sizeof(double)),
                         arena_alloc(task, rows.count, sizeof(double))};
  double period = fit_baseline(task, rows, query->k, query->period, fences);
  result->periods[(int64_t)group * data->roles[0].count + column_index] = period;

  int places = replacement_places(column, query->decimals);
  for (int64_t i = 0; i < rows.count && task_tick(task, 4); i++) {
    FoundCell cell = judge_in_series(column, group_row(members, i), fences, i, query->k);
    cell.column = column_index;
    if (cell.finding != FOUND_NOTHING && cell.finding != FOUND_UNREADABLE) {
      replace_by_number(&cell, fences.expected[i], places, NAN, NAN);
    }
    list_cell(task, &result->cells, cell);
  }
  if (task_ok(task) && !isnan(query->max_gap)) {
    leave_long_gaps(rows, query->max_gap, result->cells.cells + first);
  }
  arena_release(task, mark);
}

static void compute_series(Task *task, const Arguments *arguments, TableResult *base) {
  SeriesResult *result = (SeriesResult *)base;
  DatasetRequest request = series_request(task, arguments);
  request.needs_key = true;
  if (!task_ok(task) || !cell_listing_read(task, &request, &result->cells)) return;
  const Dataset *data = &result->cells.listing.data;
  SeriesQuery query = {.k = argument_number(task, arguments, "arg_k")};
  query.decimals = argument_number(task, arguments, "decimals");
  query.max_gap = dataset_time_span(task, data, arguments, "max_gap");
  query.period = read_cycle(task, data, arguments);

  int64_t columns = data->roles[0].count;
  result->expected = task_alloc(task, data->rows * columns, sizeof(double));
  result->periods = task_alloc(task, data->group_count * columns, sizeof(double));
  base->weight += data->rows * columns;
  for (int32_t group = 0; group < data->group_count; group++) {
    for (int column = 0; column < columns && task_ok(task); column++) {
      list_one_series(task, &query, group, column, result);
    }
  }
}

static void release_series(TableResult *base) {
  SeriesResult *result = (SeriesResult *)base;
  sqlite3_free(result->expected);
  sqlite3_free(result->periods);
  cell_listing_end(&result->cells);
}

void define_outlier_series(Registry *registry) {
  static const TableFunction function = {
      "outlier_series",         SERIES_COLUMNS,       COUNT_OF(SERIES_COLUMNS), SERIES_OPTIONS,
      COUNT_OF(SERIES_OPTIONS), sizeof(SeriesResult), compute_series,           release_series};
  define_table_function(registry, &function);
}
